//! Facts about code, and the refactorings.
