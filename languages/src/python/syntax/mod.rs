//! Python's syntax and spelling.

mod lower;
mod modules;
mod phrases;
mod seams;
mod tables;
mod validity;
mod wrap;

use std::collections::BTreeSet;

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};
use heck::{ToShoutySnakeCase, ToSnakeCase};
use refactor_schemas::advice::Subject;

use super::Python;
use crate::phrase::{Operator, Phrase, binds_tightly};
use crate::seam::Obstacle;
use crate::syntax::{Charset, Companion, Found, Syntax, SyntaxError, Table, parse_with};
use crate::tree::{Kind, Tree};

impl Syntax for Python {
    fn charset(&self, bytes: &[u8]) -> Result<Charset, String> {
        let Some(declared) = declared_encoding(bytes) else {
            return Ok(Charset { encoding: UTF_8, highest: char::MAX });
        };
        let label = declared.to_lowercase().replace('_', "-");
        let (encoding, highest) = match label.as_str() {
            "ascii" | "us-ascii" => (Some(WINDOWS_1252), '\x7f'),
            "latin-1" | "latin1" | "latin" | "l1" | "iso-8859-1" | "iso8859-1" => (Some(WINDOWS_1252), 'ÿ'),
            "cp932" => (Some(encoding_rs::SHIFT_JIS), char::MAX),
            "cp936" => (Some(encoding_rs::GBK), char::MAX),
            "cp949" => (Some(encoding_rs::EUC_KR), char::MAX),
            _ if label.starts_with("utf-8") => (Some(UTF_8), char::MAX),
            _ => (Encoding::for_label(label.replace("latin-", "latin").as_bytes()), char::MAX),
        };
        let encoding = encoding.ok_or_else(|| format!("its encoding, {declared}, is not supported"))?;
        Ok(Charset { encoding, highest })
    }

    fn parse(&self, text: &str) -> Result<Tree, SyntaxError> {
        let parsed = parse_with(&tree_sitter_python::LANGUAGE.into(), text)?;
        validity::check(parsed.root_node(), text)?;
        Ok(lower::lower(parsed.root_node(), text))
    }

    fn has_braces(&self) -> bool {
        false
    }

    fn is_all_in_classes(&self) -> bool {
        false
    }

    fn find_module(&self, importer: &str, module: &str, paths: &BTreeSet<String>) -> Found {
        modules::find(importer, module, paths)
    }

    fn submodule(&self, package: &str, name: &str, paths: &BTreeSet<String>) -> Option<String> {
        modules::submodule(package, name, paths)
    }

