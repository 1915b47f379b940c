//! What a project's own files can and cannot have sent.

use std::fs;

use super::server::Server;
use super::{NAMING, flags, named, run};
use crate::support::{Project, SETTINGS};

#[test]
fn a_projects_file_switches_on_no_model_until_it_is_trusted() {
    let (project, server) = (Project::shop(), Server::answering(&[named("gross")]));
    project.write("refactor.toml", &format!("{SETTINGS}advisor = 'openai'\nadvice.url = '{}'\n", server.url));
    run(&project, NAMING, 4).says("cannot by itself switch on advisor");
    assert!(server.requests().is_empty());
    project.run("trust", 0);
    run(&project, &format!("{NAMING} --new"), 4);
    assert_eq!(server.requests().len(), 1);
}

#[test]
fn a_projects_file_does_not_choose_the_address() {
    let (project, [own, projects]) = (Project::shop(), [0, 1].map(|_| Server::answering(&[named("gross")])));
    let run = |line: &str| super::finish(project.command(line).env("OPENAI_BASE_URL", &own.url), 4);
    project.write("refactor.toml", &format!("{SETTINGS}advice.url = '{}'\n", projects.url));
    run(&format!("{NAMING} --set advisor=openai")).says("cannot by itself switch on advice.url");
    project.write("refactor.toml", &format!("{SETTINGS}advice.url = '{}/v1'\nadvice.model = 'other'\n", projects.url));
    run("resume --reconfigure").says("cannot by itself switch on advice.url");
    assert_eq!((own.requests().len(), projects.requests().len()), (2, 0));
}

#[test]
fn a_session_that_came_with_a_copy_calls_no_model() {
    let (project, server) = (Project::shop(), Server::answering(&[serde_json::json!("prose")]));
    let paused = run(&project, &format!("{NAMING} {} --set advice.tries=1", flags("openai", &server)), 7);
    fs::remove_file(format!("{}/origin", paused.at("/session_dir"))).unwrap();
    run(&project, "resume", 4).says("outside `advisor`");
    assert_eq!(server.requests().len(), 1);
}

#[test]
fn rules_that_are_missing_or_a_link_stop_the_call() {
    let (project, server) = (Project::shop(), Server::answering(&[named("gross")]));
    let start = format!("{NAMING} --new {}", flags("openai", &server));
    run(&project, &format!("{start} --set advice.rules=absent.md"), 2).says("no rules file absent.md");
    project.write("../diary.md", "Private.");
    std::os::unix::fs::symlink("../diary.md", project.path("refactor-rules.md")).unwrap();
    run(&project, &start, 6).says("symbolic link");
    assert!(server.requests().is_empty());
}
