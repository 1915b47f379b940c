//! A change of behaviour begins with the person's words: what, where, and what is out of bounds.

use std::path::{Component, Path};

use refactor_schemas::advice::PatchQuestion;
use refactor_schemas::code::Target;
use refactor_schemas::needs::{Answers, Done, Question, Questions, Unit, parts};

use super::behaviour::Rulings;
use super::patch;
use crate::desk::{Desk, Stop};
use crate::left_open;

const WHAT: &str = "what";
const WHERE: &str = "where";
const OUT_OF_BOUNDS: &str = "out";

pub(super) fn change(desk: &mut Desk<'_>, unit: &Unit) -> Result<Done, Stop> {
    let targets: Vec<_> = desk.call.earlier.targets.iter().map(ToString::to_string).collect();
    let mut questions = questions(&targets.join(","));
    let question = loop {
        let answers = desk.ask(questions.clone())?;
        keep_as_defaults(&mut questions, answers);
        let [what, places, bounds] = [0, 1, 2].map(|index| questions.list[index].default.clone().unwrap_or_default());
        if what.trim().is_empty() || answers.values.is_empty() {
            return Ok(left_open(format!("{unit}: skipped, since no change was described")));
        }
        match described(desk, what, &places, &bounds) {
            Ok(question) => break question,
            Err(problem) => questions.details = vec![problem],
        }
    };
    let mut rulings = Rulings::default();
    patch::carry_out(desk, unit, question, |desk, changes| rulings.judge(desk, changes))
}

fn questions(targets: &str) -> Questions {
    let question = |id: &str, prompt: &str, default: &str| Question {
        id: id.into(),
        prompt: prompt.into(),
        default: Some(default.into()),
        ..Question::default()
    };
    Questions {
        title: "Describe the change".into(),
        details: vec!["A place is a file or FILE::Symbol. Put commas between several.".into()],
        list: vec![
            question(WHAT, "What is to behave differently?", ""),
            question(WHERE, "In which places?", targets),
            question(OUT_OF_BOUNDS, "Which places or folders are out of bounds?", ""),
        ],
    }
}

/// So that after a mistake, only that has to be typed again.
fn keep_as_defaults(questions: &mut Questions, answers: &Answers) {
    for question in &mut questions.list {
        question.default = answers.get(&question.id).map(String::from).or(question.default.take());
    }
}

fn described(desk: &Desk<'_>, what: String, places: &str, bounds: &str) -> Result<PatchQuestion, String> {
    let read = |list| parts(list).map(|word| place(desk, word)).collect::<Result<Vec<_>, _>>();
    let (places, mut out_of_bounds, earlier) = (read(places)?, read(bounds)?, &desk.call.earlier);
    let unpinned = earlier.unpinnable.iter().filter(|path| !earlier.wrapped.contains(path));
    out_of_bounds.extend(unpinned.map(|path| Target { path: path.clone(), symbol: None }));
    let mut files = Vec::new();
    for place in &places {
        if earlier.is_test(&place.path) || !desk.call.root.join(&place.path).is_file() {
            return Err(format!("A change applies to source files, and {place} is none."));
        }
        if !files.contains(&place.path) {
            files.push(place.path.clone());
        }
    }
    let places: Vec<_> = places.iter().map(ToString::to_string).collect();
    let brief = [what].into_iter().chain((!places.is_empty()).then(|| format!("It applies to {}.", places.join(", "))));
    Ok(PatchQuestion { brief: brief.collect(), files, out_of_bounds, ..PatchQuestion::default() })
}

fn place(desk: &Desk<'_>, word: &str) -> Result<Target, String> {
    let (path, symbol) = word.split_once("::").map_or((word, None), |(path, symbol)| (path, Some(symbol.into())));
    let target = Target { path: path.trim_start_matches("./").trim_end_matches('/').into(), symbol };
    let is_plain = Path::new(&target.path).components().all(|part| matches!(part, Component::Normal(_)));
    if !is_plain || !desk.call.root.join(&target.path).exists() {
        return Err(format!("The project has no {path}. Give paths from its root."));
    }
    if target.symbol.is_some() {
        desk.project.nodes_of(&target).map_err(|failure| failure.to_string())?;
    }
    Ok(target)
}
