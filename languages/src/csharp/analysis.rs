//! The SDK's own compiler as the engine asks it, and how C# 7.3 spells what has a type.

use refactor_schemas::Failure;

use super::CSharp;
use super::toolchain::tool::launch_installed;
use crate::compiler::{Access, Code, Compiler, Mode};
use crate::toolchain::Launch;

impl Compiler for CSharp {
    fn launch(&self) -> Result<Launch, Failure> {
        launch_installed("analyse")
    }

    fn write(&self, code: Code<'_>) -> String {
        let words = |words: &[&str]| Vec::from_iter(words.iter().copied().filter(|it| !it.is_empty())).join(" ");
        let when = |holds, word| if holds { word } else { "" };
        match code {
            Code::Method { access, is_static, is_async, gives, name } => {
                let access = match access {
                    Access::Private => "private",
                    Access::Implied => "",
                    Access::Overridable => "protected virtual",
                };
                words(&[access, when(is_static, "static"), when(is_async, "async"), gives.unwrap_or("void"), name])
            }
            Code::Constructor { modifiers, class } => words(&[modifiers, class]),
            Code::HandingOver { name } => format!(" : this({name}: null)"),
            Code::Generic(name, []) => name.into(),
            Code::Generic(name, arguments) => format!("{name}<{}>", arguments.join(", ")),
            Code::Passed { mode, r#type, name } => {
                let mode = match mode {
                    Mode::Value => "",
                    Mode::In => "in",
                    Mode::Ref => "ref",
                    Mode::Out => "out",
                };
                words(&[mode, r#type.unwrap_or_default(), name])
            }
            Code::Declare { r#type, name, value } => {
                let value = value.map(|value| format!(" = {value}")).unwrap_or_default();
                format!("{} {name}{value};", r#type.unwrap_or("var"))
            }
            Code::Blank(r#type) => format!("default({type})"),
            Code::Truth => "bool".into(),
            Code::Statement(expression) => format!("{expression};"),
            Code::Each { name, of } => format!("foreach (var {name} in {of})"),
            Code::Yield(value) => format!("yield return {value};"),
            Code::CallOrElse { name, fallback } => format!("{name} != null ? {name}() : {fallback}"),
            Code::Interface { access, name } => words(&[access, "interface", name]),
            Code::Base { name, is_first } => format!("{} {name}", if is_first { " :" } else { "," }),
            Code::Open => "{".into(),
            Code::Close => "}".into(),
        }
    }
}
