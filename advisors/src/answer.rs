//! An answer is untrusted, and a server may ignore the schema. Each error says what to correct.

use std::path::Path;

use refactor_engine::Project;
use refactor_schemas::advice::{Example, ExampleCall, LineRange, PatchQuestion, Suggestion};
use refactor_schemas::change::FileChange;
use refactor_schemas::consulting::Topic;
use refactor_schemas::needs::{Advice, AdviceRequest};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::{edits, fragment};

const MOST_ITEMS: usize = 1000;
const LONGEST_NAME: usize = 80;
const LONGEST_REMARK: usize = 200;
const LONGEST_ARGUMENTS: usize = 4000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenExample {
    calls: Vec<WrittenCall>,
}

/// Strict schemas have no "any value", so the arguments come as the text of a JSON object.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenCall {
    function: String,
    arguments: String,
}

pub fn advice(root: &Path, request: &AdviceRequest, answer: &Value) -> Result<Advice, String> {
    Ok(match request.topic() {
        Topic::Ranges => Advice { ranges: ranges(root, request, list(answer, "ranges")?)?, ..Advice::default() },
        Topic::Inputs => {
            let examples = list(answer, "examples")?.into_iter().map(example).collect::<Result<_, _>>()?;
            Advice { examples, ..Advice::default() }
        }
        _ => Advice { suggestions: names(request, list(answer, "names")?)?, ..Advice::default() },
    })
}

/// No changes mean that it has no patch.
pub fn patch(root: &Path, question: &PatchQuestion, answer: &Value) -> Result<Vec<FileChange>, String> {
    let fragments = fragment::of_patch(&Project::open(root), question).map_err(|failure| failure.cause)?;
    edits::changes(root, &fragments, &list(answer, "edits")?)
}

fn list<T: DeserializeOwned>(answer: &Value, name: &str) -> Result<Vec<T>, String> {
    let only = answer.as_object().filter(|fields| fields.len() == 1).and_then(|fields| fields.get(name));
    let items = only.ok_or_else(|| format!("it is not an object with just the field `{name}`"))?;
    let items = Vec::<T>::deserialize(items).map_err(|error| format!("`{name}` does not fit the schema: {error}"))?;
    if items.len() > MOST_ITEMS { Err(format!("it has more than {MOST_ITEMS} {name}")) } else { Ok(items) }
}

/// Whether a name is legal and free is for the engine to say.
fn names(request: &AdviceRequest, given: Vec<Suggestion>) -> Result<Vec<Suggestion>, String> {
    let mut kept = Vec::<Suggestion>::new();
    for Suggestion { id, name, evidence } in given {
        // A server may change the case of an `enum`.
        let id = id.to_lowercase();
        let question = request.names.iter().find(|question| question.id == id);
        let question = question.ok_or_else(|| format!("there is no item `{}`", one_line(&id)))?;
        if name.len() > LONGEST_NAME || name.contains(|c: char| c.is_whitespace() || c.is_control()) {
            return Err(format!("the name for `{id}` is not one short word"));
        }
        if !name.is_empty() && name != question.current && kept.iter().all(|earlier| earlier.id != id) {
            kept.push(Suggestion { id, name, evidence: format!("the advisor says: {}", one_line(&evidence)) });
        }
    }
    Ok(kept)
}

fn ranges(root: &Path, request: &AdviceRequest, given: Vec<LineRange>) -> Result<Vec<LineRange>, String> {
    let fragments = fragment::of_advice(&Project::open(root), request).map_err(|failure| failure.cause)?;
    let check = |range: LineRange| {
        let (first, last) = (range.first_line, range.last_line);
        if first <= last && fragments.iter().any(|it| it.lines.contains(&first) && it.lines.contains(&last)) {
            Ok(LineRange { why: one_line(&range.why), ..range })
        } else {
            Err(format!("lines {first} to {last} are not inside one of the functions shown"))
        }
    };
    given.into_iter().map(check).collect()
}

fn example(written: WrittenExample) -> Result<Example, String> {
    let call = |WrittenCall { function, arguments }| {
        let of = format!("the arguments of `{}`", one_line(&function));
        if arguments.len() > LONGEST_ARGUMENTS || arguments.matches(['[', '{']).count() > 100 {
            return Err(format!("{of} are too large"));
        }
        let arguments =
            serde_json::from_str(&arguments).map_err(|error| format!("{of} are no JSON object: {error}"))?;
        Ok(ExampleCall { function, arguments })
    };
    Ok(Example { calls: written.calls.into_iter().map(call).collect::<Result<_, _>>()? })
}

/// Outside words, fit to be shown among ours.
pub(crate) fn one_line(text: &str) -> String {
    let words: Vec<_> = text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|it| !it.is_empty()).collect();
    words.join(" ").chars().take(LONGEST_REMARK).collect()
}
