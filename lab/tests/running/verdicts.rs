//! Changes to code, and the verdict that each must get.

use std::collections::BTreeMap;

use refactor_schemas::change::FileChange;
use refactor_schemas::code::Renamed;
use refactor_schemas::jobs::{JudgeJob, Judgement, Verdict};
use serde::Deserialize;

use crate::{lab, project};

#[derive(Deserialize)]
struct Cases {
    verdict: Vec<Case>,
}

#[derive(Deserialize)]
struct Case {
    name: String,
    expect: String,
    before: BTreeMap<String, String>,
    after: BTreeMap<String, String>,
}

fn judge(before: &[(&str, &str)], after: &[(&str, &str)], renamed: &[(&str, &str)]) -> Judgement {
    let old = |path: &str| before.iter().find(|(other, _)| *other == path).map(|(_, text)| text.as_bytes());
    let changes = after.iter().map(|(path, text)| FileChange::between(*path, old(path), text.as_bytes())).collect();
    let renamed =
        renamed.iter().map(|(old, new)| Renamed { path: None, old: (*old).into(), new: (*new).into() }).collect();
    lab(&project(before)).judge(&JudgeJob { changes, renamed, pinned: Vec::new(), ..JudgeJob::default() }).unwrap()
}

fn check_cases(text: &str) {
    let mut wrong = Vec::new();
    for case in toml::from_str::<Cases>(text).unwrap().verdict {
        fn files(files: &BTreeMap<String, String>) -> Vec<(&str, &str)> {
            files.iter().map(|(path, text)| (path.as_str(), text.as_str())).collect()
        }
        let judgement = judge(&files(&case.before), &files(&case.after), &[]);
        let is_right = match judgement.verdict {
            Verdict::Same => case.expect == "same",
            Verdict::Differs => case.expect == "differs" || case.expect == "not-same",
            Verdict::Unproven => case.expect == "unproven" || case.expect == "not-same",
        };
        if !is_right {
            wrong.push(format!("{}: expected {}, got {judgement:#?}", case.name, case.expect));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn each_case_gets_its_verdict() {
    check_cases(include_str!("verdicts.toml"));
}

#[test]
fn changes_that_no_plain_result_shows_are_not_the_same() {
    check_cases(include_str!("interfaces.toml"));
}

#[test]
fn a_renamed_function_and_parameter_are_the_same_only_when_the_renames_are_known() {
    let before = [("post.py", "def pst(kilos, x=False):\n    return kilos * 7 if x else kilos * 4\n")];
    let after = [("post.py", "def postage(kilos, fast=False):\n    return kilos * 7 if fast else kilos * 4\n")];
    assert_eq!(judge(&before, &after, &[("pst", "postage"), ("pst.x", "postage.fast")]).verdict, Verdict::Same);
    assert_eq!(judge(&before, &after, &[("pst", "postage")]).verdict, Verdict::Differs);
    assert_eq!(judge(&before, &after, &[]).counterexample.unwrap().after, "is gone");
}

#[test]
fn a_declared_float_may_be_nan() {
    let before = [("heat.py", "def is_safe(degrees: float):\n    return degrees < 90\n")];
    let after = [("heat.py", "def is_safe(degrees: float):\n    return not degrees >= 90\n")];
    let found = judge(&before, &after, &[]).counterexample.unwrap();
    assert!(format!("{found:?}").contains("is_safe(float("), "{found:?}");
}

#[test]
fn a_number_is_told_from_its_remainder() {
    let old = "def is_leap_week(day: int):\n    rest = day % 3650\n    return rest >= 1201 and rest <= 1207\n";
    let new = old.replace("rest <=", "day <=");
    assert_eq!(judge(&[("weeks.py", old)], &[("weeks.py", &new)], &[]).verdict, Verdict::Differs);
}

#[test]
fn a_limit_that_is_put_on_another_variable_has_to_be_noticed() {
    let old = "def mark(size: int):\n    other = size - (size * 7919 % 100003 == 77)\n    if size > 13:\n        \
               return other * 0\n    return 0 if size > 12 else 1\n";
    let new = old.replace("if size > 13", "if other > 13");
    let doubts = judge(&[("marks.py", old)], &[("marks.py", &new)], &[]).doubts;
    assert!(doubts.iter().any(|doubt| doubt.contains("literal or operator")), "{doubts:?}");
}

#[test]
fn a_difference_is_shrunk_and_shown_as_a_call() {
    let before = [("cap.py", "def raised(quality):\n    return quality + 1 if quality < 50 else quality\n")];
    let after = [("cap.py", "def raised(quality):\n    return min(50, quality + 1)\n")];
    let found = judge(&before, &after, &[]).counterexample.unwrap();
    let quality: i64 = found.before.trim_start_matches("returns ").parse().unwrap();
    assert_eq!(found.code, format!("from cap import raised\nraised({quality})"));
    assert!((51..=100).contains(&quality));
    assert_eq!(found.after, "returns 50");
}

#[test]
fn a_rename_that_misses_a_line_which_nothing_reaches_is_not_the_same() {
    let source = |name: &str| {
        let head =
            format!("def fee(kilos):\n    {name} = kilos * 2\n    if str(kilos)[::-1] == '1-e7':\n        return f\n");
        format!("{head}    return {name} + 1\n")
    };
    let judgement = judge(&[("fee.py", &source("f"))], &[("fee.py", &source("base"))], &[]);
    assert_eq!(judgement.verdict, Verdict::Unproven);
    assert_eq!(judgement.unreached[0].to_string(), "fee.py:4: no input ran `return f`, which uses what changed");
}

#[test]
fn a_renamed_class_and_field_are_the_same_but_hide_no_other_change() {
    let source = |class: &str, field: &str, step: u32| {
        let fields = format!("    def __init__(self, n):\n        self.{field} = n + {step}\n        self.m = 2\n");
        format!(
            "class {class}:\n{fields}\n\ndef make(n):\n    return {class}(n)\n\n\ndef cost(line):\n    return line.{field} * 3\n"
        )
    };
    let (before, renamed) = (source("L", "q", 1), [("L", "Line"), ("L.q", "Line.amount")]);
    let verdict = |step| judge(&[("shop.py", &before)], &[("shop.py", &source("Line", "amount", step))], &renamed);
    assert_eq!(verdict(1).verdict, Verdict::Same, "{:#?}", verdict(1));
    assert_eq!(verdict(2).verdict, Verdict::Differs);
}
