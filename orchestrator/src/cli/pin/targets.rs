//! Which files a run of `pin` takes.

use std::str::FromStr;

use refactor_engine::Project;
use refactor_languages::language_of;
use refactor_schemas::code::Target;
use refactor_schemas::{Digest, Exit, Failure};

use crate::cli::{Context, start};

/// A folder stands for its files that define something. One that does not parse stays in, to be reported in its turn.
pub fn named(context: &Context, project: &Project, words: &[String]) -> Result<Vec<Target>, Failure> {
    let mut all = Vec::new();
    for word in words {
        let named = start::target(context, word)?;
        let targets = if named.symbol.is_none() && context.store.root.join(&named.path).is_dir() {
            let is_empty = |path| project.file(path).is_ok_and(|file| file.definitions().all(|node| node.is_in_main()));
            let paths = project.sources_under(&named.path)?.into_iter().filter(|path| !is_empty(path));
            paths.map(|path| Target { path: path.into(), symbol: None }).collect()
        } else {
            project.files_of(&named)?;
            start::refuse_test(&named.path)?;
            vec![named]
        };
        for target in targets {
            if !all.contains(&target) {
                all.push(target);
            }
        }
    }
    if all.is_empty() {
        let next = "Name a file that has some, or pin the whole program with --command.";
        return Err(Failure::new(Exit::Unproven, "The targets hold no function or class.", next));
    }
    Ok(all)
}

#[derive(Clone, Copy)]
pub struct Shard {
    number: u32,
    of: u32,
}

impl Shard {
    /// Goes by the name of the test file alone. So a new file moves no other, and files that want the same name are
    /// in one shard, where they are numbered.
    pub fn has(self, Target { path, symbol }: &Target) -> bool {
        let name = language_of(path).map(|language| language.probing().test_file_name(path, symbol.as_deref(), 1));
        let hash = u32::from_str_radix(&Digest::of(name.unwrap_or_default()).as_str()[..8], 16);
        hash.unwrap_or_default() % self.of == self.number - 1
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let shard = |(number, of): (&str, &str)| Some(Self { number: number.parse().ok()?, of: of.parse().ok()? });
        let shard = text.split_once('/').and_then(shard).filter(|shard| (1..=shard.of).contains(&shard.number));
        shard.ok_or("it must be like 2/4, with K from 1 to N")
    }
}
