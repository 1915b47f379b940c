//! What well-known programs do with their words.

use super::Act;
use super::shell::{Shell, UNKNOWN};

/// Programs that run the rest of their words, with those of their options that take a value.
const WRAPPERS: &[(&str, &str)] = &[
    ("env", "-u -C"),
    ("sudo", "-u -g"),
    ("command", ""),
    ("builtin", ""),
    ("exec", "-a"),
    ("nohup", ""),
    ("time", ""),
    ("nice", "-n"),
    ("stdbuf", "-i -o -e"),
    ("timeout", "-s -k"),
    ("npx", ""),
    ("uvx", "--from --with"),
];
/// Those that do so after the word `run`.
const RUNNERS: &[&str] = &["uv", "poetry", "pipenv", "pdm", "hatch", "coverage"];
const TEST_PROGRAMS: &[&str] =
    &["pytest", "py.test", "unittest", "tox", "nox", "nosetests", "jest", "vitest", "mocha", "prove"];
/// Those that test after the word `test`.
const BUILD_PROGRAMS: &[&str] =
    &["npm", "yarn", "pnpm", "cargo", "dotnet", "go", "make", "mvn", "gradle", "node", "manage.py"];
const CONSENTING_COMMANDS: &[&str] = &["approve", "run", "apply", "pin", "check", "undo", "abort", "gate"];
const WIDENING_FLAGS: &[&str] = &["--allow-network", "--unconfined", "--reconfigure", "--stale", "--new"];
/// Settings that say what may run, who approves, or where code is sent.
const WIDENING_SETTINGS: &[&str] =
    &["run=sandbox", "approval=verified", "advisor", "advice.url", "test_command", "interpreter"];

/// A program's words, with its options set apart.
pub struct Words<'w> {
    pub operands: Vec<&'w str>,
    /// Each with its value, or an empty one.
    options: Vec<(String, &'w str)>,
    /// How many operands come before `--`.
    pub before_dashes: Option<usize>,
}

impl<'w> Words<'w> {
    /// `valued` has the options that take a value, apart by spaces.
    pub fn of(words: &[&'w str], valued: &str) -> Self {
        let mut this = Self { operands: Vec::new(), options: Vec::new(), before_dashes: None };
        let (mut rest, takes_value) = (words.iter().copied(), |name: &str| valued.split(' ').any(|it| it == name));
        while let Some(word) = rest.next() {
            if this.before_dashes.is_some() || !word.starts_with('-') || word == "-" {
                this.operands.push(word);
            } else if word == "--" {
                this.before_dashes = Some(this.operands.len());
            } else if word.starts_with("--") {
                let (name, value) = word.split_once('=').map_or((word, None), |(name, value)| (name, Some(value)));
                let value = value.or_else(|| takes_value(name).then(|| rest.next())?);
                this.options.push((name.into(), value.unwrap_or_default()));
            } else {
                for (at, letter) in word.char_indices().skip(1) {
                    let (name, tail) = (format!("-{letter}"), &word[at + letter.len_utf8()..]);
                    if takes_value(&name) {
                        this.options.push((name, if tail.is_empty() { rest.next().unwrap_or_default() } else { tail }));
                        break;
                    }
                    this.options.push((name, ""));
                }
            }
        }
        this
    }

    /// That of the first option which is one of `names`, apart by spaces.
    pub fn value(&self, names: &str) -> Option<&'w str> {
        self.options.iter().find(|(name, _)| names.split(' ').any(|it| it == name)).map(|(_, value)| *value)
    }

    pub fn has(&self, names: &str) -> bool {
        self.value(names).is_some()
    }
}

/// The words from the first operand on.
pub fn from_first_operand<'a, 'w>(words: &'a [&'w str], valued: &str) -> &'a [&'w str] {
    let has_operand = |end: &usize| !Words::of(&words[..=*end], valued).operands.is_empty();
    &words[(0..words.len()).find(has_operand).unwrap_or(words.len())..]
}

