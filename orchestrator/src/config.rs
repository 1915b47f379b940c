//! A session's settings: the questions, the frozen file, and drift.

use std::path::{Path, PathBuf};

use refactor_languages::LANGUAGES;
use refactor_schemas::consulting::Advisor;
use refactor_schemas::needs::{Answers, Question, Questions};
use refactor_schemas::session::Opening;
pub use refactor_schemas::settings::PROJECT_FILE;
use refactor_schemas::settings::{Given, Settings, Vocabulary, typed};
use refactor_schemas::{Digest, Exit, Failure};
use refactor_sessions::{FORMAT, read};
use refactor_stages::steps::STEPS;
use serde::Deserialize;
use serde_json::Value;

use crate::ledger::Ledger;
use crate::{Session, diff};

pub const FROZEN_FILE: &str = "config.toml";

const PROMPTS: &[(&str, &str)] = &[
    ("goal", "What is the goal?"),
    ("run", "How may your code be run?"),
    ("approval", "Who approves?"),
    ("stages", "Which stages?"),
    ("granularity", "In which parts is the code pinned?"),
    ("steps", "Which refactoring steps?"),
    ("test_framework", "For which test framework?"),
    ("test_dir", "In which folder do tests go?"),
    ("test_command", "The command for the project's own tests, if it has any"),
];

pub fn vocabulary() -> Vocabulary {
    let frameworks = LANGUAGES.iter().flat_map(|language| language.toolchain().test_frameworks());
    Vocabulary {
        steps: STEPS.iter().map(|step| step.name().into()).collect(),
        frameworks: frameworks.map(|name| (*name).into()).collect(),
    }
}

/// The settings as far as the opening has them: given, else detected, else the defaults.
fn proposed(opening: &Opening) -> Given {
    let mut all = Settings { steps: vocabulary().knowing(opening.given.keys()).steps, ..Settings::default() }.given();
    all.extend(opening.offered.clone());
    all.extend(opening.given.clone());
    all
}

pub fn questions(opening: &Opening) -> Questions {
    let (vocabulary, proposed) = (
        Vocabulary { frameworks: opening.frameworks.clone(), ..vocabulary().knowing(opening.given.keys()) },
        proposed(opening),
    );
    let question = |(key, prompt): &(&str, &str)| Question {
        id: (*key).into(),
        prompt: (*prompt).into(),
        context: Vec::new(),
        choices: vocabulary.choices(key),
        several: proposed[*key].is_array(),
        default: (*key != "run").then(|| typed(&proposed[*key])),
        required: *key == "run",
    };
    Questions {
        title: "Settings for this session".into(),
        details: vec![format!("To answer in advance, use {PROJECT_FILE} or --set KEY=VALUE.")],
        list: PROMPTS.iter().filter(|(key, _)| !opening.given.contains_key(*key)).map(question).collect(),
    }
}

pub fn answered(opening: &Opening, answers: &Answers) -> Result<Settings, Failure> {
    let mut all = proposed(opening);
    for (key, text) in answers.values.iter().filter_map(|(key, text)| Some((key, text.as_ref()?))) {
        all.insert(key.clone(), vocabulary().knowing(opening.given.keys()).read_value(key, text)?);
    }
    complete(&all)
}

pub fn complete(all: &Given) -> Result<Settings, Failure> {
    Settings::with(all).map_err(|problem| {
        Failure::new(Exit::BadInput, format!("The settings do not fit: {problem}."), "Correct them and try again.")
    })
}

/// From now on, source files are read in the encoding that these settings give, if they give one.
pub fn adopt_encoding(given: &Given) {
    given.get("encoding").map(typed).iter().for_each(|label| refactor_languages::encoding::choose(label));
}

/// The same for the project's file. What is wrong with it is reported where its other settings are needed.
pub fn adopt_project_encoding(root: &Path) {
    let file = read(&root.join(PROJECT_FILE)).ok().flatten().unwrap_or_default();
    adopt_encoding(&vocabulary().read_file(PROJECT_FILE, &file).unwrap_or_default());
}

/// Stores the settings, and returns their digest.
pub fn freeze(session: &Session, settings: &Settings) -> Result<Digest, Failure> {
    let text = toml::to_string(settings).expect("settings are plain data");
    session.keep(format!("# Frozen settings, format {FORMAT}. An edit stops the session.\n{text}").as_bytes())
}

