//! The stages of a session and the steps of a refactoring.

pub mod steps;
