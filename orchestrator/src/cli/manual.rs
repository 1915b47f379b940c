//! Shell completions and manual pages, made from the commands' own help.

use std::fs;
use std::path::PathBuf;

use clap::CommandFactory;
use refactor_schemas::Failure;
use serde_json::json;

use super::args::Cli;
use super::{Context, Output};
use crate::screens::Page;

pub fn completions(shell: clap_complete::Shell) -> Output {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "refactor", &mut script);
    as_it_is(&script)
}

pub fn man(context: &Context, out: Option<PathBuf>) -> Result<Output, Failure> {
    let Some(out) = out else {
        let mut page = Vec::new();
        clap_mangen::Man::new(Cli::command()).render(&mut page).expect("memory takes any write");
        return Ok(as_it_is(&page));
    };
    let folder = context.folder.join(&out);
    let written = fs::create_dir_all(&folder).and_then(|()| clap_mangen::generate_to(Cli::command(), &folder));
    written.map_err(|error| Failure::io("write to", &out, &error))?;
    let page = Page::of(&format!("Wrote the manual pages to {}.", out.display()));
    Ok(Output::done(json!({"folder": folder.to_string_lossy()}), page))
}

fn as_it_is(bytes: &[u8]) -> Output {
    let text = String::from_utf8_lossy(bytes);
    Output::done(json!({"text": text}), Page::verbatim(&text))
}
