//! The shell script of a program's net. It does all the observing, so that it sees the same with and without the lab.

use std::collections::BTreeMap;

use refactor_languages::LANGUAGES;

use crate::Lab;

/// The end of the name of the folder with the expected files. The script's has `.sh` after it.
pub const SUFFIX: &str = ".pinned";
/// The shell starts its own complaints with this.
pub const SHELL_NAME: &str = "pinned-command";
pub const UNSTABLE: &str = "<unstable>";

/// What is not compared.
#[derive(Default)]
pub struct Unstable {
    pub names_vary: bool,
    /// The numbers of each file's lines. With none, it is the whole file.
    pub lines: BTreeMap<String, Vec<usize>>,
}

pub fn text(lab: &Lab, folder: &str, command: &str, unstable: &Unstable) -> String {
    let caches = LANGUAGES.iter().flat_map(|language| language.toolchain().caches());
    let caches: Vec<_> = [".git"].iter().chain(caches).map(|name| format!("-name {}", quoted(name))).collect();
    let fill = |name: &str| match name {
        "COMMAND" => quoted(command),
        "FOLDER" => quoted(folder),
        "NAMES_VARY" => if unstable.names_vary { "yes" } else { "no" }.into(),
        "UNSTABLE" => unstable.lines.iter().map(|(file, lines)| mask(file, lines)).collect(),
        "WAY_TO_ROOT" => quoted(&lab.way_to_root()),
        "PROJECT" => quoted(&lab.root.file_name().unwrap_or_default().to_string_lossy()),
        "SUFFIX" => SUFFIX.into(),
        "CACHES" => caches.join(" -o "),
        "SHELL_NAME" => SHELL_NAME.into(),
        other => unreachable!("the template has no slot {other}"),
    };
    // In one pass, so that no user's text is taken for a slot. A `@` after `$` is the shell's own.
    let template = include_str!("net.sh").replace("$@", "\0");
    let parts = template.split('@').enumerate();
    parts.map(|(index, part)| if index % 2 == 1 { fill(part) } else { part.replace('\0', "$@") }).collect()
}

fn mask(file: &str, lines: &[usize]) -> String {
    let edits: Vec<_> = lines.iter().map(|line| format!("{line}s/.*/{UNSTABLE}/")).collect();
    let edits = if edits.is_empty() { "d".into() } else { edits.join("; ") };
    format!("        {}) echo '{edits}' ;;\n", quoted(file))
}

fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}
