//! Places as they are typed. A file's own name may have colons in it.

use refactor_engine::Project;
use refactor_schemas::code::Place;
use refactor_schemas::{Exit, Failure};

use crate::cli::{Context, start};

pub fn place(context: &Context, project: &Project, typed: &str) -> Result<Place, Failure> {
    let parts = split(typed, ':').and_then(|(rest, column)| Some((split(rest, ':')?, column)));
    let ((file, line), column) = parts.ok_or_else(|| misshapen(typed, "FILE:LINE:COL", "shop.py:12:5"))?;
    Ok(Place { path: source(context, project, file, line)?, line, column })
}

pub fn lines(context: &Context, project: &Project, typed: &str) -> Result<(String, u32, u32), Failure> {
    let range = split(typed, '-').and_then(|(rest, last)| Some((split(rest, ':')?, last)));
    let range =
        range.or(split(typed, ':').map(|(file, only)| ((file, only), only))).filter(|((_, first), last)| first <= last);
    let ((file, first), last) = range.ok_or_else(|| misshapen(typed, "FILE:FIRST-LAST", "shop.py:12-20"))?;
    Ok((source(context, project, file, last)?, first, last))
}

/// A column does no harm.
pub fn line(context: &Context, project: &Project, typed: &str) -> Result<(String, u32), Failure> {
    let (file, line) = split(typed, ':').ok_or_else(|| misshapen(typed, "FILE:LINE", "shop.py:12"))?;
    let (file, line) = split(file, ':').unwrap_or((file, line));
    Ok((source(context, project, file, line)?, line))
}

fn split(typed: &str, sign: char) -> Option<(&str, u32)> {
    let (rest, number) = typed.rsplit_once(sign)?;
    Some((rest, number.parse().ok().filter(|number| *number > 0)?))
}

fn misshapen(typed: &str, shape: &str, example: &str) -> Failure {
    Failure::new(
        Exit::BadInput,
        format!("`{typed}` is not {shape}."),
        format!("Write it like {example}, counting from 1."),
    )
}

/// The path of a source file that has this line.
fn source(context: &Context, project: &Project, typed: &str, line: u32) -> Result<String, Failure> {
    let target = start::target(context, typed)?;
    let (cause, next) = match project.nodes_of(&target)?[..] {
        [root] if root.file.path == target.path && root.file.has_line(line) => {
            return project.prepare_to_edit(&target.path).map(|()| target.path);
        }
        [root] if root.file.path == target.path => (format!("{typed} has no line {line}."), "Name one that it has."),
        _ => (format!("{typed} is a folder."), "Name a file."),
    };
    Err(Failure::new(Exit::BadInput, cause, next))
}
