//! `refactor pin --command`.

use refactor_lab::Lab;
use refactor_schemas::Failure;
use refactor_sessions::hold_writes;
use refactor_stages::count;
use serde_json::json;

use crate::cli::{Context, Output};
use crate::screens::Page;

pub fn pin(context: &Context, lab: &Lab, command: &str) -> Result<Output, Failure> {
    context.tell(&format!("Running `{command}` in a scratch copy: twice to watch it, then as a test..."));
    let net = lab.pin_program(&super::way_from_root(context), command)?;
    let _whole = hold_writes();
    let mut expected = super::write(lab, &net.tests)?;
    let script = expected.remove(0);
    let mut page = Page::of(&format!("Wrote {script}. Run it with `sh`; it is not confined then."));
    page.line(&format!("It compares {}:", count(expected.len(), "file")));
    expected.iter().for_each(|path| page.line(&format!("  {path}")));
    net.notes.iter().for_each(|note| page.line(note.trim_end()));
    Ok(Output::done(json!({"tests": [script], "expected": expected, "notes": net.notes}), page))
}
