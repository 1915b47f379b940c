//! Why each thing that a compiler notices is a refusal.

use refactor_languages::compiler::{Finding, Hazard};
use refactor_schemas::code::Remark;

const LONGEST_QUOTE: usize = 60;

pub fn none(findings: &[Finding]) -> Result<(), Remark> {
    findings.first().map_or(Ok(()), |finding| Err(refusal(finding)))
}

pub fn refusal(finding: &Finding) -> Remark {
    let text = finding.text.split_whitespace().collect::<Vec<_>>().join(" ");
    let quote = text.char_indices().nth(LONGEST_QUOTE).map_or(text.clone(), |(end, _)| format!("{}…", &text[..end]));
    let reason = match finding.hazard {
        Hazard::Error => format!("{}: {text}", fault(Hazard::Error)),
        hazard => format!("`{quote}` {}", fault(hazard)),
    };
    Remark { path: finding.path.clone(), line: finding.line, reason }
}

fn fault(hazard: Hazard) -> &'static str {
    match hazard {
        Hazard::Error => "after this edit the compiler would say",
        Hazard::Rebound => "would mean something else here after this edit",
        Hazard::Taken => "is already a name here",
        Hazard::Inactive => "is named in code that is switched off, which the compiler does not follow",
        Hazard::Unresolved => "cannot be traced, since its type is missing or dynamic, and may be what is edited",
        Hazard::Generated => "is in a generated file, where an edit would not last",
        Hazard::Foreign => "cannot be traced to anything that the project defines",
        Hazard::Twin => "is a second class of the same full name, and their uses cannot be told apart",
        Hazard::Unnameable => "is not a variable, function, member or class with a name of its own",
        Hazard::Spelt => "turns the name into text, which would change",
        Hazard::NamesMember => "gives its name to a member, which would change",
        Hazard::Quoted => "is a string through which the name may be reached",
        Hazard::Reflected => "looks at names while the program runs",
        Hazard::Exposed => "goes to code that may print, bind or serialise it by its names",
        Hazard::Inherited => "may take its name from a class or interface outside the project",
        Hazard::Conventional => "may be found by its name, by the language or by a framework's routing or binding",
        Hazard::Marked => "is an attribute, whose reader may go by the name or the parameters",
        Hazard::NoStatements => "is not a run of whole statements",
        Hazard::Unreachable => "can never run",
        Hazard::NoHome => "is not inside a method or constructor of a class that can take the change",
        Hazard::Directive => "is a directive that reaches beyond these lines",
        Hazard::Scoped => "lasts until the end of its block, which would come sooner",
        Hazard::Context => "would behave otherwise in a function of its own",
        Hazard::Tied => "is needed both inside and outside these lines, and cannot be passed",
        Hazard::Untyped => "has a type that is missing or has no name, so it cannot be declared",
        Hazard::ReadOnly => "is read-only, so no other method can set it",
        Hazard::Contained => "is part of a container that may build this class, and would fill the new parameter",
        Hazard::NoDependency => "is no static call or value, and builds no object, so it is no hidden dependency",
        Hazard::Translated => "may be read as an expression tree instead of being run",
        Hazard::FixedSignature => "has parameters that something else decides, so it cannot take another",
        Hazard::Delegated => "may be used as a value here, which needs the parameters as they are",
        Hazard::Intricate => "does more than pass plain values; give it a function of its own first",
        Hazard::NoCollaborator => "builds no object of a plain class of the project, for a local or private variable",
        Hazard::Concrete => "needs the class itself, and not only a public method or property that it declares",
        Hazard::Reordered => "would no longer run in the same order as the field's first value",
    }
}
