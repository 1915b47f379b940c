//! Answers one event of Claude Code. Only the guard ever stops anything.

use std::path::{Path, PathBuf};

use refactor_schemas::settings::project_root;
use serde_json::{Value, json};

use crate::guard::{Guard, Ruling};
use crate::{Host, gate, git, run_in_place, settings_for};

/// Longer context is put in a file, and the agent sees only its start.
const MOST_CHARACTERS: usize = 2_000;
const USUAL_LOGS: [&str; 4] = ["CHANGELOG.md", "CHANGES.md", "changes.md", "NEWS.md"];

/// Nothing where there is nothing to say, or the event cannot be read. `project` is where the agent was started.
pub fn answer(host: &dyn Host, event: &str, project: Option<PathBuf>) -> Option<Value> {
    let event: Value = serde_json::from_str(event).ok()?;
    let (name, folder) = (event["hook_event_name"].as_str()?, git::real(event["cwd"].as_str()?.as_ref()));
    let root = || project_root(&folder).map(Path::to_owned).or(project.clone()).unwrap_or(folder.clone());
    let context = |text: String| {
        let text: String = text.chars().take(MOST_CHARACTERS).collect();
        json!({"hookSpecificOutput": {"hookEventName": name, "additionalContext": text}})
    };
    match name {
        "PreToolUse" => {
            let (decision, reason) =
                match Guard::new(host).rule(&folder, event["tool_name"].as_str()?, &event["tool_input"]) {
                    Ruling::Pass => return None,
                    Ruling::Ask(reason) => ("ask", reason),
                    Ruling::Deny(reason) => ("deny", reason),
                };
            let output =
                json!({"hookEventName": name, "permissionDecision": decision, "permissionDecisionReason": reason});
            Some(json!({"hookSpecificOutput": output}))
        }
        "SessionStart" => Some(context(standing(host, &root()).join("\n"))),
        "PostToolUse" => quick_check(host, &folder.join(event["tool_input"]["file_path"].as_str()?)).map(context),
        "Stop" if event["background_tasks"].as_array().is_none_or(Vec::is_empty) => {
            let root = root();
            let warnings: Vec<String> = gate::warning(&root).into_iter().chain(unlogged_commits(&root)).collect();
            (!warnings.is_empty() && !host.has_open_session(&root))
                .then(|| json!({"systemMessage": warnings.join(" ")}))
        }
        _ => None,
    }
}

/// In a folder of several repositories, those with an open session speak too.
fn standing(host: &dyn Host, root: &Path) -> Vec<String> {
    let of = |root: &Path| host.standing(root).unwrap_or_else(|failure| vec![failure.to_string()]);
    let inner = git::repositories(root).into_iter().filter(|it| it != root && host.has_open_session(it));
    of(root).into_iter().chain(inner.flat_map(|it| [vec![format!("In {}:", it.display())], of(&it)].concat())).collect()
}

fn quick_check(host: &dyn Host, file: &Path) -> Option<String> {
    let (home, settings) = settings_for(file.parent()?);
    let may_run = !settings.quick_check.is_empty() && host.is_trusted(home);
    let own = || run_in_place(home, &settings.quick_check, file).err();
    let fault = host.syntax_error(file).or_else(|| may_run.then(own)?)?;
    Some(format!("The quick check of {} fails:\n{fault}", file.display()))
}

/// Commits that no protected branch has, none of which touches the project's log.
fn unlogged_commits(root: &Path) -> Option<String> {
    let settings = settings_for(root).1;
    let log = Some(settings.log.as_str())
        .filter(|it| !it.is_empty())
        .or(USUAL_LOGS.into_iter().find(|it| root.join(it).is_file()))?;
    let base = settings
        .protect
        .iter()
        .find_map(|branch| git::run(root, &["merge-base", "--end-of-options", branch, "HEAD"]).ok())?;
    let count = git::run(root, &["rev-list", "--count", &format!("{base}..HEAD")]).ok().filter(|count| count != "0")?;
    let entries = git::run(root, &["diff", "--name-only", &base, "--", log]).ok()?;
    entries.is_empty().then(|| format!("This branch has {count} new commit(s), and {log} has no entry for them."))
}
