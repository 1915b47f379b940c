//! The two functions that go in front of a wrapped one: that which callers reach, and the new path.

use refactor_schemas::code::NewPath;

use crate::tree::Passing;
use crate::wrap::Wrap;

pub fn write(wrap: &Wrap<'_>) -> String {
    let Wrap { head: [before, after], indentation: [indent, level], name, old, new, switch, .. } = *wrap;
    let receiver = wrap.parameters.first().filter(|(passing, _)| *passing == Passing::Receiver);
    let object = receiver.map(|(_, name)| format!("{name}.")).unwrap_or_default();
    let arguments: Vec<_> = wrap.parameters.iter().filter_map(argument).collect();
    let waits = if wrap.is_async { "await " } else { "" };
    let hand_to = |callee: &str| format!("return {waits}{object}{callee}({})", arguments.join(", "));
    let gap = || vec![String::new(); if receiver.is_some() { 1 } else { 2 }];

    let mut lines = vec![format!("{before}{name}{after}")];
    lines.extend(wrap.documentation.map(Into::into));
    lines.push(format!("{indent}if {switch}:"));
    lines.extend([format!("{indent}{level}{}", hand_to(new)), format!("{indent}{}", hand_to(old))]);
    lines.extend(gap());
    lines.push(format!("{before}{new}{after}"));
    lines.extend(match wrap.new_path {
        NewPath::Undecided => {
            vec![format!("{indent}raise NotImplementedError(\"{switch} is on, and {new} is not written yet\")")]
        }
        NewPath::Rewrite => vec![format!("{indent}# A rewrite: it must do just what {old} does."), wrap.body.into()],
        NewPath::NewBehaviour => {
            vec![
                format!("{indent}# New behaviour goes around this call, or takes its place."),
                format!("{indent}{}", hand_to(old)),
            ]
        }
    });
    lines.extend(gap());
    lines.join(wrap.ending) + wrap.ending
}

fn argument((passing, name): &(Passing, &str)) -> Option<String> {
    match passing {
        Passing::Receiver | Passing::ClassReceiver => None,
        Passing::Position | Passing::Either => Some((*name).into()),
        Passing::Keyword => Some(format!("{name}={name}")),
        Passing::Rest => Some(format!("*{name}")),
        Passing::RestKeywords => Some(format!("**{name}")),
    }
}
