//! JavaScript and TypeScript as their users have them.

mod edits;
mod verdicts;

use crate::support::Project;

const CART: &str = r#"const fs = require("fs");
let made = 0;

class Cart {
  constructor() {
    this.lines = [];
    this.number = ++made;
  }

  add(price) {
    if (price < 0) throw new RangeError("negative");
    return this.lines.push(price);
  }

  async save(bank) {
    const rate = await bank.rate();
    fs.writeFileSync("cart.txt", String(this.lines.length * rate));
    setTimeout(() => console.log("saved at", Date.now()), 500);
  }
}

module.exports = { Cart };
"#;
const FEE: &str = "export function fee(kilos) {\n  return kilos > 20 ? kilos * 3 : 5;\n}\n";
const PARCEL: &str = r#"import { fee } from "./rates.js";

enum Speed { Slow, Fast = 7 }
interface Parcel { kilos: number; speed?: Speed; zone: "home" | "abroad" }

export class Post {
  constructor(private readonly base: number) {}

  price(parcel: Parcel): number {
    if (parcel.speed === Speed.Fast) return 100;
    return this.base + fee(parcel.kilos) + parcel.zone.length;
  }
}
"#;

#[test]
fn without_node_javascript_says_how_to_get_it_and_is_still_edited() {
    let project = Project::of(&[("fee.mjs", FEE)]);
    for line in ["pin fee.mjs", "start fee.mjs", "start --demo=javascript"] {
        let output = project.command(line).env("PATH", "").output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(7) && said.contains("Install Node.js 20"), "{line}: {output:?}");
    }
    assert!(project.command("apply rename fee.mjs:1:21 weight").env("PATH", "").output().unwrap().status.success());
}