impl Shell {
    /// `input` is its here-document.
    pub fn program(&mut self, words: &[&str], input: Option<&str>, acts: &mut Vec<Act>) {
        let Some((path, rest)) = words.split_first() else { return };
        let (name, plain) = (path.rsplit('/').next().unwrap_or(path), Words::of(rest, ""));
        if let Some((_, valued)) = WRAPPERS.iter().find(|(wrapper, _)| *wrapper == name) {
            let inner = from_first_operand(rest, valued);
            let own = Words::of(&rest[..rest.len() - inner.len()], valued);
            let skipped = usize::from(name == "timeout") + inner.iter().take_while(|it| it.contains('=')).count();
            let mut shell = self.clone();
            own.value("-C").into_iter().for_each(|folder| shell.folder = self.path(folder));
            if name != "command" || !own.has("-v -V") {
                shell.program(inner.get(skipped..).unwrap_or_default(), input, acts);
            }
            return;
        }
        match (name, plain.operands.first().copied()) {
            ("cd" | "pushd", target) => {
                let target = target.map(str::to_owned).or(self.variable("HOME")).filter(|it| !it.contains(UNKNOWN));
                let next = if target.as_deref() == Some("-") {
                    self.earlier_folders.pop().flatten()
                } else {
                    target.and_then(|it| self.path(&it))
                };
                self.earlier_folders.push(std::mem::replace(&mut self.folder, next));
            }
            ("popd", _) => self.folder = self.earlier_folders.pop().flatten(),
            ("export" | "local" | "declare" | "readonly", _) => rest.iter().for_each(|assignment| self.set(assignment)),
            ("eval", _) => self.run(&rest.join(" "), acts),
            ("sh" | "bash" | "zsh" | "dash", _) => {
                let words = Words::of(rest, "-o");
                let script = if words.has("-c") {
                    words.operands.first().copied()
                } else {
                    input.filter(|_| words.operands.is_empty())
                };
                script.filter(|_| !words.has("-n")).into_iter().for_each(|script| self.clone().run(script, acts));
            }
            ("find", _) => self.find(rest, acts),
            ("mkdir", _) => {
                let folders = Words::of(rest, "-m").operands.into_iter().filter_map(|word| self.path(word));
                acts.extend(folders.filter(|folder| !folder.exists()).map(Act::Write));
            }
            ("git", _) => self.clone().git(rest, acts),
            ("refactor", _) => acts.extend(self.consent(rest)),
            (_, Some("run")) if RUNNERS.contains(&name) => {
                let inner = from_first_operand(&from_first_operand(rest, "")[1..], "--with --source");
                self.clone().program(inner, input, acts);
            }
            _ if name.starts_with("python") => {
                // A module or a script is known by its name, as a program is.
                self.clone().program(from_first_operand(rest, "-c -W -X"), None, acts);
            }
            _ if runs_tests(name, &plain) => {
                let named =
                    plain.operands.iter().filter_map(|it| self.path(it.split("::").next()?)).filter(|it| it.exists());
                let places: Vec<_> = named.collect();
                acts.extend(
                    if places.is_empty() { self.folder.iter().cloned().collect() } else { places }
                        .into_iter()
                        .map(Act::Test),
                );
            }
            _ => acts.extend(written(name, rest).into_iter().filter_map(|word| self.path(word)).map(Act::Write)),
        }
    }

    /// What it finds is taken to be directly in each folder where it starts, with the name that it looks for.
    fn find(&self, rest: &[&str], acts: &mut Vec<Act>) {
        let starts: Vec<&str> = rest.iter().copied().take_while(|word| !word.starts_with(['-', '(', '!'])).collect();
        let name = rest.windows(2).find(|pair| pair[0] == "-name").map_or("", |pair| pair[1]);
        let action = rest.iter().position(|word| *word == "-exec").map_or(&[][..], |at| &rest[at + 1..]);
        let action = if rest.contains(&"-delete") { &["rm", "{}"] } else { action };
        for start in if starts.is_empty() { vec!["."] } else { starts } {
            let found = format!("{start}/{name}");
            let words = action.iter().take_while(|word| !["+", ";"].contains(word));
            let words: Vec<&str> = words.map(|word| if *word == "{}" { found.as_str() } else { word }).collect();
            self.clone().program(&words, None, acts);
        }
    }

