use serde_json::{Value, json};

use crate::support::{Project, SETTINGS};

const MARKUP: &str = "</pre><script>document.title='ran'</script><img src=x>";

/// A finished session with one rename that is made, one that is dropped, and a step that is skipped.
fn finished() -> Project {
    let code = format!(
        "def f(p):\n    t = p * 17  # {MARKUP} \x1b[2J\n    if t > 40:\n        return t\n    return 0\n\n\n\
         def _unused():\n    return None\n"
    );
    let project = Project::of(&[("shop.py", &code), ("refactor.toml", SETTINGS)]);
    let asked = project.start_pinned("shop.py --set steps=naming,magic-numbers");
    let (function, local) = (asked.id_of("`f`"), asked.id_of("`t`"));
    let plan = project.answer(&asked, &format!("{function}=gross {local}=total"), 4);
    let plan = project.run(&format!("reject {} --note \"{MARKUP}\"", plan.digest()), 4);
    let asked = project.approve(&project.run(&format!("approve {} --drop {local}", plan.digest()), 4), 4);
    let plan = project.answer(&asked, &format!("{}=RATE", asked.id_of("17")), 4);
    project.run(&format!("reject {} --skip", plan.digest()), 0);
    project
}

#[test]
fn a_report_says_what_became_of_each_item_and_line() {
    let project = finished();
    let report = project.run("report", 0);
    let status = |words: &str| {
        let mut items = report.json["items"].as_array().unwrap().iter();
        items.find(|item| item["what"].as_str().unwrap().contains(words)).unwrap()["status"].clone()
    };
    let statuses = ["`f`", "`t`", "`p`", "_unused", "magic-numbers in shop.py: skipped"].map(status);
    assert_eq!(statuses, ["fixed", "rejected", "deferred", "deferred", "rejected"]);
    let lines = &report.json["sources"][0]["lines"];
    assert_eq!(json!([3, 5, 8].map(|index| &lines[index]["mark"])), json!(["protected", null, "unprotected"]));
    assert_eq!(report.json["complexity"][0], json!({"path": "shop.py", "name": "gross", "before": 2, "after": 2}));
    assert!(report.at("/commit_message").starts_with("Refactor shop.py under new tests\n\n- Pin shop.py: "));
    assert_eq!(project.text("report"), report.at("/markdown"));
    assert!(report.at("/markdown").contains("naming in shop.py: 1 change, **same**, approved by a person"));

    project.run("report --html shop.py", 6).says("no earlier report");
    (0..2).for_each(|_| drop(project.run("report --html out/report.html", 0)));
    assert!(!project.read("out/report.html").contains(['\x1b']) && !project.read("out/report.html").contains(MARKUP));

    let renamed = project.read("shop.py");
    project.write("shop.py", "");
    assert!(report.json["warnings"] == json!([]) && project.text("report").contains("as they are: shop.py."));
    project.write("shop.py", &renamed);
    let full = std::fs::File::create("/dev/full").unwrap();
    assert_eq!(project.command("report").stdout(full).output().unwrap().status.code(), Some(7));

    project.run("undo", 0);
    let undone = project.run("report", 0);
    assert!(undone.json["steps"] == json!([]) && undone.at("/title") == "Add characterisation tests for shop.py");
}

#[test]
fn a_decision_by_rule_is_named_as_one() {
    let nested = "def fee(kilos):\n    if kilos:\n        if kilos > 1:\n            if kilos > 2:\n                \
                  return 1\n            else:\n                return 2\n        else:\n            return 0\n    \
                  else:\n        return -1\n";
    let project = Project::of(&[("fee.py", nested), ("refactor.toml", SETTINGS)]);
    project.run("report", 2).says("no session");
    project.run("start fee.py --set approval=verified --set steps=flatten", 0);
    assert!(project.text("report").contains("approved by rule"));
}

/// Runs beside the report, which may have no script of its own.
const INSPECTOR: &str = r#"<iframe src="report.html" width="380" height="800" onload="
  const page = this.contentDocument, style = (it) => getComputedStyle(page.querySelector(it));
  document.body.textContent = JSON.stringify({
    title: page.title, text: page.body.textContent, foreign: page.querySelectorAll('script, img, link').length,
    paper: style('body').backgroundColor, ink: style('body').color, bar: parseFloat(style('.bar.after').width),
    marks: ['tr.protected', 'tr.unprotected'].map((it) => style(it).backgroundColor),
    overflows: page.documentElement.scrollWidth > 380,
  }).replace(/[<>&]/g, (c) => '\\u00' + c.charCodeAt(0).toString(16));
"></iframe>"#;

#[test]
fn chromium_shows_the_page_light_and_dark_and_its_text_stays_text() {
    let Some(chromium) = refactor_examples::chromium() else { return };
    let project = finished();
    project.run("report --html ../report.html", 0);
    project.write("../inspector.html", INSPECTOR);
    let is_root = rustix::process::geteuid().is_root();
    for (scheme, is_dark) in [(1, false), (0, true)] {
        let flags = format!(
            "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-sync \
             --disable-component-update --allow-file-access-from-files --user-data-dir=../profile-{scheme} {} \
             --blink-settings=preferredColorScheme={scheme} --dump-dom",
            if is_root { "--no-sandbox" } else { "" }
        );
        let mut browser = project.program(chromium.to_str().unwrap(), &flags);
        let output = browser.arg(project.path("../inspector.html").canonicalize().unwrap()).output().unwrap();
        let dom = String::from_utf8_lossy(&output.stdout);
        let seen: Value = serde_json::from_str(&dom[dom.find('{').unwrap()..=dom.rfind('}').unwrap()]).unwrap();
        let red = |key: &str| seen[key].as_str().unwrap().split(['(', ',']).nth(1).unwrap().parse::<u8>().unwrap();
        assert!((red("paper") < 64) == is_dark && red("paper").abs_diff(red("ink")) > 150, "{seen:#}");
        assert!(seen["marks"][0] != seen["marks"][1] && seen["bar"].as_f64() > Some(0.0), "{seen:#}");
        assert_eq!((&seen["foreign"], &seen["overflows"]), (&json!(0), &json!(false)));
        assert_eq!(seen["title"], "Refactor shop.py under new tests");
        let text = seen["text"].as_str().unwrap();
        assert!(
            text.contains(&format!("note: {MARKUP}")) && text.contains(&format!("{MARKUP} \\u{{1b}}[2J")),
            "{text}"
        );
    }
}
