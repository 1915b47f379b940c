//! What git's commands do to files and branches.

use std::path::PathBuf;

use super::Act;
use super::programs::{Words, from_first_operand};
use super::shell::{Shell, UNKNOWN};

const OWN_VALUED: &str = "-C -c --git-dir --work-tree --namespace";

impl Shell {
    pub fn git(&mut self, words: &[&str], acts: &mut Vec<Act>) {
        let inner = from_first_operand(words, OWN_VALUED);
        let own = &words[..words.len() - inner.len()];
        for pair in own.windows(2).filter(|pair| pair[0] == "-C") {
            self.folder = self.path(pair[1]).filter(|_| !pair[1].contains(UNKNOWN));
        }
        if let Some(elsewhere) = Words::of(own, OWN_VALUED).value("--work-tree --git-dir") {
            self.folder = self.path(elsewhere);
        }
        if let (Some(here), Some((command, rest))) = (self.folder.clone(), inner.split_first()) {
            acts.extend(self.git_command(here, command, rest));
        }
    }

    fn git_command(&self, here: PathBuf, command: &str, rest: &[&str]) -> Vec<Act> {
        let words = Words::of(
            rest,
            match command {
                "commit" | "merge" | "stash" => "-m -F --message",
                "checkout" | "worktree" => "-b -B --orphan",
                "switch" => "-c -C --create --orphan",
                "restore" => "-s --source",
                "push" => "-o --push-option --repo",
                _ => "",
            },
        );
        let (first, writes) = (words.operands.first().copied(), |paths: &[&str]| -> Vec<Act> {
            paths.iter().filter_map(|path| self.path(path)).map(Act::Write).collect()
        });
        let update = |branch: &str| Act::Update(here.clone(), Some(branch.trim_start_matches("refs/heads/").into()));
        match command {
            _ if words.has("--dry-run --help --abort") => Vec::new(),
            "merge" | "rebase"
                if let [only] = words.operands[..]
                    && let Some(name) = only.strip_prefix("origin/") =>
            {
                vec![Act::Pull(here, Some(name.into()))]
            }
            "commit" | "cherry-pick" | "revert" | "am" | "merge" => vec![Act::Commit(here)],
            "rebase" => vec![
                words
                    .operands
                    .get(1)
                    .filter(|_| !words.has("--onto"))
                    .map_or(Act::Commit(here.clone()), |it| update(it)),
            ],
            "pull" => vec![Act::Pull(here, words.operands.get(1).map(|it| it.to_string()))],
            "reset" => {
                let moves =
                    words.before_dashes.is_none() && first.is_some_and(|it| it != "HEAD" && !here.join(it).exists());
                Vec::from_iter((moves || words.has("--hard --merge --keep")).then_some(Act::Commit(here)))
            }
            "apply" if words.has("--check --stat --numstat") => Vec::new(),
            "clean" if words.has("-n") => Vec::new(),
            "stash" if matches!(first, Some("list" | "show" | "drop")) => Vec::new(),
            "apply" | "clean" | "stash" => vec![Act::Write(here)],
            "restore" if words.has("--staged -S") && !words.has("--worktree -W") => Vec::new(),
            "rm" | "mv" | "restore" => writes(&words.operands),
            "checkout" | "switch" => {
                let is_path = |word: &&str| command == "checkout" && here.join(word).exists();
                let paths = words.before_dashes.or(words.operands.iter().position(is_path));
                let paths = paths.or((words.operands.len() > 1).then_some(1));
                match (words.value("-b -B -c -C --create --orphan"), paths) {
                    (Some(new), _) => {
                        let reset = words.has("-B -C").then(|| update(new));
                        reset.into_iter().chain([Act::Switch(here.clone(), Some(new.into()))]).collect()
                    }
                    (None, Some(start)) if start < words.operands.len() => writes(&words.operands[start..]),
                    _ => Vec::from_iter(
                        first.map(|it| Act::Switch(here, (!words.has("--detach -d")).then(|| it.into()))),
                    ),
                }
            }
            "worktree" => match words.operands[..] {
                ["add", folder, ref start @ ..] => {
                    let branch = words.value("-b -B").or(start.first().copied()).filter(|_| !words.has("--detach -d"));
                    Vec::from_iter(self.path(folder).map(|folder| Act::Add(folder, branch.map(String::from))))
                }
                _ => Vec::new(),
            },
            "branch" if words.has("-m -M --move") && words.operands.len() == 1 => {
                vec![Act::Update(here.clone(), None), update(words.operands[0])]
            }
            "branch" if words.has("-d -D --delete -m -M --move") => {
                words.operands.iter().map(|it| update(it)).collect()
            }
            "branch" if words.has("-f --force") => Vec::from_iter(first.map(update)),
            "update-ref" => Vec::from_iter(first.map(update)),
            // From the repository itself, a fetch is a merge by another name.
            "fetch" if first == Some(".") => {
                words.operands.iter().filter_map(|it| it.split_once(':')).map(|it| update(it.1)).collect()
            }
            "push" if words.has("-n") => Vec::new(),
            "push" if words.has("--all --mirror --branches") => vec![Act::UpdateAll(here)],
            "push" if words.operands.len() < 2 => {
                Vec::from_iter((!words.has("--tags")).then_some(Act::Update(here, None)))
            }
            "push" => {
                let target = |spec: &&str| match spec.rsplit(':').next().unwrap_or(spec).trim_start_matches('+') {
                    "HEAD" | "@" => Act::Update(here.clone(), None),
                    branch => update(branch),
                };
                words.operands[1..].iter().map(target).collect()
            }
            _ => Vec::new(),
        }
    }
}
