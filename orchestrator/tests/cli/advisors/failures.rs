//! Whatever goes wrong with a call ends in another try or a pause.

use serde_json::json;

use super::server::{Server, Turn, anthropic, error, openai};
use super::{KEY, NAMING, any_file_has, flags, named, run};
use crate::support::{Project, SHOP};

const AT_ONCE: &str = "retry-after: 0";

#[test]
fn a_failure_that_stays_pauses_the_session_after_bounded_tries() {
    let refusal = json!({"choices": [{"message": {"content": null, "refusal": "I cannot."}, "finish_reason": "stop"}]});
    let no_credit = json!({"error": {"type": "insufficient_quota", "message": "No credit."}});
    let no_budget = json!({"error": {"details": {"error_code": "enforced_spend_limit_reached"}}});
    let good = named("gross").to_string();
    for (advisor, turn, calls, said) in [
        ("openai", openai("Call it gross.", "stop"), 2, "it is prose"),
        ("openai", openai(r#"{"names": [{"id": "n1"}]}"#, "stop"), 2, "missing field `name`"),
        ("openai", openai(&good.replace("n1", "n9"), "stop"), 2, "there is no item `n9`"),
        ("openai", openai(&good.replace("gross", "f(): pass"), "stop"), 2, "not one short word"),
        ("openai", openai(r#"{"names": ["#, "length"), 2, "advice.max_tokens"),
        ("openai", openai("", "content_filter"), 1, "the model refused"),
        ("openai", Turn::Reply(200, "", refusal), 1, "refused. I cannot"),
        ("openai", Turn::Reply(200, "", json!("a web page")), 1, "not one of this API"),
        ("openai", error(429, AT_ONCE, "Slow down."), 2, "HTTP 429: Slow down"),
        ("openai", error(429, "retry-after: 3600", "Slow down."), 1, "a wait of 3600 s"),
        ("openai", error(500, "x-should-retry: false", "Broken."), 1, "HTTP 500"),
        ("openai", Turn::Reply(429, "", no_credit), 1, "credit or limit"),
        ("openai", error(401, "", &format!("Wrong key: {KEY}")), 1, "Wrong key: [key]"),
        ("openai", error(400, "", "Exceeds the context size."), 1, "smaller target"),
        ("openai", error(307, "location: /elsewhere", ""), 1, "HTTP 307"),
        ("openai", Turn::HangUp, 2, "the call failed"),
        ("anthropic", anthropic("Call it gross.", "end_turn"), 2, "it is prose"),
        ("anthropic", anthropic(&good, "max_tokens"), 2, "cut off"),
        ("anthropic", anthropic(&good, "model_context_window_exceeded"), 1, "smaller target"),
        ("anthropic", anthropic(&good, "schema_enforcement_failed"), 2, "does not fit the schema"),
        ("anthropic", anthropic(&good, "refusal"), 1, "the model refused"),
        ("anthropic", error(529, AT_ONCE, "Overloaded"), 2, "HTTP 529"),
        ("anthropic", Turn::Reply(429, "", no_budget), 1, "credit or limit"),
    ] {
        let (project, server) = (Project::shop(), Server::of(&[turn]));
        let paused = run(&project, &format!("{NAMING} {} --set advice.tries=2", flags(advisor, &server)), 7);
        assert!(paused.json["error"].to_string().contains(said), "{said}: {:#}", paused.json);
        paused.says("`refactor resume` asks again");
        assert_eq!((server.requests().len(), paused.at("/state")), (calls, "waiting"), "{said}");
        assert!(!any_file_has(&project.path(""), KEY) && !paused.json.to_string().contains(KEY), "{said}");
        assert_eq!(project.read("shop.py"), SHOP);
    }
}

#[test]
fn a_failure_that_passes_costs_only_its_tries() {
    let fenced = format!("```json\n{}\n```", named("gross"));
    let server = Server::of(&[error(429, "retry-after-ms: 1", ""), openai("Gross.", "stop"), openai(&fenced, "stop")]);
    let project = Project::shop();
    let asked = run(&project, &format!("{NAMING} {}", flags("openai", &server)), 4);
    assert!(server.prompts()[2].contains("it is prose"));
    assert_eq!(asked.json["tokens"], json!({"calls": 3, "input": 200, "output": 40}));
    project.answer(&asked, "--skip", 4).says("-> `gross`");
}

#[test]
fn after_a_pause_the_session_goes_on_with_the_model_or_without() {
    let server = Server::of(&[error(401, "", ""), openai(&named("gross").to_string(), "stop")]);
    let project = Project::shop();
    run(&project, &format!("{NAMING} {}", flags("openai", &server)), 7);
    project.answer(&run(&project, "resume", 4), "--skip", 4).says("-> `gross`");

    let silent = Server::of(&[Turn::Silence]);
    let line = format!("{NAMING} --new {} --set advice.timeout=200ms --set advice.tries=2", flags("openai", &silent));
    run(&project, &line, 7).says("in 2 tries: no reply came within 200ms");
    assert!(run(&project, "resume --reconfigure --set advisor=builtin", 4).summary().starts_with("Questions"));
}
