//! Where an import leads.

use std::collections::BTreeSet;

use crate::javascript::EXTENSIONS;
use crate::syntax::Found;

pub fn find(importer: &str, module: &str, paths: &BTreeSet<String>) -> Found {
    if !module.starts_with('.') {
        // The project's own aliases start so, and only its settings say where they lead.
        return if module.starts_with(['/', '#', '~']) || module.starts_with("@/") {
            Found::Unclear
        } else {
            Found::Outside
        };
    }
    let mut parts: Vec<&str> = importer.split('/').collect();
    parts.pop();
    for part in module.split('?').next().unwrap_or(module).split('/') {
        match part {
            "" | "." => {}
            ".." if parts.pop().is_none() => return Found::Unclear,
            ".." => {}
            name => parts.push(name),
        }
    }
    let path = parts.join("/");
    let index = [parts.as_slice(), &["index"]].concat().join("/");
    // TypeScript's imports name the file that it will write.
    let typed = ["js", "jsx"]
        .into_iter()
        .zip(["ts", "tsx"])
        .filter_map(|(js, ts)| Some(path.strip_suffix(js)?.to_owned() + ts));
    let completed =
        [&path, &index].into_iter().flat_map(|stem| EXTENSIONS.iter().map(move |it| format!("{stem}.{it}")));
    let mut candidates = [path.clone()].into_iter().chain(typed).chain(completed).filter(|it| paths.contains(it));
    match (candidates.next(), candidates.next()) {
        (Some(only), None) => Found::Path(only),
        _ => Found::Unclear,
    }
}
