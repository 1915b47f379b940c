//! Long text through the person's pager.

use std::env;
use std::io::{self, IsTerminal, Write};
use std::process::{Command, Stdio};

use console::Term;

/// Keeps colours, leaves the text on the screen, ends on Ctrl-C, and says how to get on.
const LESS_OPTIONS: &str = "FRXKPsSpace shows more, and q goes on";

/// Whether the text was too tall for the terminal, and a pager has shown it.
pub fn shows(text: &str, stream: &Term) -> bool {
    let is_tall = stream.size_checked().is_some_and(|(rows, _)| text.lines().count() >= rows.into());
    let line = env::var("REFACTOR_PAGER").or_else(|_| env::var("PAGER")).unwrap_or("less".into());
    let words = shlex::split(&line).unwrap_or_default();
    let is_wanted = is_tall && io::stdin().is_terminal() && io::stdout().is_terminal() && stream.is_term();
    let Some((program, arguments)) = words.split_first().filter(|_| is_wanted) else { return false };
    let options = env::var("LESS").map_or(LESS_OPTIONS.into(), |own| format!("-R {own}"));
    let Ok(mut pager) = Command::new(program).args(arguments).env("LESS", options).stdin(Stdio::piped()).spawn() else {
        return false;
    };
    // The person may quit before the end.
    pager.stdin.take().map(|mut input| input.write_all(text.as_bytes()));
    pager.wait().is_ok_and(|status| status.success())
}
