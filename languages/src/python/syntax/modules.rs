//! Which file an import means.

use std::collections::BTreeSet;

use super::tables::STANDARD_MODULES;
use crate::syntax::{Found, is_listed};

pub fn find(importer: &str, module: &str, paths: &BTreeSet<String>) -> Found {
    let dotted = module.trim_start_matches('.');
    let (level, tail) = (module.len() - dotted.len(), dotted.replace('.', "/"));
    if level > 0 {
        let base = folders_above(importer).nth(level - 1);
        return base.and_then(|base| at(&join(base, &tail), paths)).map_or(Found::Unclear, Found::Path);
    }
    let top = dotted.split('.').next().unwrap_or_default();
    let is_standard = is_listed(STANDARD_MODULES, top);
    let is_root = |folder: &&str| folder.is_empty() || !paths.contains(&join(folder, "__init__.py"));
    let beside = folders_above(importer).take(1).filter(|_| !is_standard);
    let roots = folders_above(importer).filter(is_root).chain(["src"]).chain(beside);
    let near: Vec<String> = roots.filter_map(|root| at(&join(root, &tail), paths)).collect();
    if let Some(file) = near.iter().find(|path| paths.contains(*path) && *path != importer) {
        return Found::Path(file.clone());
    }
    if is_standard {
        return Found::Outside;
    }
    // The project may be put on the path from any folder that is no package, or be a package itself.
    let endings = [format!("/{tail}.py"), format!("/{tail}/__init__.py")];
    let fits = |path: &&String| endings.iter().any(|end| path.strip_suffix(end).is_some_and(|root| is_root(&root)));
    let far: Vec<&String> = paths.iter().filter(fits).collect();
    match (far.as_slice(), near.first()) {
        ([only], _) => Found::Path((*only).clone()),
        ([], Some(folder)) => Found::Path(folder.clone()),
        ([], None)
            if paths.contains("__init__.py") && at(tail.split_once('/').map_or(&tail, |it| it.1), paths).is_some() =>
        {
            Found::Unclear
        }
        ([], None) if !paths.iter().any(|path| endings.iter().any(|end| path.ends_with(end))) => Found::Outside,
        _ => Found::Unclear,
    }
}

pub fn submodule(package: &str, name: &str, paths: &BTreeSet<String>) -> Option<String> {
    let folder = package.strip_suffix("__init__.py").unwrap_or(package).trim_end_matches('/');
    at(&join(folder, name), paths)
}

/// The package, module or plain folder at this path without an extension.
fn at(stem: &str, paths: &BTreeSet<String>) -> Option<String> {
    let file = [join(stem, "__init__.py"), format!("{stem}.py")].into_iter().find(|path| paths.contains(path));
    let inside = if stem.is_empty() { String::new() } else { format!("{stem}/") };
    let has_modules = || paths.range(inside.clone()..).next().is_some_and(|path| path.starts_with(&inside));
    file.or_else(|| has_modules().then(|| stem.to_owned()))
}

/// Nearest first, and the project's root, which is empty, last.
fn folders_above(path: &str) -> impl Iterator<Item = &str> {
    path.rmatch_indices('/').map(|(at, _)| &path[..at]).chain([""])
}

fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() || name.is_empty() { format!("{folder}{name}") } else { format!("{folder}/{name}") }
}
