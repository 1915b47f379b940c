"""The probe, through its protocol. Run from the folder above: python -m unittest discover -s probe_tests"""

import json
import subprocess
import sys
import tempfile
import textwrap
import unittest
from pathlib import Path

HOME = str(Path(__file__).resolve().parents[1])
START = "import sys; sys.path[0] = sys.argv[1]; from probe.server import main; del sys.path[0]; main()"


def step(name, *values, style="function"):
    args = [{"name": f"a{index}", "pass": "position", "value": value} for index, value in enumerate(values)]
    return {"entry": f"app:{name}", "style": style, "args": args}


class ProbeTest(unittest.TestCase):
    def open(self, source):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.root = Path(folder.name)
        (self.root / "app.py").write_text(textwrap.dedent(source))
        command = [sys.executable, "-B", "-c", START, HOME]
        self.probe = subprocess.Popen(command, cwd=self.root, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self.addCleanup(self.probe.communicate)
        request = {"path": "app.py", "traced": ["app.py"], "own": [], "patches": [], "examples": []}
        return self.ask(open=request)["description"]

    def ask(self, **request):
        print(json.dumps(request), file=self.probe.stdin, flush=True)
        return json.loads(self.probe.stdout.readline())

    def run_case(self, *steps, patches=(), view="tested", mutant=None):
        case = {
            "patches": [{"seam": seam, "kind": "answers", "answers": answers} for seam, *answers in patches],
            "steps": steps,
        }
        return self.ask(run={"case": case, "fuel": 500, "view": view, "mutant": mutant, "operands": False})

    def facts(self, *steps, **options):
        return {label: value for label, value, _ in self.run_case(*steps, **options)["facts"]}

    def test_no_kind_of_module_state_reaches_the_next_case(self):
        self.open("""
            import functools, itertools
            class Box:
                made = 0
            def _counter():
                count = 0
                def bump():
                    nonlocal count
                    count += 1
                    return count
                return bump
            _bump, _table = _counter(), {"rows": []}
            def in_class():
                Box.made += 1
                return Box.made
            def in_closure():
                return _bump()
            def in_table():
                _table["rows"].append(1)
                return len(_table["rows"])
            def in_default(seen=[]):
                seen.append(1)
                return len(seen)
        """)
        for name in ["in_class", "in_closure", "in_table", "in_default"]:
            self.assertEqual([self.facts(step(name))["result.0"] for _ in range(2)], ["1", "1"], name)

    def test_a_mutant_acts_only_while_it_is_switched_on(self):
        mutants = self.open("LIMIT = 5\ndef over(n):\n    return n > LIMIT\n")["mutants"]
        number = {mutant["change"]: index for index, mutant in enumerate(mutants)}
        for change in ["`5` becomes 4", "`n > LIMIT` becomes the same with `>=`"]:
            self.assertEqual(self.facts(step("over", 5), mutant=number[change])["result.0"], "True")
            self.assertEqual(self.facts(step("over", 5), mutant=number["`5` becomes 6"])["result.0"], "False")
        self.assertEqual(self.facts(step("over", 5))["result.0"], "False")

    def test_an_endless_loop_ends_even_behind_a_bare_except(self):
        self.open("def spin():\n    while True:\n        try:\n            spin()\n        except:\n            pass\n")
        self.assertEqual(self.run_case(step("spin"))["end"], "endless")

    def test_errors_are_told_apart_by_their_cause(self):
        self.open("def first(items):\n    if items == 0:\n        raise TypeError('no')\n    return items[0]\n")
        self.assertEqual(self.run_case(step("first", 0))["end"], "finished")
        self.assertIn("misuse", self.run_case(step("first", 3))["end"])
        self.assertEqual(self.run_case(step("first", {"list": []}))["end"]["crash"]["line"], 4)

    def test_the_clock_is_scripted_however_it_was_imported(self):
        self.open("""
            import time
            from datetime import date, datetime
            def now():
                return datetime.now().hour, date.today().day, time.gmtime().tm_year, isinstance(datetime.min, datetime)
        """)
        clock = ("clock", {"special": ["date_time", "2001-02-03T04:00:00"]})
        self.assertEqual(self.facts(step("now"), patches=[clock])["result.0"], "(4, 3, 2001, True)")

    def test_outside_calls_are_recorded_in_order_and_never_made(self):
        self.open("""
            import os
            def copy(source):
                with open("out.txt", "w") as out:
                    out.write(open(source).read())
                os.remove("app.py")
        """)
        calls = self.facts(step("copy", "in.txt"), patches=[("open", "text")])["calls"]
        expected = [
            ("open", "out.txt", "w"),
            ("open", "in.txt", "r"),
            ("write out.txt", "text"),
            ("os.remove", "app.py"),
        ]
        self.assertEqual(calls, repr(expected))
        self.assertEqual([path.name for path in self.root.iterdir()], ["app.py"])

    def test_an_effect_without_a_stub_is_stopped_and_spoils_the_case(self):
        self.open(
            "import os\ndef wipe():\n    try:\n        getattr(os, 'remove')('app.py')\n    except:\n        pass\n"
        )
        self.assertEqual(
            self.run_case(step("wipe"))["end"], {"unusable": "app.py:4 reaches `os.remove`, which has no stub"}
        )
        self.assertTrue((self.root / "app.py").exists())

    def test_the_strict_view_sees_identity_and_hides_private_fields(self):
        self.open("""
            class Cell:
                def __init__(self):
                    self.shown, self._kept = 1, 2
            def pair():
                return [Cell()] * 2
        """)
        seen = self.facts(step("pair"), view="strict")["call 1"]
        self.assertEqual(seen, "returns [Cell(shown=1), Cell(shown=1) <the same object as result 1[0]>]")

    def test_text_stays_text_in_written_code(self):
        self.open("def echo(text):\n    return text\n")
        for text in ['"); import os #\\', "two\nlines\r\n\0" + "0\0", "\u2028'''\"\"\""]:
            namespace = {"echo": lambda given, text=text: self.assertEqual(given, text)}
            exec(self.ask(spell={"case": {"patches": [], "steps": [step("echo", text)]}}).partition("\n")[2], namespace)

    def test_code_that_closes_its_output_does_not_end_the_probe(self):
        self.open("import os, sys\ndef shout():\n    print('a')\n    sys.stdout.close()\n    os.close(1)\n")
        self.assertEqual(self.facts(step("shout"))["output"], repr("a\n"))