    fn consent(&self, rest: &[&str]) -> Option<Act> {
        let words = Words::of(rest, "-C --note --file");
        let folder = words.value("-C").map_or(self.folder.clone(), |folder| self.path(folder))?;
        let command = *words.operands.iter().find(|word| **word != "harness")?;
        let widens = |word: &&&str| {
            let setting = word.trim_start_matches("--set=").replace(' ', "");
            WIDENING_FLAGS.contains(word)
                || WIDENING_SETTINGS.iter().any(|start| setting.starts_with(start) && setting.contains('='))
        };
        // The answers to the first questions are settings too.
        let has_settings = |file| {
            self.path(file)
                .and_then(|it| std::fs::read_to_string(it).ok())
                .is_some_and(|it| it.contains("\"run\"") || it.contains("\"approval\""))
        };
        let widening = rest.iter().find(widens).copied().or(words.value("--file").filter(|it| has_settings(it)));
        let lasts = command == "trust" || command == "start" && widening.is_some_and(|it| it != "--new");
        let is_harmless = words.has("--help -h --dry-run --status");
        let words = format!("refactor {command} {}", widening.unwrap_or_default()).trim_end().to_owned();
        (!is_harmless && (lasts || widening.is_some() || CONSENTING_COMMANDS.contains(&command)))
            .then_some(Act::Consent { folder, words, lasts })
    }
}

fn runs_tests(name: &str, words: &Words) -> bool {
    let asks_to = words.operands.iter().take(2).any(|word| *word == "test") || words.has("--test");
    let is_test_file = name.starts_with("test_") && name.ends_with(".py");
    (is_test_file || TEST_PROGRAMS.contains(&name) || BUILD_PROGRAMS.contains(&name) && asks_to)
        && !words.has("--help -h --version")
}

/// The words that name what a program writes to.
fn written<'w>(name: &str, rest: &[&'w str]) -> Vec<&'w str> {
    let after_first = |words: Words<'w>, has_it: bool| words.operands.into_iter().skip(usize::from(!has_it)).collect();
    match name {
        "rm" | "rmdir" | "unlink" | "tee" | "shred" => Words::of(rest, "").operands,
        "touch" | "truncate" => Words::of(rest, "-d -r -t -s").operands,
        "chmod" | "chown" | "chgrp" => {
            let words = Words::of(rest, "");
            let has_mode = words.has("-x -w -r --reference");
            after_first(words, has_mode)
        }
        "mv" | "cp" | "ln" | "install" | "rsync" => {
            let words =
                Words::of(rest, if name == "rsync" { "-e --exclude --include" } else { "-t --target-directory -m -S" });
            let folder = words.value("--target-directory").or(words.value("-t").filter(|it| !it.is_empty()));
            let (last, sources) =
                words.operands.split_last().map_or((None, &[][..]), |(last, sources)| (Some(*last), sources));
            let target = folder
                .or(if sources.is_empty() { Some(".") } else { last })
                .filter(|it| name != "rsync" || !it.contains(':') && !words.has("-n --dry-run"));
            let moved = if name == "mv" { &words.operands[..] } else { &[] };
            target.into_iter().chain(moved.iter().copied()).collect()
        }
        "sed" | "perl" => {
            // The ending for a backup may follow `-i` directly, and is no list of further options.
            let plain: Vec<&str> = rest
                .iter()
                .map(|word| if word.starts_with("-i") { "-i" } else { word })
                .filter(|it| !it.is_empty())
                .collect();
            let words = Words::of(&plain, if name == "sed" { "-e -f --expression --file" } else { "-e -E -M -I" });
            let has_script = words.has("-e -f --expression --file") || name == "perl" && words.has("-E");
            if words.has("-i --in-place") { after_first(words, has_script) } else { Vec::new() }
        }
        "dd" => rest.iter().filter_map(|word| word.strip_prefix("of=")).collect(),
        "patch" => {
            let words = Words::of(rest, "-d -i -o -p");
            let target = words.value("-o").or(words.operands.first().copied()).or(words.value("-d")).unwrap_or(".");
            Vec::from_iter((!words.has("--dry-run")).then_some(target))
        }
        "black" | "isort" | "ruff" | "prettier" | "eslint" => {
            let mut words = Words::of(rest, "-l --line-length --config --profile --select --ignore --exclude");
            let formats = name == "ruff" && !words.operands.is_empty() && words.operands.remove(0) == "format";
            let rewrites = formats || ["black", "isort"].contains(&name) || words.has("--fix --write");
            match rewrites && !words.has("--check --check-only --diff --version --help -h -c") {
                true if words.operands.is_empty() => vec!["."],
                true => words.operands.into_iter().filter(|word| *word != "-").collect(),
                false => Vec::new(),
            }
        }
        "sort" | "curl" => Vec::from_iter(Words::of(rest, "-o --output").value("-o --output").filter(|it| *it != "-")),
        _ => Vec::new(),
    }
}
