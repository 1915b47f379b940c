//! A seam edit is the one change made without a net, so a seam that needs none comes first.

use refactor_schemas::code::BlockerKind::{GlobalState, HiddenCollaborator, ImportEffect};

use crate::seam::Obstacle;

pub fn smallest(at: Obstacle) -> &'static str {
    match at.kind {
        ImportEffect => "Link Substitution (no edit): replace what it calls before the import",
        GlobalState => {
            "Link Substitution (no edit): set the variable before each test; else Encapsulate Global References"
        }
        HiddenCollaborator if at.in_constructor && at.is_kept => {
            "Supersede Instance Variable (no edit): replace the field; else Parameterize Constructor"
        }
        HiddenCollaborator => "Link Substitution (no edit): patch the class; else Parameterize Method",
        _ if at.is_passed => "Object seam (no edit): pass a fake",
        _ if at.in_constructor => "Link Substitution (no edit): patch the name; else Parameterize Constructor",
        _ if at.in_method => "Link Substitution (no edit): patch the name; else Extract and Override Call",
        _ => "Link Substitution (no edit): patch the name; else Parameterize Method",
    }
}
