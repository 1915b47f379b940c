//! Ctrl-C: a write is finished, the user's code is stopped, and no scratch folder stays behind.
//!
//! Tidying up under running threads would make their jobs fail, and that would be journalled as a result. So the
//! process replaces itself with a fresh copy, which ends its threads, locks and pipes at once, and that one tidies up.

use std::io::{self, Write};
use std::{env, process};

use serde_json::json;

use crate::screens::Page;

/// What a shell reports for a process that Ctrl-C ended.
const INTERRUPTED: i32 = 130;
/// Set for the fresh copy.
const TIDYING: &str = "REFACTOR_INTERRUPTED";

pub fn watch(as_json: bool, way_on: &'static str) {
    let handler = move || {
        let _no_more_writes = refactor_sessions::hold_writes();
        let (cause, next) = ("Interrupted.", format!("{way_on} continues from here."));
        if as_json {
            writeln!(io::stdout(), "{}", json!({"error": {"exit": INTERRUPTED, "cause": cause, "next": next}})).ok();
        } else {
            console::Term::stderr().show_cursor().ok();
            Page::of(&format!("\n{cause} {next}")).say();
        }
        if let Ok(program) = env::current_exe() {
            refactor_system::replace_process(process::Command::new(program).env(TIDYING, "1"));
        }
        process::exit(INTERRUPTED);
    };
    ctrlc::set_handler(handler).ok();
}

pub fn finish_if_interrupted() {
    if env::var_os(TIDYING).is_some() {
        // The children are still this process's, and their closed pipes are ending them.
        refactor_system::wait_for_children();
        refactor_lab::Scratch::remove_abandoned();
        process::exit(INTERRUPTED);
    }
}
