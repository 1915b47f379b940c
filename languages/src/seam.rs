//! A place that keeps code from being tested, for a language to name its smallest seam.

use refactor_schemas::code::BlockerKind;

#[derive(Debug, Clone, Copy)]
pub struct Obstacle {
    pub kind: BlockerKind,
    /// Whether it runs as an object is built.
    pub in_constructor: bool,
    /// Whether it stands in a method that is called on an object.
    pub in_method: bool,
    /// Whether its result is stored in a field.
    pub is_kept: bool,
    /// Whether it is reached through a parameter.
    pub is_passed: bool,
    /// Whether it makes an object.
    pub builds: bool,
}
