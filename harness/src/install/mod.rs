//! Puts the harness into a project, or a person's own settings. It only adds, and takes away only what is its own.

pub(crate) mod settings;

use std::fs;
use std::path::{Path, PathBuf};

use refactor_schemas::{Exit, Failure};
use refactor_sessions::{read, remove, save};
use serde_json::json;

use crate::{Host, Report, gate};

pub(crate) const ACTIVATION: &str = "git config core.hooksPath .githooks";
const PRE_PUSH: (&str, &str) = (".githooks/pre-push", include_str!("../../templates/pre-push"));
const FILES: [(&str, &str); 6] = [
    (".claude/skills/refactor/SKILL.md", include_str!("../../templates/refactor.md")),
    (".claude/skills/completion-gate/SKILL.md", include_str!("../../templates/completion-gate.md")),
    (".claude/agents/verifier.md", include_str!("../../templates/verifier.md")),
    (".claude/agents/analyst.md", include_str!("../../templates/analyst.md")),
    (".claude/agents/implementer.md", include_str!("../../templates/implementer.md")),
    (".claude/agents/tester.md", include_str!("../../templates/tester.md")),
];
const MARKS: [&str; 2] = ["<!-- refactor harness -->", "<!-- end of refactor harness -->"];

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Install,
    Check,
    Uninstall,
}

pub struct Place {
    /// The project's root, or the person's home.
    pub folder: PathBuf,
    pub is_user: bool,
    pub has_permissions: bool,
}

/// One file: what is in it, what is to be, and the parts of the harness that it holds.
pub(crate) struct Item {
    path: &'static str,
    now: Option<String>,
    installed: String,
    uninstalled: Option<String>,
    /// Each with whether it is there now.
    pub parts: Vec<(String, bool)>,
}

pub fn run(host: &dyn Host, place: &Place, mode: Mode) -> Result<Report, Failure> {
    // All is read first, so that a file which cannot be understood leaves everything as it is.
    let (items, mut lines) = (items(host, place)?, Vec::new());
    for item in &items {
        let wanted = match mode {
            Mode::Install => Some(&item.installed),
            Mode::Uninstall => item.uninstalled.as_ref(),
            Mode::Check => continue,
        };
        if wanted != item.now.as_ref() {
            write(&place.folder, item.path, wanted)?;
            lines.push(format!("{} {}", if wanted.is_some() { "wrote  " } else { "removed" }, item.path));
        }
    }
    let parts: Vec<(String, bool)> = self::items(host, place)?.into_iter().flat_map(|item| item.parts).collect();
    let missing: Vec<&String> = parts.iter().filter(|(_, is_there)| !is_there).map(|(name, _)| name).collect();
    let (present, is_meant) = (parts.len() - missing.len(), mode != Mode::Uninstall);
    let why = if mode == Mode::Install { "kept, as it is not the harness's own:" } else { "missing" };
    lines.extend(missing.iter().filter(|_| is_meant).map(|name| format!("{why} {name}")));
    lines.push(format!("{present} of {} present.", parts.len()));
    if mode == Mode::Install && !place.is_user {
        lines.push(format!("To switch on the pre-push hook, run: {ACTIVATION}"));
    }
    let exit = if mode == Mode::Check && !missing.is_empty() { Exit::Failed } else { Exit::Done };
    Ok(Report { exit, json: json!({"present": present, "total": parts.len(), "missing": missing}), lines })
}

pub(crate) fn items(host: &dyn Host, place: &Place) -> Result<Vec<Item>, Failure> {
    let text = |path: &str| {
        let unreadable = |_| {
            Failure::new(
                Exit::BadInput,
                format!("{path} is not in UTF-8."),
                "Nothing was changed. Save it so, and try again.",
            )
        };
        read(&place.folder.join(path))?.map(String::from_utf8).transpose().map_err(unreadable)
    };
    let instructions = if place.is_user { ".claude/CLAUDE.md" } else { "CLAUDE.md" };
    let checks = if place.is_user { Vec::new() } else { gate::commands(host, &place.folder).unwrap_or_default() };
    let mut items = vec![
        section(instructions, text(instructions)?, &checks),
        settings::item(text(settings::PATH)?, place.has_permissions)?,
    ];
    for (path, own) in FILES.into_iter().chain((!place.is_user).then_some(PRE_PUSH)) {
        let now = text(path)?;
        let others = now.clone().filter(|now| now.replace("\r\n", "\n") != own);
        let parts = vec![(path.to_owned(), now.is_some() && others.is_none())];
        items.push(Item { path, installed: now.clone().unwrap_or(own.into()), now, uninstalled: others, parts });
    }
    Ok(items)
}

fn section(path: &'static str, now: Option<String>, checks: &[(&str, String)]) -> Item {
    let text = now.clone().unwrap_or_default();
    let ending = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let listed: String =
        checks.iter().map(|(name, command)| format!("  - {name}: `{}`\n", command.replace('\n', " "))).collect();
    let own = format!("{}\n{}{listed}{}\n", MARKS[0], include_str!("../../templates/instructions.md"), MARKS[1])
        .replace('\n', ending);
    let found = text.split_once(MARKS[0]).and_then(|(before, rest)| Some((before, rest.split_once(MARKS[1])?.1)));
    let (installed, rest) = match found.map(|(before, after)| (before, after.strip_prefix(ending).unwrap_or(after))) {
        Some((before, after)) => {
            ([before, &own, after].concat(), [before.strip_suffix(ending).unwrap_or(before), after].concat())
        }
        None => ([text.as_str(), if text.is_empty() { "" } else { ending }, &own].concat(), text.clone()),
    };
    let uninstalled = if found.is_some() { Some(rest).filter(|rest| !rest.is_empty()) } else { now.clone() };
    Item { path, parts: vec![(format!("the section in {path}"), found.is_some())], now, installed, uninstalled }
}

/// Through a link, since an instruction file is often one.
fn write(folder: &Path, name: &str, text: Option<&String>) -> Result<(), Failure> {
    let path = folder.join(name);
    let Some(text) = text else {
        remove(&path)?;
        path.ancestors().skip(1).take_while(|it| *it != folder).try_for_each(fs::remove_dir).ok();
        return Ok(());
    };
    save(&refactor_system::real_path(&path).unwrap_or(path.clone()), text.as_bytes())?;
    if name == PRE_PUSH.0 {
        refactor_system::make_program(&path).map_err(|error| Failure::io("change", &path, &error))?;
    }
    Ok(())
}
