//! The real binary, in an empty environment with a scratch home.
#![allow(clippy::unwrap_used, reason = "helpers of tests may fail as tests do")]

#[cfg(target_os = "linux")]
mod advisors;
mod apply;
mod bad_input;
#[cfg(target_os = "linux")]
mod check;
#[cfg(target_os = "linux")]
mod claude_code;
mod commands;
#[cfg(target_os = "linux")]
mod conformance;
#[cfg(target_os = "linux")]
mod csharp_probe;
#[cfg(target_os = "linux")]
mod csharp_projects;
#[cfg(target_os = "linux")]
mod harness;
#[cfg(target_os = "linux")]
mod javascript;
#[cfg(target_os = "linux")]
mod kills;
mod manual;
mod mock;
#[cfg(target_os = "linux")]
mod patches;
#[cfg(target_os = "linux")]
mod pin;
#[cfg(target_os = "linux")]
mod pin_programs;
#[cfg(unix)]
mod recovery;
#[cfg(target_os = "linux")]
mod report;
mod scan;
mod settings;
#[cfg(unix)]
mod snapshot;
#[cfg(target_os = "linux")]
mod stored;
mod support;
#[cfg(unix)]
mod terminal;
#[cfg(target_os = "linux")]
mod without_net;
