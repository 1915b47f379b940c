//! The only way from JSON to a [`Message`]: through the schema of its kind.

use std::sync::OnceLock;

use jsonschema::Validator;
use schemars::Schema;
use serde::Deserialize;
use serde_json::Value;

use crate::message::{KINDS, Message, envelope};
use crate::{Exit, Failure};

// Compiling is most of a short command's time. So the envelope is compiled once, and each kind's data on first use.
static ENVELOPE: OnceLock<Validator> = OnceLock::new();
static DATA: [OnceLock<Validator>; KINDS.len()] = [const { OnceLock::new() }; KINDS.len()];

pub fn message(json: &Value) -> Result<Message, Failure> {
    let kind = &json["body"]["kind"];
    let invalid = |field: &str, problem: &dyn std::fmt::Display| {
        let cause = format!("A message of kind {kind} is invalid at `{field}`: {problem}.");
        Failure::new(Exit::Integrity, cause, "It was not acted on. Report this, with the session's journal.")
    };
    let index = KINDS.iter().position(|known| kind == known.name);
    let index = index.ok_or_else(|| invalid("/body/kind", &"there is no such kind"))?;
    let envelope = ENVELOPE.get_or_init(|| compile(&envelope()));
    let data = DATA[index].get_or_init(|| compile(&(KINDS[index].data)()));
    for (validator, place, part) in [(envelope, "", json), (data, "/body/data", &json["body"]["data"])] {
        validator.validate(part).map_err(|error| invalid(&format!("{place}{}", error.instance_path()), &error))?;
    }
    Message::deserialize(json).map_err(|error| invalid("/body", &error))
}

fn compile(schema: &Schema) -> Validator {
    let options = jsonschema::options().should_validate_formats(true);
    options.build(schema.as_value()).expect("a test compiles every schema")
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;
    use std::fs;
    use std::path::Path;

    use serde_json::json;

    use super::*;
    use crate::scenario::Scenario;
    use crate::settings::Settings;

    fn pin() -> Value {
        json!({
            "id": 3, "answers": null, "from": {"stage": 1}, "to": "orchestrator", "at": "2020-01-02T03:04:05Z",
            "body": {"kind": "pin", "data": {"path": "a.py", "symbols": [], "attempt": 0}},
        })
    }

    #[test]
    fn a_valid_message_survives_the_round_trip() {
        assert_eq!(json!(message(&pin()).unwrap()), pin());
    }

    #[test]
    fn an_invalid_message_names_the_field() {
        for (field, value) in [("/body/data/attempt", json!("two")), ("/at", json!("noon")), ("/body/kind", json!("x"))]
        {
            let mut json = pin();
            *json.pointer_mut(field).unwrap() = value;
            let failure = message(&json).unwrap_err();
            assert!(failure.cause.contains(field), "{failure}");
        }
    }

    #[test]
    fn an_unknown_field_is_named() {
        let mut json = pin();
        json["body"]["data"]["approved"] = json!(true);
        assert!(message(&json).unwrap_err().cause.contains("'approved'"));
    }

    #[test]
    fn the_committed_schemas_are_current() {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("json");
        let messages = KINDS.iter().map(|kind| (kind.name, (kind.schema)()));
        let files = [("settings", schemars::schema_for!(Settings)), ("scenario", schemars::schema_for!(Scenario))];
        let mut wanted = BTreeMap::new();
        for (name, schema) in messages.chain(files) {
            jsonschema::validator_for(schema.as_value()).unwrap();
            wanted.insert(folder.join(format!("{name}.json")), serde_json::to_string_pretty(&schema).unwrap() + "\n");
        }
        if std::env::var_os("UPDATE_SCHEMAS").is_some() {
            fs::remove_dir_all(&folder).ok();
            fs::create_dir(&folder).unwrap();
            wanted.iter().for_each(|(path, text)| fs::write(path, text).unwrap());
        }
        let paths = fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path());
        let found: BTreeMap<_, _> = paths.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect();
        assert!(found == wanted, "schemas/json is stale: run `UPDATE_SCHEMAS=1 cargo test -p refactor-schemas`");
    }
}