#[test]
fn each_framework_runs_the_tests_of_each_kind_of_file_and_sees_a_fault() {
    let script = "var clicks = 0;\n$('#go').click(function () {\n  $('#count').text(++clicks * 3);\n});\n";
    let sources = [("cart.js", CART), ("fee.mjs", FEE), ("post.ts", PARCEL), ("page.js", script), ("rates.ts", FEE)];
    for (framework, runner) in
        [("node:test", "--test tests"), ("mocha", "node_modules/mocha/bin/mocha.js tests"), ("jest", "")]
    {
        let Some(project) = Project::with_node(&sources) else { return };
        std::os::unix::fs::symlink(refactor_examples::node_packages(), project.path("node_modules")).unwrap();
        project.write("package.json", &format!(r#"{{"scripts": {{"test": "{framework}"}}}}"#));
        let net = project.run("pin cart.js fee.mjs post.ts page.js --budget 4", 0).json;
        assert!(
            net["branches"]["hit"] == net["branches"]["total"]
                && net["notes"].to_string().matches("left out").count() == 0,
            "{net:#}"
        );
        let (cart, post) =
            (project.read("tests/cart.characterisation.test.js"), project.read("tests/post.characterisation.test.js"));
        assert!(cart.contains("fs.writeFileSync(") && cart.contains("saved at 1710498600500"), "{cart}");
        assert!(post.contains("speed: 7") && !post.contains(".base"), "{post}");
        assert_eq!(cart.contains("expect("), framework == "jest");

        // Jest takes modules and TypeScript only as a project's own settings say.
        let runner = if runner.is_empty() { "node_modules/jest/bin/jest.js cart page" } else { runner };
        let passes = || project.program("node", runner).output().unwrap().status.success();
        assert!(passes(), "{framework}");
        project.write("page.js", &script.replace('3', "4"));
        assert!(!passes(), "{framework}");
    }
}

#[test]
fn a_script_that_calls_the_global_object_exports_is_pinned_through_its_globals() {
    let script = "exports = typeof window !== 'undefined' ? window : global;\nexports.fee = function (n) { if (n > 2) return 1; return 0; };\n";
    let Some(project) = Project::with_node(&[("fee.js", script)]) else { return };
    assert_eq!(project.run("pin fee.js", 0).json["branches"], serde_json::json!({"hit": 2, "total": 2}));
}

#[test]
fn a_mutant_that_only_makes_loading_longer_is_not_caught() {
    let script = "const WARM = false;\nconst known = [];\nconst twice = (n) => n * 2;\n\
                  if (WARM) for (let n = 0; n < 900; n++) known[n] = twice(n);\nexports.twice = twice;\n";
    let Some(project) = Project::with_node(&[("twice.js", script)]) else { return };
    assert!(project.run("pin twice.js", 0).json["survivors"].to_string().contains("`false` becomes true"));
}

#[test]
fn a_plugin_that_requires_jquery_gets_its_real_helpers() {
    let plugin = "(function (factory) { factory(require('jquery')); })(function ($) {\n  \
                  $.label = function (text) {\n    if ($.isFunction(text)) return text();\n    return $.trim(text);\n  };\n});\n";
    let Some(project) = Project::with_node(&[("label.js", plugin)]) else { return };
    assert_eq!(project.run("pin label.js", 0).json["branches"], serde_json::json!({"hit": 2, "total": 2}));
}

#[test]
fn typescript_without_its_compiler_says_so() {
    let Some(project) = Project::with_node(&[("rates.ts", FEE)]) else { return };
    project.run("pin rates.ts", 3).says("no `typescript` in node_modules");
}

#[test]
fn a_recorded_run_leads_where_the_search_cannot() {
    let gate = "exports.opens = (word) => {\n  if (require('crypto').createHash('md5').update(String(word)).digest('hex')\
                .startsWith('5ebe2294')) return true;\n  return false;\n};\n";
    let Some(project) = Project::with_node(&[("gate.js", gate), ("main.js", "require('./gate').opens('secret');\n")])
    else {
        return;
    };
    project.run("pin gate.js --record 'node main.js'", 0);
    assert!(project.read("tests/gate.characterisation.test.js").contains("opens(\"secret\"), true"));
}

#[test]
fn an_intended_change_revises_what_the_tests_expect() {
    let Some(project) = Project::with_node(&[("fee.mjs", FEE)]) else { return };
    let asked = project.start_pinned("fee.mjs --set run=sandbox --set goal=change");
    let id = asked.json["pending"]["questions"][0]["id"].as_str().unwrap();
    let mut reply = project.answer(&asked, &format!("'{id}=The least fee is 6.'"), 4);
    while reply.at("/pending/kind") != "advice" {
        reply = project.approve(&reply, 4);
    }
    reply.edit_draft("fee.mjs", ": 5", ": 6");
    let asked = project.answer(&reply, "--edited", 4);
    assert!(!asked.json.to_string().contains("after: fails"), "{:#}", asked.json);
    project.approve(&project.answer(&asked, "intended=all", 4), 0);
    assert!(project.read("tests/fee.characterisation.test.mjs").contains("), 6);"));
}

#[test]
fn a_folder_of_two_languages_gets_tests_for_both_and_none_for_what_is_vendored() {
    let python = "def fee(kilos):\n    return kilos * 3\n";
    let Some(project) = Project::with_node(&[("fee.py", python), ("web/fee.mjs", FEE), ("web/lib.min.js", "var a=1")])
    else {
        return;
    };
    let tests = project.run("pin .", 0).json["tests"].to_string();
    assert!(
        tests.contains("test_fee_characterisation.py")
            && tests.contains("fee.characterisation.test.mjs")
            && !tests.contains("lib")
    );
}

#[test]
fn the_demo_goes_through_a_whole_session() {
    let Some(project) = Project::with_node(&[]) else { return };
    let summary = project.walk_demo("--demo=javascript --set steps=dependencies,flatten").json["summary"].clone();
    assert_eq!(summary["nets"][0]["branches"]["hit"], summary["nets"][0]["branches"]["total"]);
    assert_eq!([0, 1].map(|step| summary["changes"][step]["verdict"].as_str()), [Some("same"); 2]);
    let tests = project.read("refactor-demo/tests/booking.characterisation.test.js");
    assert!(
        tests.contains(r#"outside.callBack("ajax.success""#) && tests.contains(r##"$("#total").text("##),
        "{tests}"
    );
}
