//! Reads `tests/cases/*.cases`, whose format `tests/cases/README.md` describes, and collects the inputs of the
//! property tests.

#![allow(dead_code, reason = "each test binary uses its own part")]

pub mod conformance;
pub mod planting;

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use kubeargs_core::{Code, Options, Report, Source, analyze, next_fix};

pub struct Case {
    pub name: String,
    pub text: String,
    pub options: Options,
    /// Line, code, and a part of what the diagnostic says.
    pub diagnostics: Vec<(usize, String, String)>,
    pub claims: Vec<String>,
    /// The word after each `>>>`, which is `fixed` or a conversion target, and the expected output.
    pub outcomes: Vec<(String, String)>,
}

impl Case {
    pub fn analyze(&self, text: &str) -> Report {
        analyze(&[Source::new("case", text)], &self.options)
    }
}

pub fn cases() -> Vec<Case> {
    let paths = sorted_entries(&repository().join("tests/cases"));
    let files = paths.iter().filter(|path| path.extension().is_some_and(|extension| extension == "cases"));
    let cases: Vec<Case> = files
        .flat_map(|path| {
            let text = format!("\n{}", fs::read_to_string(path).unwrap());
            text.split("\n=== ").skip(1).map(parse).collect::<Vec<_>>()
        })
        .collect();
    assert!(!cases.is_empty());
    cases
}

fn parse(block: &str) -> Case {
    let (title, body) = block.split_once('\n').unwrap();
    let mut parts = body.split("\n>>> ");
    let body = parts.next().unwrap();
    let outcomes = parts
        .map(|part| part.split_once('\n').unwrap())
        .map(|(word, text)| (word.into(), format!("{}\n", text.trim_end())))
        .collect();
    let mut options = node_options();
    options.kubernetes_version = title.split_once(" @ ").map(|(_, version)| version.parse().unwrap());
    let mut case = Case {
        name: title.into(),
        text: String::new(),
        options,
        diagnostics: Vec::new(),
        claims: Vec::new(),
        outcomes,
    };
    for (index, line) in body.trim_end().lines().enumerate() {
        if let Some(claim) = line.strip_prefix("=> ") {
            case.claims.push(claim.to_owned());
            continue;
        }
        let mut parts = line.split(" #~ ");
        case.text += parts.next().unwrap().trim_end();
        case.text += "\n";
        for expectation in parts {
            let (code, words) = expectation.split_once(": ").unwrap_or((expectation, ""));
            case.diagnostics.push((index + 1, code.trim().to_owned(), words.trim().to_owned()));
        }
    }
    case
}

/// Every input of the property tests.
pub fn inputs() -> Vec<(Source, Options)> {
    [core_inputs(), bulk_inputs()].concat()
}

/// The cases, the samples in the explanations, and the page's examples: few enough to test exhaustively.
pub fn core_inputs() -> Vec<(Source, Options)> {
    let samples = Code::ALL.iter().map(|code| Source::new(code.as_str(), code.explanation().bad));
    let others = samples.chain(sources_below(&repository().join("web/examples")));
    let cases = cases().into_iter().map(|case| (Source::new(case.name, case.text), case.options));
    cases.chain(others.map(|source| (source, Options::default()))).collect()
}

/// The conformance inputs and the files below `KUBEARGS_INPUTS`. Identical texts are used once.
pub fn bulk_inputs() -> Vec<(Source, Options)> {
    let cases = conformance::suites().into_iter().flat_map(|suite| suite.cases);
    let mut sources: Vec<Source> = cases.map(|case| case.source).collect();
    for folder in std::env::var_os("KUBEARGS_INPUTS").iter().flat_map(std::env::split_paths) {
        sources.extend(sources_below(&folder));
    }
    let mut seen = HashSet::new();
    sources.retain(|source| seen.insert(source.text().to_owned()));
    sources.into_iter().map(|source| (source, Options::default())).collect()
}

fn sources_below(folder: &Path) -> Vec<Source> {
    let mut sources = Vec::new();
    for path in sorted_entries(folder) {
        let name = path.to_string_lossy();
        if path.is_dir() {
            sources.extend(sources_below(&path));
        } else if [".yaml", ".tf", ".json"].iter().any(|end| name.ends_with(end))
            && !name.ends_with(".expect.json")
        {
            sources.push(Source::from_bytes(name, &fs::read(&path).unwrap()));
        }
    }
    sources
}

fn sorted_entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    #[expect(clippy::disallowed_methods, reason = "not part of the page")]
    paths.sort();
    paths
}

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// The node that all expectations are written for.
fn node_options() -> Options {
    let mut options = Options::default();
    options.node_ip = Some("192.0.2.10".into());
    options.node_name = Some("cp-1".into());
    options
}

/// Applies single fixes until none is left, as a user of the page would. Returns the text, and the extra files that it needs.
pub fn fix_one_by_one(source: &Source, options: &Options) -> (String, Vec<Source>) {
    let (mut text, mut files) = (source.text().to_owned(), Vec::new());
    for _ in 0..60 {
        let Some(fix) = next_fix(&Source::new("", &text), options, |_| true) else { return (text, files) };
        text = fix.apply(&text).unwrap();
        files.extend(fix.file);
    }
    panic!("the fixes of {} never converge", source.name())
}
