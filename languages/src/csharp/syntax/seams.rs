//! Compiled code cannot be patched, so most seams take an edit: the least invasive of Feathers' that fits.

use refactor_schemas::code::BlockerKind::{Clock, GlobalState, HiddenCollaborator, Randomness};

use crate::seam::Obstacle;

pub fn smallest(at: Obstacle) -> &'static str {
    match at.kind {
        GlobalState if at.in_method => "Set it before each test (no edit); else Replace Global Reference with Getter",
        GlobalState => "Set it before each test (no edit); else Introduce Static Setter",
        _ if at.is_passed => "Object seam (no edit): pass a fake; else Adapt Parameter",
        HiddenCollaborator if at.in_constructor && at.builds => "Extract Interface, and Parameterize Constructor",
        _ if at.in_constructor => "Parameterize Constructor",
        Clock | Randomness => "Parameterize Method",
        _ if at.in_method && at.builds => "Extract and Override Factory Method",
        _ if at.in_method => "Extract and Override Call",
        HiddenCollaborator if at.builds => "Extract Interface, and Parameterize Method",
        HiddenCollaborator => "Introduce Instance Delegator, and Parameterize Method",
        _ => "Skin and Wrap the API in an adapter, and Parameterize Method",
    }
}
