//! The refactorings of `edits.toml`. A `«` in `code` marks the place, or the first and last line. A case is `refused`
//! for a given reason, or `gives` some pieces of text, and then its program prints what it did before.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::support::Project;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    /// The refactoring, and a name unless it is `fresh`.
    edit: String,
    code: String,
    /// Of `code`, unless it is `main.js`. The program is the file whose name starts with `main`.
    path: Option<String>,
    #[serde(default)]
    beside: BTreeMap<String, String>,
    refused: Option<String>,
    #[serde(default)]
    gives: Vec<String>,
}

impl Case {
    fn command(&self, path: &str) -> String {
        let place = |(at, _)| {
            let before = self.code[..at].replace('«', "");
            (before.matches('\n').count() + 1, before.chars().rev().take_while(|c| *c != '\n').count() + 1)
        };
        let places: Vec<(usize, usize)> = self.code.match_indices('«').map(place).collect();
        let ((line, column), (edit, name)) = (places[0], self.edit.split_once(' ').unwrap_or((&self.edit, "fresh")));
        match edit {
            "flatten" => format!("apply flatten {path}:{line}"),
            "extract" => format!("apply extract {path}:{line}-{} {name}", places[places.len() - 1].0),
            _ => format!("apply {edit} {path}:{line}:{column} '{name}'"),
        }
    }

    fn fault(&self) -> Option<String> {
        let (path, code) = (self.path.as_deref().unwrap_or("main.js"), self.code.replace('«', ""));
        let files: Vec<_> =
            self.beside.iter().map(|(path, text)| (path.as_str(), text.as_str())).chain([(path, &*code)]).collect();
        let project = Project::with_node(&files)?;
        let main = files
            .iter()
            .map(|it| it.0)
            .find(|it| it.starts_with("main") && it.ends_with("js") && self.refused.is_none());
        let printed = || {
            main.map(|main| project.program("node", main).output().unwrap()).map(|it| (it.status.success(), it.stdout))
        };
        let (before, said) = (printed(), project.text(&self.command(path)));
        let after: String = files.iter().map(|(path, _)| project.read(path)).collect();
        let is_unchanged = after == files.iter().map(|it| it.1).collect::<String>();
        let is_right = match &self.refused {
            Some(reason) => is_unchanged && said.contains(reason),
            None => {
                !is_unchanged
                    && self.gives.iter().all(|it| after.contains(it))
                    && before.as_ref().is_none_or(|it| it.0)
                    && before == printed()
            }
        };
        (!is_right).then(|| format!("{said}\n{after}"))
    }
}

#[test]
fn edits_are_right_or_refused_and_programs_print_as_before() {
    let cases: BTreeMap<String, Case> = toml::from_str(include_str!("edits.toml")).unwrap();
    let faults: Vec<_> = cases.iter().filter_map(|(title, case)| Some(format!("{title}: {}", case.fault()?))).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