    fn module_name<'a>(&self, path: &'a str) -> &'a str {
        let path = path.strip_suffix("/__init__.py").or(path.strip_suffix(".py")).unwrap_or(path);
        path.rsplit('/').next().unwrap_or(path)
    }

    fn table(&self, table: Table) -> &'static str {
        tables::table(table)
    }

    fn objection_to(&self, name: &str) -> Option<&'static str> {
        let is_mangled = name.starts_with('_') && name.chars().nth(1).is_some_and(char::is_uppercase);
        if !name.starts_with(is_letter) || !name.chars().all(|c| is_letter(c) || c.is_ascii_digit()) {
            Some("is not a usable identifier")
        } else if tables::KEYWORDS.split_ascii_whitespace().any(|keyword| keyword == name) {
            Some("is a reserved word")
        } else if name.starts_with("__") && name.ends_with("__") {
            Some("is a protocol name, which Python itself looks for")
        } else if name.starts_with("__") || is_mangled && name.contains("__") {
            Some("is subject to name mangling")
        } else {
            (name == "_").then_some("has a meaning of its own in patterns")
        }
    }

    fn is_private(&self, name: &str) -> bool {
        name.starts_with('_')
    }

    fn mangled(&self, class: &str, member: &str) -> Option<String> {
        (member.starts_with("__") && !member.ends_with("__"))
            .then(|| format!("_{}{member}", class.trim_start_matches('_')))
    }

    fn follows_convention(&self, subject: Subject, name: &str) -> bool {
        let shouts = name.chars().any(char::is_uppercase) && !name.chars().any(char::is_lowercase);
        match subject {
            Subject::Constant => shouts,
            Subject::Local if shouts && name.len() > 1 => true,
            _ => !name.chars().any(char::is_uppercase),
        }
    }

    fn spell(&self, subject: Subject, words: &str, like: &str) -> String {
        let name = if subject == Subject::Constant { words.to_shouty_snake_case() } else { words.to_snake_case() };
        if self.is_private(like) { format!("_{name}") } else { name }
    }

    fn define_constant(&self, name: &str, literal: &str, like: &str) -> String {
        let annotation = like.split('=').next().and_then(|left| left.split_once(':')).map(|(_, right)| right.trim());
        match annotation {
            Some(annotation @ ("Final" | "typing.Final")) => format!("{name}: {annotation} = {literal}"),
            _ => format!("{name} = {literal}"),
        }
    }

    fn type_of(&self, _: &str) -> Option<&'static str> {
        Some("")
    }

    fn write(&self, phrase: Phrase<'_>) -> String {
        phrases::write(phrase)
    }

    fn wrap(&self, wrap: &crate::wrap::Wrap<'_>) -> String {
        wrap::write(wrap)
    }

    fn seam(&self, obstacle: Obstacle) -> &'static str {
        seams::smallest(obstacle)
    }

    fn negates_bare(&self, kind: Kind) -> bool {
        binds_tightly(kind)
    }

    fn operator(&self, spelt: &str) -> Option<Operator> {
        phrases::operator(spelt)
    }

    fn is_bound_to_class(&self, name: &str) -> bool {
        name.starts_with("__") && !name.ends_with("__")
    }

    fn content<'a>(&self, literal: &'a str) -> &'a str {
        if literal.starts_with('#') {
            return literal.trim_start_matches('#').trim();
        }
        let quoted = literal.trim_start_matches(char::is_alphabetic);
        let inside = |quote| quoted.strip_prefix(quote)?.strip_suffix(quote);
        ["\"\"\"", "'''", "\"", "'"].into_iter().find_map(inside).unwrap_or(literal)
    }

    fn string_reaches(&self, content: &str, name: &str) -> bool {
        let is_code = content.contains("import ") || content.ends_with([')', ']']) && !content.starts_with(['%', '{']);
        let is_path = !content.contains(char::is_whitespace);
        content.match_indices(name).any(|(at, _)| {
            let (before, after) = (&content[..at], &content[at + name.len()..]);
            let is_word = !before.ends_with(|c| is_letter(c) || c.is_ascii_digit())
                && !after.starts_with(|c| is_letter(c) || c.is_ascii_digit());
            let in_path = is_path && (before.is_empty() || before.ends_with(['.', ':'])) && after.is_empty();
            let in_format =
                before.ends_with('.') && after.starts_with(['}', '!', ':', '.', '[']) && before.contains('{');
            let in_code = is_code && (after.starts_with('(') || before.contains("import ") || before.ends_with('['));
            is_word && (in_path || in_format || in_code)
        })
    }

    fn is_example(&self, line: &str) -> bool {
        line.contains(">>> ") || line.trim_start().starts_with("... ")
    }

    fn documents_parameter(&self, before: &str, after: &str) -> bool {
        let lead = before.trim();
        let is_field =
            [":param", ":type", "@param", "@type"].iter().any(|tag| lead.starts_with(tag) && !lead[1..].contains(':'));
        let is_entry = ["", "-", "*"].contains(&lead) && [":", " :", " (", " -"].iter().any(|it| after.starts_with(it));
        is_field && after.starts_with(':') || is_entry || before.ends_with('`') && after.starts_with('`')
    }

    fn companion(&self, path: &str) -> Option<Companion> {
        match path.rsplit('/').next()?.rsplit_once('.').map(|(_, extension)| extension) {
            None | Some("cgi") => Some(Companion::Script("python")),
            Some("pyi" | "pyw" | "pyx" | "ipynb" | "wsgi") => Some(Companion::Code),
            Some("toml" | "cfg" | "ini" | "conf" | "yml" | "yaml") => Some(Companion::Settings),
            Some("rst" | "txt" | "md" | "doctest") => Some(Companion::Documentation),
            Some("html" | "htm" | "xml" | "jinja" | "jinja2" | "j2" | "mako" | "tmpl" | "tpl") => {
                Some(Companion::Template)
            }
            Some(_) => None,
        }
    }
}

/// Only letters that Unicode normalisation leaves alone, since Python takes `ﬁ` and `fi` for one name.
fn is_letter(c: char) -> bool {
    let is_stable = matches!(c, 'A'..='z' | 'À'..='ı' | 'Ĵ'..='ľ' | 'Ł'..='ň' | 'Ŋ'..='ž' | 'Ș'..='ț' | 'Ά'..='ώ')
        || matches!(c, 'Ѐ'..='ӿ' | 'ぁ'..='ゖ' | 'ァ'..='ヺ' | '一'..='鿿' | '가'..='힣');
    c == '_' || is_stable && c.is_alphabetic()
}

/// By PEP 263, from a comment in the first two lines.
fn declared_encoding(bytes: &[u8]) -> Option<String> {
    let lines = bytes.split(|byte| *byte == b'\n').take(2).map(String::from_utf8_lossy);
    lines.take_while(|line| line.trim().is_empty() || line.trim_start().starts_with('#')).find_map(|line| {
        let (_, rest) = line.split_once("coding:").or(line.split_once("coding="))?;
        let label = rest.trim_start().chars().take_while(|c| c.is_ascii_alphanumeric() || "-_.".contains(*c));
        Some(label.collect::<String>()).filter(|label| !label.is_empty())
    })
}
