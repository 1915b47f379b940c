//! Answers to typed questions, such as what to call a variable.

pub mod builtin;
