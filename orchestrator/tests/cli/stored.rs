//! `stored-format-1.json` has the files of a project whose session waits for an approval. It is never recorded again:
//! a new format gets a file of its own beside it.

use std::collections::BTreeMap;

use crate::support::{Project, SHOP};

#[test]
fn a_recorded_session_is_read_resumed_finished_and_undone() {
    let files: BTreeMap<String, String> = serde_json::from_str(include_str!("stored-format-1.json")).unwrap();
    let project = Project::of(&files.iter().map(|(path, text)| (path.as_str(), text.as_str())).collect::<Vec<_>>());
    project.run("log", 0).says("note: Once more");
    assert!(project.run("report", 0).at("/steps/0/diff").contains("+def gross(price):"));

    let mut reply = project.run("resume --stale", 4);
    while !reply.summary().starts_with("Result") {
        reply = match reply.at("/pending/kind") {
            "question" => project.answer(&reply, &format!("{}=MARKUP", reply.id_of("17")), 4),
            _ => project.approve(&reply, 4),
        };
    }
    assert_eq!(project.approve(&reply, 0).json["summary"]["changes"].as_array().unwrap().len(), 2);
    assert!(project.read("shop.py").contains("price * MARKUP"));
    (0..3).for_each(|_| drop(project.run("undo", 0)));
    assert!(project.read("shop.py") == SHOP && !project.path("tests").exists());
}
