//! What every language has to do. Each spells the same small class, in the `conformance.toml` of its folder: a till
//! with a public method of nested conditionals, and a private one that reads the clock.

use std::fs;
use std::path::Path;

use refactor_engine::{Kind, Project as Code, functions, only_names_changed};
use refactor_languages::{LANGUAGES, Language, language_of};
use refactor_schemas::advice::Subject;
use refactor_schemas::code::{BlockerKind, Renamed, Target};
use serde::Deserialize;

use crate::support::Project;

#[derive(Deserialize)]
struct Sample {
    path: String,
    reserved: String,
    /// Its fault is on line 2.
    broken: String,
    code: String,
}

fn samples() -> impl Iterator<Item = (&'static dyn Language, Sample)> {
    LANGUAGES.iter().map(|&language| {
        let folders = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../languages/src")).unwrap();
        let texts = folders.filter_map(|it| fs::read_to_string(it.unwrap().path().join("conformance.toml")).ok());
        let mut all = texts.map(|text| toml::from_str::<Sample>(&text).unwrap());
        let own = all.find(|sample| language_of(&sample.path).is_some_and(|it| it.name() == language.name()));
        (language, own.unwrap_or_else(|| panic!("{} has no conformance.toml", language.name())))
    })
}

impl Sample {
    /// With a byte order mark and the line endings of Windows.
    fn saved(&self) -> String {
        format!("\u{feff}{}", self.code.replace('\n', "\r\n"))
    }

    fn line_of(&self, words: &str) -> usize {
        1 + self.code.lines().position(|line| line.to_lowercase().contains(words)).unwrap()
    }

    fn place_of(&self, words: &str) -> String {
        let line = self.line_of(words);
        let column = self.code.lines().nth(line - 1).unwrap().to_lowercase().find(words).unwrap() + 1;
        format!("{}:{line}:{column}", self.path)
    }
}

#[test]
fn every_language_gives_the_same_facts() {
    for (language, sample) in samples() {
        let broken = format!("broken/{}", sample.path);
        let project = Project::of(&[(&sample.path, &sample.saved()), (&broken, &sample.broken)]);
        let (code, syntax) = (Code::open(&project.path("")), language.syntax());
        assert_eq!(code.file(&broken).err().map(|it| it.line), Some(2), "{broken}");

        let file = code.file(&sample.path).unwrap();
        for node in file.root().descendants().skip(1) {
            let (own, around) = (node.span(), node.parent().span());
            assert!(around.start <= own.start && own.end <= around.end, "{}", node.text());
        }
        let found = functions(&code, &Target { path: sample.path.clone(), symbol: None }).unwrap();
        let facts = found.iter().map(|it| {
            let blockers: Vec<_> = it.blockers.iter().map(|it| (it.kind, it.line as usize)).collect();
            (it.target.symbol.as_ref().unwrap().to_lowercase().replace('_', ""), it.complexity, blockers)
        });
        let clock = vec![(BlockerKind::Clock, sample.line_of(".now"))];
        assert_eq!(Vec::from_iter(facts), [("till.price".into(), 3, Vec::new()), ("till.year".into(), 1, clock)]);
        let methods = file.definitions().filter(|it| it.kind() == Kind::Function);
        assert_eq!(Vec::from_iter(methods.map(|it| it.is_private())), [false, true]);
        assert_eq!(file.named("t").next().unwrap().binding().unwrap().mentions().count(), 3);

        for subject in [Subject::Local, Subject::Parameter, Subject::Function, Subject::Constant] {
            let name = syntax.spell(subject, "unit price", "");
            assert!(syntax.follows_convention(subject, &name) && syntax.objection_to(&name).is_none(), "{name}");
        }
        assert!([&*sample.reserved, "unit-price", ""].iter().all(|name| syntax.objection_to(name).is_some()));

        let renamed = [Renamed { path: None, old: "member".into(), new: "regular".into() }];
        let follows = |new: String| only_names_changed(&sample.path, sample.code.as_bytes(), new.as_bytes(), &renamed);
        assert!(follows(sample.code.replace("member", "regular")).is_ok());
        assert!(follows(sample.code.replace("member", "regular").replace("12", "13")).is_err());
    }
}

#[test]
fn every_language_is_edited_judged_and_pinned() {
    for (language, sample) in samples() {
        let (path, saved) = (&sample.path, sample.saved());
        let Some(project) = Project::able_to_run(path, &[(path, &saved), (&format!("../old/{path}"), &saved)]) else {
            continue;
        };
        let run = |line: &str, exit| project.run(line, exit).json;
        let name = |subject, words| language.syntax().spell(subject, words, "");
        let (gross, dozen) = (name(Subject::Local, "gross price"), name(Subject::Constant, "unit price"));
        let (stem, today) = (name(Subject::Lines, "full price"), name(Subject::Dependency, "today"));

        // From the bottom up, so that each place is still where it was.
        for edit in [
            format!("inject {} {today} --dry-run", sample.place_of("datetime.now")),
            format!("extract {path}:{} {stem} --dry-run", sample.line_of("* 12")),
            format!("flatten {path}:{}", sample.line_of("count > 0")),
            format!("rename {} {gross}", sample.place_of("t = count")),
        ] {
            assert_eq!(run(&format!("apply {edit}"), 0)["files"][0], **path);
        }
        let edited = Sample { code: project.read(path), path: path.clone(), ..sample };
        run(&format!("apply constant {} {dozen}", edited.place_of("12")), 0);
        let text = project.read(path);
        assert!(text.contains(&format!("{gross} = count * {dozen}")) && text.contains("Café"), "{text}");
        assert!(text.starts_with('\u{feff}') && !text.replace("\r\n", "").contains(['\r', '\n']), "{text:?}");

        assert_eq!(run("check --before ../old", 0)["verdict"], "same");
        project.write(path, &text.replace("12", "13"));
        assert_eq!(run("check --before ../old", 1)["verdict"], "differs");
        run(&format!("pin {path}"), 0);
    }
}
