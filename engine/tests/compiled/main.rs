//! Refactorings of C#, from the files beside this one. A case's `code` is the inside of a class, where a `«` marks the
//! place, or the first and last line. It is `refused` for a given reason, or `gives` some pieces of text.

mod programs;

use std::collections::HashMap;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use refactor_engine::{Project, apply_all};
use refactor_examples::dotnet_variables;
use refactor_schemas::code::{NewPath, Place, Refactoring};
use toml::{Table, Value};

const MARK: char = '«';
const HEAD: &str = "using System; using System.Collections.Generic; using System.Linq; using System.Threading.Tasks;
public class Program { static void Say(object it) => Console.Write(it + \";\");\n";
const RUNNER: &str = r#"
using System; using System.Linq; using System.Reflection;
foreach (var type in Assembly.GetExecutingAssembly().GetTypes().Where(it => it.Name == "Program" && it.Namespace != null))
{
    Console.Write($"\n{type.Namespace} ");
    type.GetMethod("Main", BindingFlags.Static | BindingFlags.NonPublic).Invoke(null, null);
}"#;

/// Code before and after an edit.
type Sides = [String; 2];
type Kind = fn(Vec<Place>, String) -> Refactoring;

const KINDS: [(&str, &str, Kind); 8] = [
    (include_str!("constant.toml"), "Named", |at, name| Refactoring::Constant { at, name }),
    (include_str!("flatten.toml"), "", |at, _| Refactoring::Flatten { path: at[0].path.clone(), line: at[0].line }),
    (include_str!("wrap.toml"), "", |mut at, _| Refactoring::Wrap { at: at.remove(0), new_path: NewPath::Rewrite }),
    (include_str!("interface.toml"), "ISensor", |mut at, name| Refactoring::Interface { at: at.remove(0), name }),
    (include_str!("rename.toml"), "renamed", |mut at, name| Refactoring::Rename { at: at.remove(0), name }),
    (include_str!("inject.toml"), "given", |mut at, name| Refactoring::Inject { at: at.remove(0), name }),
    (include_str!("override.toml"), "Seam", |mut at, name| Refactoring::Override { at: at.remove(0), name }),
    (include_str!("extract.toml"), "Extracted", |at, name| {
        let (first_line, last_line) = (at[0].line, at[at.len() - 1].line);
        Refactoring::Extract { path: at[0].path.clone(), first_line, last_line, name }
    }),
];

#[test]
fn edits_are_right_or_refused_and_programs_print_as_before() -> Result<(), Box<dyn Error>> {
    let Some(variables) = dotnet_variables() else { return Ok(()) };
    if variables.iter().any(|(name, value)| env::var_os(name).as_deref() != Some(value.as_os_str())) {
        // The engine reads them from its own process.
        assert!(Command::new(env::current_exe()?).args(env::args().skip(1)).envs(variables).status()?.success());
        return Ok(());
    }
    let (mut faults, mut edited) = (Vec::new(), random_extractions()?);
    for (cases, name, kind) in KINDS {
        for (title, case) in cases.parse::<Table>()? {
            match sides(&case, name, kind) {
                Ok(sides) => edited.extend(sides.map(|sides| (title, sides))),
                Err(fault) => faults.push(format!("{title}: {fault}")),
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    let wrapped = |(index, code)| format!("namespace Side{index} {{\n{code}\n}}\n");
    let program: String = edited.iter().flat_map(|(_, sides)| sides).enumerate().map(wrapped).collect();
    let output = run(&variables[0].1, &[RUNNER, &program].concat())?;
    let printed: HashMap<_, _> = output.split("\nSide").filter_map(|it| it.split_once(' ')).collect();
    for (index, (title, [_, code])) in edited.iter().enumerate() {
        let [old, new] = [0, 1].map(|side| printed[(2 * index + side).to_string().as_str()]);
        assert!(!old.is_empty() && old == new, "{title} prints {new} for {old}:\n{code}");
    }
    Ok(())
}

/// Every run of lines that is not refused. `TIMES` multiplies the number of methods.
fn random_extractions() -> Result<Vec<(String, Sides)>, Box<dyn Error>> {
    let (folder, mut edited) = (tempfile::tempdir()?, Vec::new());
    let count = 4 * env::var("TIMES").map_or(Ok(1), |it| it.parse::<u64>())?;
    for seed in 0..count {
        let (code, lines) = programs::program(seed);
        let (old, above) = (format!("{HEAD}{code}\n}}\n"), HEAD.lines().count() as u32 + 1);
        fs::write(folder.path().join("Main.cs"), &old)?;
        let project = Project::open(folder.path());
        for (first, last) in lines.clone().flat_map(|first| (first..lines.end).map(move |last| (first, last))) {
            let (first_line, last_line) = (first + above, last + above);
            let extract = Refactoring::Extract { path: "Main.cs".into(), first_line, last_line, name: "Moved".into() };
            for change in apply_all(&project, &[extract]).changes {
                let new = String::from_utf8(change.apply(Some(old.as_bytes()))?)?;
                edited.push((format!("seed {seed}, lines {first_line}-{last_line}"), [old.clone(), new]));
            }
        }
    }
    println!("{} random extractions", edited.len());
    assert!(edited.len() as u64 > 5 * count, "most extractions are refused");
    Ok(edited)
}

/// The code before and after, if it was edited and can run.
fn sides(case: &Value, name: &str, kind: Kind) -> Result<Option<Sides>, Box<dyn Error>> {
    let (folder, text) = (tempfile::tempdir()?, |key| case.get(key).and_then(Value::as_str));
    let (root, marked) = (folder.path(), format!("{HEAD}{}\n}}\n", text("code").unwrap_or_default()));
    let place = |(at, _)| {
        let before = marked[..at].replace(MARK, "");
        let column = before.chars().rev().take_while(|c| *c != '\n').count() as u32 + 1;
        Place { path: "Main.cs".into(), line: before.matches('\n').count() as u32 + 1, column }
    };
    fs::write(root.join("Main.cs"), marked.replace(MARK, ""))?;
    fs::write(root.join("Beside.cs"), text("beside").unwrap_or_default())?;
    fs::create_dir(root.join("obj"))?;
    for (key, path) in [("view", "View.cshtml"), ("data", "Data.xml"), ("built", "obj/Built.cs")] {
        text(key).map(|text| fs::write(root.join(path), text)).transpose()?;
    }
    let refactoring = kind(marked.match_indices(MARK).map(place).collect(), text("name").unwrap_or(name).into());
    let batch = apply_all(&Project::open(root), &[refactoring]);
    let read = || {
        Ok::<_, std::io::Error>(
            fs::read_to_string(root.join("Main.cs"))? + &fs::read_to_string(root.join("Beside.cs"))?,
        )
    };
    let old = read()?;
    for change in &batch.changes {
        fs::write(root.join(&change.path), change.apply(Some(&fs::read(root.join(&change.path))?))?)?;
    }
    let new = read()?;
    let mut pieces = case.get("gives").and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str);
    match (&batch.outcomes[0], text("refused")) {
        (Err(remark), Some(reason)) if remark.to_string().contains(reason) && old == new => Ok(None),
        (Err(remark), _) => Err(remark.to_string().into()),
        (Ok(_), None) if old != new && pieces.all(|piece| new.contains(piece)) => {
            Ok(case.get("runs").is_none().then_some([old, new]))
        }
        (Ok(_), _) => Err(format!("became\n{}", new.replace(HEAD, "")).into()),
    }
}

/// What a program prints, compiled by the SDK alone.
fn run(sdk: &Path, program: &str) -> Result<String, Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    let inside = |folder: PathBuf| Ok::<_, std::io::Error>(fs::read_dir(folder)?.flatten().map(|entry| entry.path()));
    let newest = |folder| inside(folder)?.max().ok_or_else(|| std::io::Error::other("the SDK lacks a part"));
    let references = newest(newest(sdk.join("packs/Microsoft.NETCore.App.Ref"))?.join("ref"))?;
    let version = references.to_string_lossy().rsplit("net").next().unwrap_or_default().to_owned() + ".0";
    let framework =
        format!(r#"{{"runtimeOptions":{{"framework":{{"name":"Microsoft.NETCore.App","version":"{version}"}}}}}}"#);
    fs::write(folder.path().join("all.runtimeconfig.json"), framework)?;
    fs::write(folder.path().join("all.cs"), program)?;
    let libraries = inside(references)?.filter(|it| it.extension().is_some_and(|it| it == "dll"));
    let compiler = newest(sdk.join("sdk"))?.join("Roslyn/bincore/csc.dll").display().to_string();
    let compiling = [compiler, "-out:all.dll".into(), "-warn:0".into(), "all.cs".into()].into_iter();
    let mut said = String::new();
    for args in [compiling.chain(libraries.map(|it| format!("-r:{}", it.display()))).collect(), vec!["all.dll".into()]]
    {
        let mut dotnet = Command::new(sdk.join("dotnet"));
        let output =
            dotnet.args(args).env("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1").current_dir(&folder).output()?;
        said = String::from_utf8([output.stdout, output.stderr].concat())?;
        assert!(output.status.success(), "{said}");
    }
    Ok(said)
}
