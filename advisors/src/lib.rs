//! Answers to typed questions, such as what to call a variable.

pub mod answer;
pub mod builtin;
mod edits;
mod fragment;
pub mod model;
pub mod prompt;
