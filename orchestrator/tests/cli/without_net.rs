use crate::support::{Project, SETTINGS};

#[test]
fn a_seam_makes_code_pinnable() {
    let sensor = "import ctypes\n\n\nclass Sensor:\n    def __init__(self):\n        self.driver = ctypes.windll.sensor\n\n    def pressure(self):\n        return 1\n";
    let alarm = "from sensor import Sensor\n\n\nclass Alarm:\n    def __init__(self):\n        self._sensor = Sensor()\n\n    \
                 def rings(self):\n        return self._sensor.pressure() > 21\n";
    let project = Project::of(&[("sensor.py", sensor), ("alarm.py", alarm), ("refactor.toml", SETTINGS)]);
    let ways = project.approve(&project.run("start alarm.py --set stages=1", 4), 4);
    let again = project.approve(&project.approve(&project.answer(&ways, "way=seam", 4), 4), 4);
    assert!(project.read("alarm.py").contains("def __init__(self, sensor=None):"));
    project.approve(&project.approve(&again, 4), 0);
    assert!(project.read("tests/test_alarm_characterisation.py").contains("rings()"));
}

#[test]
fn a_wrapped_function_takes_the_old_path_until_its_switch_is_on() {
    let code = "import licence\n\n\ndef book(order, *, dry=False):\n    return order, dry\n";
    let project = Project::of(&[("erp.py", code), ("refactor.toml", SETTINGS)]);
    let ways = project.approve(&project.run("start erp.py", 4), 4);
    project.approve(&project.approve(&project.answer(&ways, "way=wrap", 4), 4), 0).says("old path stays untouched");
    project.write("licence.py", "");
    let line = "-c 'import erp; print(erp.book(1, dry=True)); erp.USE_NEW_BOOK = True; erp.book(1)'";
    let run = project.program("python", line).output().unwrap();
    assert_eq!(run.stdout, b"(1, True)\n");
    assert!(String::from_utf8_lossy(&run.stderr).contains("NotImplementedError: USE_NEW_BOOK is on"));
}
