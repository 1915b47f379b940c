//! The journal, its lock, stored contents and undo.
