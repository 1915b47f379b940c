//! Cases from an advisor's examples. They can only call the subject's public entries, with plain data.

use fastrand::Rng;
use refactor_languages::probing::{Argument, Call, Case, Entry, Pass, Style, Value};
use refactor_schemas::advice::{Example, ExampleCall};
use serde_json::Value as Json;

use crate::inputs::Inputs;
use crate::search::entries_of;

/// Nothing if a call does not fit the code.
pub fn case(inputs: &Inputs, example: &Example) -> Option<Case> {
    let (mut steps, mut receiver) = (Vec::new(), None);
    for given in &example.calls {
        let is_named = |entry: &&Entry| entry.name().split_once(':').is_some_and(|(_, name)| name == given.function);
        let entry = entries_of(inputs.description).into_iter().find(is_named)?;
        if entry.style == Style::Constructor {
            receiver = entry.owner.as_ref();
        } else if entry.style != Style::Function && receiver != entry.owner.as_ref() {
            // The advisor may have been shown only the method, so the search's own way to build the object serves.
            steps.extend(inputs.steps_to(entry, &mut Rng::with_seed(0)).into_iter().take(1));
            receiver = entry.owner.as_ref();
        }
        steps.push(call(entry, given)?);
    }
    inputs.adopted(&Case { patches: Vec::new(), steps })
}

fn call(entry: &Entry, given: &ExampleCall) -> Option<Call> {
    let mut args = Vec::new();
    for parameter in entry.params.iter().filter(|it| matches!(it.pass, Pass::Position | Pass::Keyword)) {
        match given.arguments.get(&parameter.name) {
            Some(json) => {
                args.push(Argument { name: parameter.name.clone(), pass: parameter.pass, value: plain(json)? })
            }
            None if parameter.optional => {}
            None => return None,
        }
    }
    (args.len() == given.arguments.len()).then(|| Call { entry: entry.id.clone(), style: entry.style, args })
}

/// Not serde's reading of a value, in which `{"named": "os:system"}` would stand for that function.
fn plain(json: &Json) -> Option<Value> {
    Some(match json {
        Json::Null => Value::Null,
        Json::Bool(flag) => Value::Bool(*flag),
        Json::Number(number) if number.is_f64() => Value::Float(number.as_f64()?),
        Json::Number(number) => Value::Int(number.as_i64()?),
        Json::String(text) => Value::Text(text.clone()),
        Json::Array(items) => Value::List(items.iter().map(plain).collect::<Option<_>>()?),
        Json::Object(fields) => {
            let pairs = fields.iter().map(|(key, value)| Some((Value::Text(key.clone()), plain(value)?)));
            Value::Map(pairs.collect::<Option<_>>()?)
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_object_is_a_map_whatever_its_keys() {
        let text = |text: &str| Value::Text(text.into());
        let wanted = Value::Map(vec![(text("named"), text("shop:Cart"))]);
        assert_eq!(plain(&serde_json::json!({"named": "shop:Cart"})), Some(wanted));
    }
}
