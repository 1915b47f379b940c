//! Puts a net of tests around legacy code, then changes it in approved steps.
