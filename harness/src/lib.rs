//! Holds a coding agent to the process.