/// The settings as they were frozen, whatever has happened to the files since.
pub fn as_frozen(session: &Session) -> Result<Settings, Failure> {
    let ledger = Ledger(session.entries());
    let all = match ledger.frozen() {
        Some(frozen) => vocabulary().read_file(FROZEN_FILE, &session.kept(&frozen.config)?)?,
        None => ledger.opening().map(proposed).unwrap_or_default(),
    };
    adopt_encoding(&all);
    complete(&all)
}

/// A settings file that is not as it was frozen. A side without contents is a file that does not exist.
pub struct Drift {
    pub path: PathBuf,
    pub then: Option<Vec<u8>>,
    pub now: Option<Vec<u8>>,
}

pub fn drift(session: &Session) -> Result<Vec<Drift>, Failure> {
    let Some(frozen) = Ledger(session.entries()).frozen() else { return Ok(Vec::new()) };
    let mut found = Vec::new();
    for (path, digest) in [
        (session.store.root.join(PROJECT_FILE), frozen.project_file.as_ref()),
        (session.dir.join(FROZEN_FILE), Some(&frozen.config)),
    ] {
        let now = read(&path)?;
        if now.as_ref().map(Digest::of).as_ref() != digest {
            found.push(Drift { path, then: digest.map(|digest| session.kept(digest)).transpose()?, now });
        }
    }
    Ok(found)
}

pub fn refuse_drift(session: &Session) -> Result<(), Failure> {
    let shown: String = drift(session)?.iter().map(|file| file.show(&session.store.root)).collect();
    if shown.is_empty() {
        return Ok(());
    }
    Err(Failure::new(
        Exit::Integrity,
        format!("The configuration has changed since this session froze it.\n{}", shown.trim_end()),
        "`refactor resume --restore-config` puts it back. `refactor resume --reconfigure` adopts the change.",
    ))
}

impl Drift {
    fn show(&self, root: &Path) -> String {
        let name = self.path.strip_prefix(root).unwrap_or(&self.path).to_string_lossy();
        let text = |side: &Option<Vec<u8>>| side.as_deref().map(|bytes| String::from_utf8_lossy(bytes).into_owned());
        diff::unified(&name, text(&self.then).as_deref(), text(&self.now).as_deref())
    }

    /// The settings that the edit changed. One that it removed goes back to its default, where it has one.
    pub fn changes(&self, opening: &Opening) -> Result<Given, Failure> {
        let name = self.path.to_string_lossy();
        let given = |side: &Option<Vec<u8>>| vocabulary().read_file(&name, side.as_deref().unwrap_or_default());
        let (then, mut now) = (given(&self.then)?, given(&self.now)?);
        if self.now.is_some() || self.path.ends_with(PROJECT_FILE) {
            let defaults = proposed(&Opening { given: Given::new(), ..opening.clone() });
            let has_default = |key: &str, value: &Value| key != "run" && vocabulary().check_entry(key, value).is_ok();
            for (key, default) in
                defaults.into_iter().filter(|(key, value)| has_default(key, value) && then.contains_key(key))
            {
                now.entry(key).or_insert(default);
            }
        }
        now.retain(|key, value| then.get(key) != Some(value));
        Ok(now)
    }
}

/// Takes out what a file in the project may not switch on by itself, and says what that was.
pub fn withhold_untrusted(given: &mut Given, flags: &Given) -> Option<String> {
    let needs_consent = |key: &str, value: &Value| match key {
        "approval" => value == "verified",
        "advisor" => Advisor::deserialize(value).is_ok_and(Advisor::is_outside),
        "advice.url" => value != "",
        _ => false,
    };
    let withheld = given.extract_if(.., |key, value| needs_consent(key, value) && !flags.contains_key(key));
    let notice = |(key, value): (String, Value)| {
        let flag = format!("--set {key}={}", typed(&value));
        format!("A file cannot by itself switch on {key} = {value}. Use {flag}, or `refactor trust`.")
    };
    Some(withheld.map(notice).collect::<Vec<_>>().join("\n")).filter(|notices| !notices.is_empty())
}

/// Leaves the settings of a session from elsewhere no more than the project's file, untrusted, could give.
pub fn withhold_foreign(all: &mut Given, project_file: Option<&[u8]>) -> Result<(), Failure> {
    withhold_untrusted(all, &Given::new());
    all.remove("interpreter");
    all.extend(vocabulary().read_file(PROJECT_FILE, project_file.unwrap_or_default())?.remove_entry("interpreter"));
    Ok(())
}
