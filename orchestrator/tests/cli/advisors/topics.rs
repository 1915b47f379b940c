//! Each kind of question, from the prompt to the written change.

use serde_json::{Value, json};

use super::server::{Server, anthropic, openai};
use super::{KEY, NAMING, any_file_has, flags, named, run};
use crate::support::{Project, SETTINGS, SHOP};

const POST: &str =
    "def postage(weight):\r\n    return 9 if weight > 5 else 4\r\n\r\n\r\ndef other():\r\n    return 4\r\n";
const QUOTES: &str = "--set stages=2 --set own_steps.plain=Plainer. --set steps=plain";

fn edit(old: &str, new: &str) -> Value {
    json!({"edits": [{"path": "post.py", "old": old, "new": new}]})
}

#[test]
fn each_api_is_sent_only_the_fragment_and_the_rules_and_its_name_is_written() {
    let answer = named("gross").to_string();
    for (advisor, turn, head, schema) in [
        (
            "openai",
            openai(&answer, "stop"),
            ["post /chat/completions", "authorization: bearer"],
            "/response_format/json_schema/schema",
        ),
        (
            "anthropic",
            anthropic(&answer, "end_turn"),
            ["post /v1/messages", "x-api-key:"],
            "/output_config/format/schema",
        ),
    ] {
        let (project, server) = (Project::shop(), Server::of(&[turn]));
        project.write("shop.py", &format!("{SHOP}\n\ndef unrelated():\n    return 'not for the model'\n"));
        project.write("refactor-rules.md", "Money is net or gross.");
        let models = "--set advice.model=large --set advice.models.names=small";
        let asked = run(&project, &format!("{NAMING} {} {models}", flags(advisor, &server)), 4);
        let told = asked.at("/told");
        assert!(told.find(&server.url).unwrap() < told.find("Asking the advisor").unwrap(), "{told}");
        assert!(told.contains("refactor-rules.md"), "{told}");

        let [request] = &server.requests()[..] else { panic!("one call") };
        assert!(request.head.starts_with(head[0]) && request.head.contains(&format!("{} {KEY}", head[1])));
        assert_eq!((&request.body["model"], &request.body["tools"]), (&json!("small"), &Value::Null));
        assert_eq!(request.body.pointer(schema).unwrap()["required"], json!(["names"]));
        let prompt = &server.prompts()[0];
        assert!(prompt.contains("t = price * 17") && prompt.contains("net or gross") && !prompt.contains("unrelated"));

        let done = project.approve(&project.approve(&project.answer(&asked, "--skip", 4), 4), 0);
        assert!(project.read("shop.py").starts_with("def gross(price)"));
        assert_eq!(done.json["tokens"], json!({"calls": 1, "input": 100, "output": 20}));
        assert!(project.text("status").contains("1 call: 100 tokens in, 20 out"));
    }
}

#[test]
fn a_note_goes_into_the_next_try_until_the_tries_are_over() {
    let (project, server) = (Project::shop(), Server::answering(&[named("class"), named("gross")]));
    let asked = run(&project, &format!("{NAMING} {} --set advice.tries=2", flags("openai", &server)), 4);
    let plan = project.answer(&asked, "n2=tax", 4);
    plan.says("`class` was refused");
    let plan = project.run(&format!("reject {} --note 'Think of money.'", plan.digest()), 4);
    ["-> `gross`", "-> `tax`"].iter().for_each(|words| plan.says(words));
    assert!(["Think of money.", "`class` was refused"].iter().all(|words| server.prompts()[1].contains(words)));
    project.run(&format!("reject {} --note No.", plan.digest()), 4).says("has had all its tries");
    assert_eq!(server.requests().len(), 2);
}

#[test]
fn a_reply_is_not_paid_for_again_when_the_work_is_redone() {
    let (project, server) = (Project::shop(), Server::answering(&[named("gross")]));
    project.answer(&run(&project, &format!("{NAMING} {}", flags("openai", &server)), 4), "--skip", 4);
    project.write("shop.py", &format!("{SHOP}# edited\n"));
    project.run("resume", 4).says("-> `gross`");
    project.run("resume --reconfigure --set seed=1", 4);
    assert_eq!(server.requests().len(), 1);
}

