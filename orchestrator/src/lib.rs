//! Puts a net of tests around legacy code, then changes it in approved steps.

mod asking;
pub mod cli;
mod config;
mod diff;
mod driver;
mod edges;
mod evidence;
mod ledger;
mod machine;
mod mock;
mod patch;
mod pending;
mod ranking;
mod report;
mod screens;
mod summary;
mod survey;

type Session = refactor_sessions::Session<machine::Phase>;
