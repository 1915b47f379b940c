//! The report as one page, which has no script and loads nothing.

use minijinja::{Environment, Value};

use super::Report;
use crate::screens::inert;

/// By this an earlier report is known.
pub const GENERATOR: &str = r#"<meta name="generator" content="refactor report">"#;

pub fn html(report: &Report) -> String {
    let mut templates = Environment::new();
    // Markup is escaped for the template's name. This spells out what a browser would hide or reorder.
    templates.set_formatter(|out, state, value| match value.as_str().filter(|_| !value.is_safe()) {
        Some(text) => {
            let lines: Vec<String> = text.lines().map(inert).collect();
            minijinja::escape_formatter(out, state, &Value::from(lines.join("\n")))
        }
        None => minijinja::escape_formatter(out, state, value),
    });
    templates.add_global("generator", Value::from_safe_string(GENERATOR.into()));
    templates.add_global("style", Value::from_safe_string(include_str!("page.css").into()));
    let page = templates.render_named_str("page.html", include_str!("page.html"), minijinja::value::Serde(report));
    page.expect("the template fits the report")
}
