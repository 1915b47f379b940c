//! Faults for the tests of recovery. A release build has none of this.
//!
//! `REFACTOR_FAULT` is a kind and the number of a write point. `kill 3` dies at the third, `full 3` finds the disk
//! full from there on, and `blip 3` finds it full that once.

use std::io::{self, ErrorKind};
use std::sync::atomic::{AtomicU32, Ordering};
use std::{env, process};

/// What a shell reports for a process that SIGKILL ended.
const KILLED: i32 = 137;

/// A point at which part of a change is on the disk.
pub fn midway() -> io::Result<()> {
    done();
    if is_due("full", u32::ge) || is_due("blip", u32::eq) { Err(ErrorKind::StorageFull.into()) } else { Ok(()) }
}

/// The point just after a change.
pub fn done() {
    if is_due("kill", u32::eq) {
        // No destructor runs, and nothing is flushed.
        process::exit(KILLED);
    }
}

fn is_due(kind: &str, compare: fn(&u32, &u32) -> bool) -> bool {
    static PASSED: AtomicU32 = AtomicU32::new(0);
    let wanted = env::var("REFACTOR_FAULT").ok().and_then(|text| text.strip_prefix(kind)?.trim().parse().ok());
    wanted.is_some_and(|point| compare(&(PASSED.fetch_add(1, Ordering::Relaxed) + 1), &point))
}
