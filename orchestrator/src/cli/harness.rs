//! `refactor harness`, and what the harness asks of the rest of the program.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs, panic};

use clap::builder::PossibleValuesParser;
use clap::{Args, Subcommand};
use refactor_engine::Project;
use refactor_harness::install::{Mode, Place};
use refactor_harness::{Host, doctor, gate, guard, hook, install, retro, worktree};
use refactor_lab::Permits;
use refactor_languages::{LANGUAGES, Language, language_of};
use refactor_schemas::jobs::TestRun;
use refactor_schemas::settings::{Given, Settings};
use refactor_schemas::{Exit, Failure};
use refactor_sessions::{Store, read};

use super::{Context, Output, trust};
use crate::config::{self, PROJECT_FILE};
use crate::screens::Page;
use crate::{edges, survey};

#[derive(Subcommand)]
pub enum Harness {
    /// Add instructions, skills, agents and hooks for Claude Code
    Install(Install),
    /// Check the toolchains, the sandbox, the hooks and the permissions
    Doctor,
    /// Run the project's checks, and keep the evidence
    Gate {
        /// Run only this check. Such a run is never a pass
        #[arg(long, value_name = "CHECK", value_parser = PossibleValuesParser::new(gate::CHECKS))]
        only: Vec<String>,
        /// Run nothing, and say whether the last run still holds
        #[arg(long, conflicts_with = "only")]
        status: bool,
    },
    /// Answer one event of Claude Code, from standard input
    Hook,
    /// Count what happened in an agent's transcripts, and replay each block
    Retro {
        /// Files or folders. By default the project's own transcripts
        #[arg(value_name = "TRANSCRIPT")]
        places: Vec<PathBuf>,
        /// Save the blocks as guard cases, in a new file
        #[arg(long, value_name = "FILE")]
        export: Option<PathBuf>,
    },
    /// Make or remove the working trees of a task
    #[command(subcommand)]
    Worktree(Worktree),
    /// Answer git's hook of that name
    #[command(hide = true)]
    PrePush,
}

#[derive(Args)]
pub struct Install {
    /// Change nothing, and say how much is there
    #[arg(long)]
    check: bool,
    /// Take out what it added
    #[arg(long, conflicts_with = "check")]
    uninstall: bool,
    /// Leave the allow rules out
    #[arg(long)]
    no_permissions: bool,
    /// For all of your projects, in ~/.claude
    #[arg(long)]
    user: bool,
}

#[derive(Subcommand)]
pub enum Worktree {
    /// Give the task a branch and a working tree in each repository, or in those named
    New { name: String, repositories: Vec<String> },
    /// Remove them, unless any has work that is not committed
    Rm { name: String },
}

/// It exits with 0 whatever happens, since Claude Code takes 2 for a block.
pub fn answer_hook() -> ExitCode {
    let (event, project) = (io::read_to_string(io::stdin()).unwrap_or_default(), env::var_os("CLAUDE_PROJECT_DIR"));
    let answer =
        panic::catch_unwind(|| hook::answer(&Services(Permits::default()), &event, project.map(PathBuf::from)));
    if let Ok(Some(answer)) = answer {
        writeln!(io::stdout(), "{answer}").ok();
    }
    ExitCode::SUCCESS
}

pub fn perform(context: &Context, command: Harness) -> Result<Output, Failure> {
    let (host, root, home) = (&Services(context.permits), &context.store.root, env::home_dir());
    // Elsewhere a mistake in the settings gives the defaults, since a hook has nobody to tell.
    if !matches!(command, Harness::PrePush) {
        given(root)?;
    }
    let report = match command {
        Harness::Install(Install { check, uninstall, no_permissions, user }) => {
            let homeless = || Failure::new(Exit::Unavailable, "There is no home folder.", "Set HOME.");
            let folder = if user { home.ok_or_else(homeless)? } else { root.clone() };
            let mode = [(check, Mode::Check), (uninstall, Mode::Uninstall)].into_iter().find(|it| it.0).map(|it| it.1);
            install::run(
                host,
                &Place { folder, is_user: user, has_permissions: !no_permissions },
                mode.unwrap_or(Mode::Install),
            )
        }
        Harness::Doctor => doctor::run(host, root, home),
        Harness::Gate { status: true, .. } => gate::status(root),
        Harness::Gate { only, .. } => gate::run(host, root, &only),
        Harness::Retro { places, export } => {
            let places: Vec<PathBuf> = places.iter().map(|place| context.folder.join(place)).collect();
            retro::run(host, root, home, &places, export.map(|file| context.folder.join(file)).as_deref())
        }
        Harness::Worktree(Worktree::New { name, repositories }) => worktree::new(host, root, &name, &repositories),
        Harness::Worktree(Worktree::Rm { name }) => worktree::remove(root, &name),
        Harness::Hook | Harness::PrePush => return pre_push(root),
    }?;
    let mut output = Output::done(report.json, Page::of(&report.lines.join("\n")));
    output.exit = report.exit;
    Ok(output)
}

