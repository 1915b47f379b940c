use std::fs;

use super::{commit_all, git};
use crate::support::Project;

#[test]
fn a_task_gets_a_tree_in_each_repository_and_no_work_is_lost() {
    let project = Project::of(&[
        ("refactor.toml", "[harness]\nlinks = ['.env']\nsetup = ['mkdir -p out && touch out/ready']\n"),
        ("api/.gitignore", ".env\nout/\n"),
        ("api/.env", "A=1\n"),
        ("web/.gitignore", "out/\n"),
    ]);
    ["api", "web"].iter().for_each(|folder| commit_all(&project, folder));
    project.run("harness worktree new fix", 6).says("refactor trust");
    project.run("trust", 0);
    project.run("harness worktree new main", 6);
    project.run("harness worktree new ../fix", 2);
    project.run("harness worktree new fix shop", 2);
    project.run("harness worktree new fix", 0);
    assert_eq!(project.read(".wt/fix/api/.env"), "A=1\n");
    assert!(project.path(".wt/fix/web/out/ready").exists());

    project.write(".wt/fix/web/new.txt", "work");
    project.run("harness worktree rm fix", 6).says("new.txt");
    assert!(project.path(".wt/fix/api/.env").exists());
    git(&project, "-C .wt/fix/web add .");
    git(&project, "-C .wt/fix/web commit -qm Work");
    project.write(".wt/fix/web/.pytest_cache/.gitignore", "*\n");
    project.run("harness worktree rm fix", 0);
    assert!(!fs::exists(project.path(".wt")).unwrap());
    assert_eq!(project.read("api/.env"), "A=1\n");
    project.run("harness worktree new fix web", 0);
    assert_eq!(project.read(".wt/fix/web/new.txt"), "work");
}
