//! `refactor start --demo`: a real session on a copy of a bundled program.

use std::fs;

use refactor_examples::DEMOS;
use refactor_schemas::Failure;

use super::args::Start;
use super::{Context, Output, overrides, start};
use crate::config::PROJECT_FILE;
use crate::screens::Page;

const FOLDER: &str = "refactor-demo";

pub fn start(context: &Context, args: Start) -> Result<Output, Failure> {
    overrides(context, &args.set)?;
    let demo = DEMOS.iter().find(|demo| args.demo.as_deref() == Some(demo.name)).unwrap_or(&DEMOS[0]);
    let mut names = [FOLDER.into()].into_iter().chain((2..).map(|number| format!("{FOLDER}-{number}")));
    let folder = context.folder.join(names.find(|name| !context.folder.join(name).exists()).unwrap_or_default());
    let copy = || {
        fs::create_dir(&folder)?;
        fs::write(folder.join(PROJECT_FILE), "# This file marks the project's root. Settings go here.\n")?;
        demo.files.extract(&folder)
    };
    copy().map_err(|error| Failure::io("make", &folder, &error))?;
    let inside = context.inside(&folder)?;
    Page::of(&format!("The demo is in {}. Commands reach it as `{} ...`.", folder.display(), inside.program)).say();
    start::start(&inside, &Start { targets: vec![demo.target.into()], ..args })
}
