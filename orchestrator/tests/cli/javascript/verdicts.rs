//! The changes of `verdicts.toml`. In a case's `code`, `«old¦new»` is what changes.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use crate::support::Project;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    /// The verdicts that are right.
    is: String,
    code: String,
    /// Unless it is `it.js`.
    path: Option<String>,
}

#[test]
fn each_change_gets_its_verdict() {
    let mut faults = Vec::new();
    for (title, case) in toml::from_str::<BTreeMap<String, Case>>(include_str!("verdicts.toml")).unwrap() {
        let side = |side: usize| -> String {
            case.code.split(['«', '»']).map(|part| part.split('¦').nth(side).unwrap_or(part)).collect()
        };
        let path = case.path.as_deref().unwrap_or("it.js");
        let Some(project) = Project::with_node(&[(&format!("../old/{path}"), &side(0)), (path, &side(1))]) else {
            return;
        };
        let output = project.command("check --before ../old --json").output().unwrap();
        let judgement: Value = serde_json::from_slice(&output.stdout).unwrap();
        if !case.is.split(" or ").any(|it| judgement["verdict"] == it) {
            faults.push(format!("{title}: {judgement:#}"));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
