//! The project that written tests belong in, and what makes them part of it.

use std::fs;
use std::path::{Component, Path, PathBuf};

use refactor_schemas::change::FileChange;

use super::frameworks::{self, Framework};
use crate::toolchain::{NewTests, TestHome};

const DEEPEST: usize = 6;
const END: &[u8] = b"</Project>";

/// A `.csproj`, by its path from the root.
struct Project {
    path: PathBuf,
    bytes: Vec<u8>,
    text: String,
}

/// A test project that refers to the subject's, else a folder beside the subject's for a new one.
pub fn test_home(root: &Path, subject: &str) -> Option<TestHome> {
    let own = Project::around(root, Path::new(subject))?;
    let others = Project::under(root, Path::new(""), DEEPEST).into_iter().filter(|other| other.refers_to(&own));
    let beside = own.folder().with_file_name(format!("{}.Tests", own.name()));
    let new = if own.folder() == Path::new("") { "tests".into() } else { beside };
    let existing = [own.path.clone()].into_iter().filter_map(|path| Project::at(root, path)).chain(others);
    let found = existing.filter_map(|it| Some((it.folder().to_owned(), Some(it.framework()?.name)))).next();
    let (folder, framework) = found.unwrap_or((new, None));
    Some(TestHome { folder: if folder == Path::new("") { ".".into() } else { spelt(&folder, "/") }, framework })
}

pub fn enlist(root: &Path, tests: &NewTests) -> Vec<FileChange> {
    let first = tests.files.first().map(|file| Path::new(&file.path)).filter(|path| path.is_relative());
    let Some((first, subject)) = first.zip(Project::around(root, Path::new(tests.subject))) else { return Vec::new() };
    let folder = first.parent().unwrap_or(first);
    match Project::around(root, first) {
        Some(home) if home.framework().is_some() || home.folder() == folder => {
            let listed = tests.files.iter().filter(|_| !home.is_sdk_style());
            let mut items: Vec<_> = listed.map(|file| home.item("Compile Include", Path::new(&file.path))).collect();
            if home.path != subject.path && !home.refers_to(&subject) {
                items.push(home.item("ProjectReference Include", &subject.path));
            }
            home.with_items(&items).into_iter().collect()
        }
        above => {
            // A project in the new style would take the tests for its own sources.
            let above = above.filter(Project::is_sdk_style);
            let removal = above.and_then(|it| it.with_items(&[it.item("Compile Remove", &folder.join("**"))]));
            new_project(folder, &subject, tests).into_iter().chain(removal).collect()
        }
    }
}

