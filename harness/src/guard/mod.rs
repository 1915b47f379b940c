//! Decides on a tool call by what it would write to, and never by where it is made or by a word in its text.

mod git_commands;
mod programs;
mod shell;

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::{Host, git, settings_for};

/// Every reason that only holds in a session begins so.
pub const IN_SESSION: &str = "A refactor session is open";

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ruling {
    /// It is left to the usual permissions.
    Pass,
    Ask(String),
    Deny(String),
}

/// Something that a tool call would do. Paths are real ones.
#[derive(Debug, PartialEq)]
enum Act {
    Write(PathBuf),
    /// Adds to, or rewrites, the history of the branch that is checked out there.
    Commit(PathBuf),
    /// Takes in a branch of the server's. Without a name, the one that the current branch follows.
    Pull(PathBuf, Option<String>),
    /// Pushes to, moves or deletes a branch of the repository there. Without a name, the one that is checked out.
    Update(PathBuf, Option<String>),
    /// Pushes every branch.
    UpdateAll(PathBuf),
    /// From now on, the working tree there has this branch, or none.
    Switch(PathBuf, Option<String>),
    /// Makes a working tree there.
    Add(PathBuf, Option<String>),
    Test(PathBuf),
    /// Gives consent for the project there, by these words. One that `lasts` holds for later sessions too.
    Consent {
        folder: PathBuf,
        words: String,
        lasts: bool,
    },
}

pub struct Guard<'h> {
    host: &'h dyn Host,
    /// Working trees whose branch is not, or will not be, what the disk says.
    pub(crate) branches: Vec<(PathBuf, Option<String>)>,
    /// A project in which a session counts as open, whatever the disk says.
    pub(crate) assumed_open: Option<PathBuf>,
}

impl<'h> Guard<'h> {
    pub fn new(host: &'h dyn Host) -> Self {
        Self { host, branches: Vec::new(), assumed_open: None }
    }

    /// What it cannot read, it lets pass.
    pub fn rule(mut self, folder: &Path, tool: &str, input: &Value) -> Ruling {
        let text = |key: &str| input[key].as_str();
        let acts = match tool {
            "Bash" | "Monitor" => text("command").map(|line| shell::acts(line, git::real(folder))).unwrap_or_default(),
            "Write" | "Edit" | "MultiEdit" | "NotebookEdit" => Vec::from_iter(
                text("file_path").or(text("notebook_path")).map(|it| Act::Write(git::real(&folder.join(it)))),
            ),
            _ => Vec::new(),
        };
        let rulings: Vec<Ruling> = acts.into_iter().filter_map(|act| self.weigh(act)).collect();
        let denial = rulings.iter().find(|it| matches!(it, Ruling::Deny(_)));
        denial.or(rulings.first()).cloned().unwrap_or(Ruling::Pass)
    }

    fn weigh(&mut self, act: Act) -> Option<Ruling> {
        let elsewhere = "Work on a branch of its own: `refactor harness worktree new NAME` makes one.";
        let denial = match act {
            Act::Write(path) => self.against_writing(&path, elsewhere),
            Act::Commit(folder) => match self.protected(&folder, None) {
                Some(branch) => Some(format!("This would commit on the protected branch {branch}. {elsewhere}")),
                None => self.session_at(&folder).map(|_| format!("{IN_SESSION}. The person commits, once it is over.")),
            },
            Act::Pull(folder, name) => {
                // To catch up with the server adds nothing of the agent's.
                let catches_up = name.is_none() || name == self.checkout(&folder)?.1;
                return self.weigh(if catches_up { self.session_at(&folder).map(Act::Write)? } else { Act::Commit(folder) });
            }
            Act::Update(folder, name) => {
                let branch = self.protected(&folder, name)?;
                Some(format!("This would change the protected branch {branch}. Only a person merges or pushes to it."))
            }
            Act::UpdateAll(folder) => {
                let first = settings_for(&folder).1.protect.into_iter().next()?;
                Some(format!("This would push every branch, and `{first}` is protected. Name the one to push."))
            }
            Act::Switch(folder, branch) => {
                self.branches.push((self.checkout(&folder)?.0, branch));
                None
            }
            Act::Add(folder, branch) => {
                self.branches.push((folder, branch));
                None
            }
            Act::Test(path) => self.session_at(&path).map(|_| {
                format!("{IN_SESSION}, and it runs the tests itself, as the person allows. `refactor status` has the next move.")
            }),
            Act::Consent { folder, words, lasts } => {
                let is_due = lasts || self.session_at(&folder).is_some();
                return is_due.then(|| Ruling::Ask(format!("`{words}` gives consent, which is the person's to give.")));
            }
        };
        denial.map(Ruling::Deny)
    }

    fn against_writing(&self, path: &Path, elsewhere: &str) -> Option<String> {
        let is_ignored = |top: &Path| git::is_ignored(top, path);
        if let Some(root) = self.session_at(path) {
            let is_draft =
                path.starts_with(root.join(".refactor")) && path.components().any(|it| it.as_os_str() == "drafts");
            if !is_draft && (path.starts_with(root.join(".refactor")) || !is_ignored(&root)) {
                let next = "`refactor status` has the next move; a patch goes in by `refactor answer`.";
                return Some(format!(
                    "{IN_SESSION}, and only it writes to {}, after an approval. {next}",
                    path.display()
                ));
            }
        }
        let branch =
            self.protected(path, None).filter(|_| self.checkout(path).is_some_and(|(top, _)| !is_ignored(&top)))?;
        Some(format!("This would write to {} on the protected branch {branch}. {elsewhere}", path.display()))
    }

    /// The top of the working tree that the path is in, and its branch.
    fn checkout(&self, path: &Path) -> Option<(PathBuf, Option<String>)> {
        let told = |folder: &Path| self.branches.iter().rfind(|(top, _)| top == folder).cloned();
        let on_disk = |folder: &Path| folder.join(".git").exists().then(|| (folder.into(), git::branch_of(folder)));
        path.ancestors().find_map(|folder| told(folder).or_else(|| on_disk(folder)))
    }

    /// That branch, or else the current one, in words, if the repository there protects it.
    fn protected(&self, path: &Path, branch: Option<String>) -> Option<String> {
        let (top, current) = self.checkout(path)?;
        let branch = branch.or(current).filter(|branch| is_protected(&top, branch))?;
        Some(format!("`{branch}` of {}", top.display()))
    }

    fn session_at(&self, path: &Path) -> Option<PathBuf> {
        let assumed = self.assumed_open.as_deref().filter(|root| path.starts_with(root));
        let is_root = |folder: &&Path| folder.join(".refactor").is_dir() || folder.join(".git").exists();
        let nearest = || path.ancestors().find(is_root).filter(|root| self.host.has_open_session(root));
        assumed.or_else(nearest).map(Path::to_owned)
    }
}

/// A last `*` in the setting matches any ending.
pub(crate) fn is_protected(top: &Path, branch: &str) -> bool {
    let matches = |entry: &String| entry.strip_suffix('*').map_or(entry == branch, |start| branch.starts_with(start));
    settings_for(top).1.protect.iter().any(matches)
}

/// For git's `pre-push` hook: the protected branch that these lines of its input would change.
pub fn protected_in_push(folder: &Path, input: &str) -> Option<String> {
    let mut branches = input.lines().filter_map(|line| line.split(' ').nth(2)?.strip_prefix("refs/heads/"));
    branches.find(|branch| is_protected(folder, branch)).map(str::to_owned)
}
