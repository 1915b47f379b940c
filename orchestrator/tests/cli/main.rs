//! The real binary, in an empty environment with a scratch home.
#![allow(clippy::unwrap_used, reason = "helpers of tests may fail as tests do")]

mod bad_input;
mod commands;
mod settings;
mod support;
#[cfg(unix)]
mod terminal;