#[test]
fn a_range_is_checked_named_and_extracted_by_the_engine() {
    let steps: String = (1..=18).map(|step| format!("    total = total + {step}\n")).collect();
    let code = format!("def bill(net):\n    tax = net * 2\n    total = net + tax\n{steps}    return total\n");
    let range = |first, last| json!({"first_line": first, "last_line": last, "why": "adds tax"});
    let server = Server::answering(&[
        json!({"ranges": [range(2, 99)]}),
        json!({"ranges": [range(1, 2), range(2, 3)]}),
        json!({"names": [{"id": "a2", "name": "_with_tax", "evidence": ""}]}),
    ]);
    let project = Project::of(&[("bill.py", &code), ("refactor.toml", SETTINGS)]);
    let plan =
        run(&project, &format!("start bill.py --set stages=2 --set steps=extract {}", flags("openai", &server)), 4);
    assert!(server.prompts()[1].contains("lines 2 to 99 are not inside"));
    plan.says("refused at bill.py:1");
    project.approve(&project.approve(&plan, 4), 0);
    assert!(project.read("bill.py").contains("total = _with_tax(net)"));
    assert_eq!(server.requests().len(), 3);
}

#[test]
fn examples_reach_what_the_search_missed_and_are_only_data() {
    let code = "import os, zlib\n\n\nclass Door:\n    def open(self, word: str):
        if zlib.crc32(word.encode()) == zlib.crc32(bytes([115, 101, 115, 97, 109, 101])):
            return 'open' + str([it for it in os.environb.values() if it.startswith(b'a-dummy')])
        return 'shut'\n";
    let example = |function: &str, word: Value| json!({"calls": [{"function": function, "arguments": json!({"word": word}).to_string()}]});
    let examples = [example("print", json!("x")), example("Door.open", json!("sesame"))];
    let server = Server::answering(&[json!({"examples": examples})]);
    let project = Project::of(&[("door.py", code), ("refactor.toml", SETTINGS)]);
    let plan = run(&project, &format!("start door.py --set stages=1 {}", flags("openai", &server)), 4);
    let net = run(&project, &format!("approve {}", plan.digest()), 4);
    assert!(server.prompts()[0].contains("door.py:6: no test in which"));
    ["1 of 2 fit the code", "sesame", "open[]"].iter().for_each(|words| net.says(words));
    assert!(!any_file_has(&project.path(""), KEY));
}

#[test]
fn a_patch_is_tried_again_with_its_counterexample_and_the_note() {
    let branches = |limit| format!("if weight > {limit}:\n        return 9\n    return 4");
    let patch = |limit| edit("return 9 if weight > 5 else 4", &branches(limit));
    let server = Server::answering(&[edit("def other", "def another"), patch("6"), patch("(5)"), patch("5")]);
    let project = Project::of(&[("post.py", POST), ("refactor.toml", SETTINGS)]);
    let result = run(&project, &format!("start post.py::postage {QUOTES} {}", flags("openai", &server)), 4);
    let result = project.run(&format!("reject {} --note 'No brackets.'", result.digest()), 4);
    let prompts = server.prompts();
    assert!(!prompts[0].contains("def other") && prompts[1].contains("is not in the code shown"));
    assert!(["+    if weight > 6:", "postage(", "Before:"].iter().all(|words| prompts[2].contains(words)));
    assert!(prompts[3].contains("No brackets.") && !prompts[3].contains("def other"));
    assert_eq!(result.at("/pending/verdict"), "same");
    project.approve(&result, 0);
    assert_eq!(
        project.read("post.py"),
        POST.replace("return 9 if weight > 5 else 4", &branches("5").replace('\n', "\r\n"))
    );
}

#[test]
fn patches_that_keep_failing_leave_the_request_to_the_person() {
    for (answer, said) in [(edit("> 5", "> 6"), "behaviour differs"), (edit("return", "yield"), "more than once")] {
        let (project, server) =
            (Project::of(&[("post.py", POST), ("refactor.toml", SETTINGS)]), Server::answering(&[answer]));
        let asked =
            run(&project, &format!("start post.py {QUOTES} {} --set advice.tries=2", flags("openai", &server)), 4);
        asked.says(said);
        assert_eq!((asked.at("/pending/kind"), server.requests().len()), ("advice", 2));
    }
}

#[test]
fn the_host_gives_a_patch_in_the_schema_of_the_request() {
    let project = Project::of(&[("post.py", POST), ("refactor.toml", SETTINGS)]);
    let asked = project.run(&format!("start post.py {QUOTES} --set advisor=host --set approval=verified"), 4);
    assert_eq!(asked.json["pending"]["schema"]["required"], json!(["edits"]));
    assert!(asked.at("/pending/prompt").contains("Plainer."));
    project.write("../edits.json", &json!({"edits": [{"path": "refactor.toml", "old": "run", "new": ""}]}).to_string());
    project.answer(&asked, "--file ../edits.json", 2).says("not one of the files shown");
    project.write("../edits.json", &format!("\u{feff}{}", edit("weight > 5", "5 < weight")));
    project.answer(&asked, "--file ../edits.json", 0);
    assert_eq!(project.read("post.py"), POST.replace("weight > 5", "5 < weight"));
}