fn new_project(folder: &Path, subject: &Project, tests: &NewTests) -> Option<FileChange> {
    let path = folder.join(format!("{}.Tests.csproj", subject.name()));
    let project = Project { path, bytes: Vec::new(), text: String::new() };
    let own = between(&subject.text, "<TargetFramework>", "<").or(between(&subject.text, "<TargetFrameworks>", "<"));
    let target = match own.and_then(|all| all.split(';').next()) {
        _ if !subject.is_sdk_style() => "net48",
        Some(own) if own.starts_with("net") && !own.starts_with("netstandard") => own,
        _ => "net8.0",
    };
    let packages = frameworks::named(tests.framework)?.packages.iter().chain(&[frameworks::TEST_HOST]);
    let packages =
        packages.map(|(name, version)| format!(r#"<PackageReference Include="{name}" Version="{version}" />"#));
    let items = [project.item("ProjectReference Include", &subject.path)].into_iter().chain(packages);
    let items: String = items.chain(subject.libraries(folder)).map(|item| format!("    {item}\n")).collect();
    let text = format!(
        "<Project Sdk=\"Microsoft.NET.Sdk\">\n  <PropertyGroup>\n    <TargetFramework>{target}</TargetFramework>\n    \
         <IsPackable>false</IsPackable>\n  </PropertyGroup>\n  <ItemGroup>\n{items}  </ItemGroup>\n</Project>\n"
    );
    Some(FileChange::between(spelt(&project.path, "/"), None, text.as_bytes()))
}

impl Project {
    fn at(root: &Path, path: PathBuf) -> Option<Self> {
        let bytes = fs::read(root.join(path.extension().is_some_and(|it| it == "csproj").then_some(&path)?)).ok()?;
        Some(Self { text: String::from_utf8_lossy(&bytes).into(), bytes, path })
    }

    fn under(root: &Path, folder: &Path, depth: usize) -> Vec<Self> {
        let entries = fs::read_dir(root.join(folder)).into_iter().flatten().flatten();
        let mut names: Vec<_> = entries.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect();
        names.retain(|name| !name.starts_with('.') && !["bin", "obj", "packages", "node_modules"].contains(&&**name));
        names.sort();
        let inside = |path: PathBuf| match depth.checked_sub(1) {
            Some(depth) if root.join(&path).is_dir() => Self::under(root, &path, depth),
            _ => Self::at(root, path).into_iter().collect(),
        };
        names.iter().map(|name| folder.join(name)).flat_map(inside).collect()
    }

    /// The nearest above a file.
    fn around(root: &Path, file: &Path) -> Option<Self> {
        file.ancestors().skip(1).find_map(|folder| Self::under(root, folder, 0).into_iter().next())
    }

    fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    fn name(&self) -> String {
        self.path.file_stem().unwrap_or_default().to_string_lossy().into()
    }

    fn is_sdk_style(&self) -> bool {
        self.text.contains("Sdk=")
    }

    fn framework(&self) -> Option<&'static Framework> {
        frameworks::of_project(&self.text)
    }

    fn refers_to(&self, other: &Self) -> bool {
        let way = format!("\"{}\"", way(self.folder(), &other.path));
        self.text.replace('/', "\\").to_lowercase().contains(&way.to_lowercase())
    }

    fn item(&self, start: &str, path: &Path) -> String {
        format!(r#"<{start}="{}" />"#, way(self.folder(), path))
    }

    /// What an old-style project refers to, for one in `folder`. Such references are not passed on by themselves.
    fn libraries(&self, folder: &Path) -> Vec<String> {
        let reference = |rest: &str| {
            let (name, hint) = (rest.split(['"', ',']).next()?, between(rest, "<HintPath>", "<"));
            let moved = |hint: &str| {
                let below = hint.trim_start_matches("..\\");
                let home = self.folder().ancestors().nth((hint.len() - below.len()) / 3);
                let (home, rest) = home.map_or((self.folder(), hint), |home| (home, below));
                let is_relative = !hint.starts_with(['$', '/', '\\']) && !hint.contains(':');
                if is_relative {
                    format!("{}\\{rest}", way(folder, home)).trim_start_matches('\\').to_owned()
                } else {
                    hint.into()
                }
            };
            let hint = hint.map(|hint| format!(r#" HintPath="{}""#, moved(hint))).unwrap_or_default();
            Some(format!(r#"<Reference Include="{name}"{hint} />"#))
        };
        self.text
            .split("<Reference Include=\"")
            .skip(1)
            .filter(|_| !self.is_sdk_style())
            .filter_map(reference)
            .collect()
    }

    /// With those of the items that it lacks, after the last of its sources or else in a group of their own.
    fn with_items(&self, items: &[String]) -> Option<FileChange> {
        let newline = if self.text.contains("\r\n") { "\r\n" } else { "\n" };
        let new = items.iter().filter(|item| !self.text.contains(*item));
        let lines: String = new.map(|item| format!("    {item}{newline}")).collect();
        let find = |from: usize, word: &str| {
            Some(from + self.bytes[from..].windows(word.len()).position(|it| it == word.as_bytes())?)
        };
        let sources = find(0, "<ItemGroup>").and_then(|first| find(first, "<Compile Include"));
        let is_plain = |at: &usize| {
            let before = String::from_utf8_lossy(&self.bytes[..*at]);
            before.rfind("<ItemGroup") == before.rfind("<ItemGroup>") && before.rfind("<!--") <= before.rfind("-->")
        };
        let (tag, text) = match sources.filter(is_plain).and_then(|at| find(at, "</ItemGroup>")) {
            _ if lines.is_empty() => return None,
            Some(end) => (end, lines),
            None => (
                self.bytes.windows(END.len()).rposition(|it| it == END)?,
                format!("  <ItemGroup>{newline}{lines}  </ItemGroup>{newline}"),
            ),
        };
        let at = self.bytes[..tag].iter().rposition(|byte| !b" \t".contains(byte)).map_or(0, |last| last + 1);
        let new = [&self.bytes[..at], text.as_bytes(), &self.bytes[at..]].concat();
        Some(FileChange::between(spelt(&self.path, "/"), Some(&self.bytes), &new))
    }
}

fn between<'t>(text: &'t str, start: &str, end: &str) -> Option<&'t str> {
    Some(text.split_once(start)?.1.split_once(end)?.0.trim())
}

/// From a folder to a path, as the value of an attribute. It is ASCII, so it suits a project file in any encoding.
fn way(folder: &Path, path: &Path) -> String {
    let shared = folder.components().zip(path.components()).take_while(|(one, other)| one == other).count();
    let up = folder.components().skip(shared).map(|_| Component::ParentDir);
    let escaped = |letter: char| match letter {
        '%' | '$' | '@' | ';' | '\'' | '?' => format!("%{:02X}", u32::from(letter)),
        _ if !letter.is_ascii() || "&<>\"".contains(letter) => format!("&#{};", u32::from(letter)),
        _ => letter.into(),
    };
    spelt(&up.chain(path.components().skip(shared)).collect::<PathBuf>(), "\\").chars().map(escaped).collect()
}

fn spelt(path: &Path, separator: &str) -> String {
    path.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join(separator)
}

#[cfg(test)]
mod tests {
    use super::*;

    const LIBRARY: &str =
        "<Project Sdk=\"Microsoft.NET.Sdk\">\n  <TargetFramework>net6.0</TargetFramework>\n</Project>\n";

    /// The folder for the tests of `subject`, and each project file once they are there.
    fn placed(files: &[(&str, &[u8])], subject: &str) -> (TestHome, Vec<(String, Vec<u8>)>) {
        let root = tempfile::tempdir().unwrap();
        for (path, bytes) in files.iter().map(|(path, bytes)| (root.path().join(path), bytes)) {
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, bytes).unwrap();
        }
        let home = test_home(root.path(), subject).unwrap();
        let files = [FileChange::between(format!("{}/R&DTests.cs", home.folder), None, b"")];
        let changes = enlist(root.path(), &NewTests { subject, framework: "xunit", files: &files });
        let after = |change: &FileChange| change.apply(fs::read(root.path().join(&change.path)).ok().as_deref());
        (home, changes.iter().map(|change| (change.path.clone(), after(change).unwrap())).collect())
    }

    #[test]
    fn an_old_style_test_project_lists_the_file_and_keeps_its_bytes() {
        let start =
            b"<!-- \xa9 -->\r\n<Project>\r\n  <ItemGroup>\r\n    <Reference Include=\"nunit.framework\" />\r\n    \
            <ProjectReference Include=\"..\\shop\\Shop.csproj\" />\r\n    <Compile Include=\"Old.cs\" />\r\n";
        let end = b"  </ItemGroup>\r\n</Project>";
        let files = [("Shop/Shop.csproj", LIBRARY.as_bytes()), ("Specs/Specs.csproj", &[&start[..], end].concat())];
        let (home, changed) = placed(&files, "Shop/Cart.cs");
        assert_eq!(home, TestHome { folder: "Specs".into(), framework: Some("nunit") });
        let listed = [&start[..], b"    <Compile Include=\"R&#38;DTests.cs\" />\r\n", end].concat();
        assert_eq!(changed, [("Specs/Specs.csproj".into(), listed)]);
    }

    #[test]
    fn a_new_project_is_kept_out_of_the_one_above_it() {
        let (_, changed) = placed(&[("Shop.csproj", LIBRARY.as_bytes())], "Cart.cs");
        let [(path, new), (_, above)] = &changed[..] else { panic!("{changed:?}") };
        let (new, above) = (String::from_utf8_lossy(new), String::from_utf8_lossy(above));
        assert_eq!(path, "tests/Shop.Tests.csproj");
        assert!([r#""..\Shop.csproj""#, ">net6.0<", r#""xunit""#].iter().all(|part| new.contains(part)), "{new}");
        assert!(above.ends_with("    <Compile Remove=\"tests\\**\" />\n  </ItemGroup>\n</Project>\n"), "{above}");
    }
}
