//! The test frameworks, and what the runner says of a run.

use refactor_schemas::jobs::TestRun;

type Package = (&'static str, &'static str);

pub struct Framework {
    pub name: &'static str,
    /// How the names of its packages and assemblies start, in lower case.
    signs: &'static [&'static str],
    /// What a new project asks for.
    pub packages: &'static [Package],
}

pub const NAMES: [&str; 3] = [ALL[0].name, ALL[1].name, ALL[2].name];
pub const TEST_HOST: Package = ("Microsoft.NET.Test.Sdk", "17.11.1");

const ALL: [Framework; 3] = [
    Framework { name: "nunit", signs: &["nunit"], packages: &[("NUnit", "3.14.0"), ("NUnit3TestAdapter", "4.6.0")] },
    Framework {
        name: "xunit",
        signs: &["xunit"],
        packages: &[("xunit", "2.9.2"), ("xunit.runner.visualstudio", "2.8.2")],
    },
    Framework {
        name: "mstest",
        signs: &["mstest", "microsoft.visualstudio.qualitytools", "microsoft.visualstudio.testplatform"],
        packages: &[("MSTest.TestFramework", "3.6.1"), ("MSTest.TestAdapter", "3.6.1")],
    },
];

pub fn named(name: &str) -> Option<&'static Framework> {
    ALL.iter().find(|framework| framework.name == name)
}

pub fn of_project(text: &str) -> Option<&'static Framework> {
    let text = text.to_lowercase();
    let is_there =
        |sign: &&str| ["reference include", "sdk"].iter().any(|key| text.contains(&format!("{key}=\"{sign}")));
    ALL.iter().find(|framework| framework.signs.iter().any(is_there))
}

/// Reads `Failed test Shop.CartTests.Adds` and `C# tests: 2 passed, 1 failed, 0 skipped`.
pub fn read_output(output: &str) -> Option<TestRun> {
    let counts = output.lines().rev().find_map(|line| line.strip_prefix("C# tests: "))?.split(", ");
    let counts: Option<Vec<u32>> = counts.map(|count| count.split_once(' ')?.0.parse().ok()).collect();
    let [passed, _, skipped] = counts?[..] else { return None };
    let mut failed: Vec<_> =
        output.lines().filter_map(|it| it.strip_prefix("Failed test ")).map(String::from).collect();
    failed.dedup();
    Some(TestRun { passed, skipped, failed, ..TestRun::default() })
}