fn pre_push(root: &Path) -> Result<Output, Failure> {
    let Some(branch) = guard::protected_in_push(root, &io::read_to_string(io::stdin()).unwrap_or_default()) else {
        return Ok(Output::done(serde_json::json!({}), Page::default()));
    };
    Err(Failure::new(
        Exit::Refused,
        format!("`{branch}` is a protected branch."),
        "Push a branch of the task's own, and have it merged.",
    ))
}

fn given(root: &Path) -> Result<Given, Failure> {
    config::vocabulary().read_file(PROJECT_FILE, &read(&root.join(PROJECT_FILE))?.unwrap_or_default())
}

fn settings(root: &Path) -> Result<Settings, Failure> {
    config::complete(&given(root)?)
}

fn languages(root: &Path) -> Vec<&'static dyn Language> {
    let project = Project::open(root);
    let sources = project.sources_under("").unwrap_or_default();
    let is_used = |language: &&dyn Language| {
        sources.iter().any(|path| language_of(path).is_some_and(|it| it.name() == language.name()))
    };
    LANGUAGES.iter().copied().filter(is_used).collect()
}

struct Services(Permits);

impl Host for Services {
    fn has_open_session(&self, root: &Path) -> bool {
        survey::looks_open(&Store { root: root.into() })
    }

    fn standing(&self, root: &Path) -> Result<Vec<String>, Failure> {
        survey::in_brief(&Store { root: root.into() }, chrono::Utc::now())
    }

    fn is_trusted(&self, root: &Path) -> bool {
        trust::is_trusted(root).unwrap_or(false)
    }

    fn syntax_error(&self, file: &Path) -> Option<String> {
        refactor_schemas::settings::project_root(file).into_iter().for_each(crate::config::adopt_project_encoding);
        refactor_engine::syntax_error(&file.to_string_lossy(), fs::read(file).ok()?).map(|remark| remark.to_string())
    }

    fn test_command(&self, root: &Path) -> Result<String, Failure> {
        let settings = settings(root)?;
        if given(root)?.contains_key("test_command") {
            return Ok(settings.test_command);
        }
        let detected =
            languages(root).into_iter().map(|it| refactor_lab::detect(root, it, &settings.interpreter, self.0));
        let commands = detected.map(|it| Ok(it?.test_command)).collect::<Result<Vec<_>, Failure>>()?;
        Ok(commands.into_iter().filter(|command| !command.is_empty()).collect::<Vec<_>>().join(" && "))
    }

    fn toolchains(&self, root: &Path) -> Vec<(String, Result<PathBuf, Failure>)> {
        let program = |language| {
            let found = refactor_lab::detect(root, language, &settings(root)?.interpreter, self.0)?;
            let command = self.test_command(root)?;
            let Some(name) = found.missing.iter().find(|name| command.split_whitespace().any(|it| it == *name)) else {
                return Ok(found.interpreter);
            };
            let cause = format!("{} has no {name}, which the tests need.", found.interpreter.display());
            Err(Failure::new(Exit::Unavailable, cause, "Install it, or set `interpreter`."))
        };
        languages(root).into_iter().map(|language| (language.name().to_owned(), program(language))).collect()
    }

    fn run(&self, root: &Path, line: &str) -> Result<TestRun, Failure> {
        edges::lab(root, &settings(root)?, self.0).run_check(line)
    }
}
