//! Reads `tests/conformance/`. Its README describes the format.

use std::fs;
use std::path::{Path, PathBuf};

use kubeargs_core::{Code, Component, NodeRole, Options, Source};
use serde::Deserialize;

use super::{node_options, repository, sorted_entries};

const SUFFIX: &str = ".expect.json";

pub struct Suite {
    pub name: String,
    pub cases: Vec<Case>,
}

pub struct Case {
    /// Named `SUITE/FILE`.
    pub source: Source,
    pub runs: Vec<Run>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Expectation {
    about: String,
    oracle: String,
    runs: Vec<Run>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Run {
    kubernetes: Option<Vec<String>>,
    #[serde(default)]
    options: Vec<String>,
    consumer: Option<Consumer>,
    pub errors: bool,
    #[serde(default)]
    pub diagnostics: Vec<ExpectedDiagnostic>,
    #[serde(default)]
    pub absent: Vec<Code>,
    #[serde(default)]
    pub commands: Vec<ExpectedCommand>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Consumer {
    Accepts,
    Warns,
    Rejects,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ExpectedDiagnostic {
    pub code: Code,
    pub line: Option<Lines>,
    pub column: Option<usize>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(untagged)]
pub enum Lines {
    One(usize),
    Range(usize, usize),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ExpectedCommand {
    pub component: Component,
    pub node: NodeRole,
    pub args: Option<Vec<String>>,
    pub ordered: Option<bool>,
    #[serde(default)]
    pub includes: Vec<String>,
    #[serde(default)]
    pub excludes: Vec<String>,
}

/// One analysis that a run asks for.
pub struct Call {
    /// The version and any other options, for headings and failure messages.
    pub label: String,
    pub options: Options,
}

impl Run {
    /// One call for each of the run's versions.
    pub fn calls(&self) -> Vec<Call> {
        match self.kubernetes.as_deref() {
            None => vec![self.call(None)],
            Some([]) => panic!("`kubernetes` is empty, so the run would check nothing"),
            Some(versions) => versions.iter().map(|version| self.call(Some(version))).collect(),
        }
    }

    fn call(&self, version: Option<&str>) -> Call {
        let mut options = node_options();
        for option in self.options.chunks(2) {
            match option.iter().map(String::as_str).collect::<Vec<_>>()[..] {
                ["--node-ip", address] => options.node_ip = Some(address.into()),
                ["--node-name", name] => options.node_name = Some(name.into()),
                ["--as", format] => options.read_as = serde_json::from_value(format.into()).unwrap(),
                [name @ ("--kind-version" | "--talos-version"), version] => {
                    let installer = if name == "--kind-version" { "kind" } else { "Talos" };
                    _ = options.installer_versions.insert(installer.into(), version.parse().unwrap())
                }
                _ => panic!("unknown option in a conformance case: {option:?}"),
            }
        }
        options.kubernetes_version = version.map(|version| version.parse().unwrap());
        let mut label = vec![version.unwrap_or("as written")];
        label.extend(self.options.iter().map(String::as_str));
        Call { label: label.join(" "), options }
    }
}

impl Lines {
    pub fn contains(self, line: usize) -> bool {
        match self {
            Self::One(only) => line == only,
            Self::Range(first, last) => (first..=last).contains(&line),
        }
    }
}

pub fn suites() -> Vec<Suite> {
    let folders = sorted_entries(&root()).into_iter().filter(|path| path.is_dir());
    let suites: Vec<Suite> = folders.map(|folder| suite(file_name(&folder))).collect();
    assert!(!suites.is_empty());
    suites
}

/// The case whose input is `SUITE/FILE`.
pub fn case(name: &str) -> Case {
    let input = root().join(name);
    let read = |path: &Path| fs::read(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    let expectation: Expectation = serde_json::from_slice(&read(&input.with_extension(&SUFFIX[1..])))
        .unwrap_or_else(|error| panic!("the expectation of {name}: {error}"));
    assert!(!expectation.runs.is_empty(), "{name} has no runs");
    Case { source: Source::from_bytes(name, &read(&input)), runs: expectation.runs }
}

fn suite(name: &str) -> Suite {
    let paths = sorted_entries(&root().join(name));
    let files = paths.iter().map(|path| file_name(path)).filter(|file| !file.starts_with('.'));
    let (expectations, inputs): (Vec<_>, Vec<_>) = files.partition(|file| file.ends_with(SUFFIX));
    let cases: Vec<Case> = inputs.iter().map(|file| case(&format!("{name}/{file}"))).collect();
    assert!(!cases.is_empty(), "the suite {name} has no cases");
    assert_eq!(cases.len(), expectations.len(), "each expectation in {name} needs exactly one input");
    Suite { name: name.into(), cases }
}

fn root() -> PathBuf {
    repository().join("tests/conformance")
}

fn file_name(path: &Path) -> &str {
    path.file_name().unwrap().to_str().unwrap()
}
