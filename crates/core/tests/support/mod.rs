//! Reads `tests/cases/*.cases`. `tests/cases/README.md` describes the format.

#![allow(dead_code, reason = "each test binary uses its own part")]

use std::fs;
use std::path::Path;

use kubeargs_core::{Options, Report, Source, analyze};

pub struct Case {
    pub name: String,
    pub text: String,
    pub options: Options,
    /// Line, code, and a part of what the diagnostic says.
    pub diagnostics: Vec<(usize, String, String)>,
    pub claims: Vec<String>,
}

impl Case {
    pub fn analyze(&self, text: &str) -> Report {
        analyze(&[Source::new("case", text)], &self.options)
    }
}

pub fn cases() -> Vec<Case> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/cases");
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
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
    let mut options = Options::default();
    options.node_ip = Some("192.0.2.10".into());
    options.node_name = Some("cp-1".into());
    options.kubernetes_version = title.split_once(" @ ").map(|(_, version)| version.parse().unwrap());
    let mut case = Case {
        name: title.into(),
        text: String::new(),
        options,
        diagnostics: Vec::new(),
        claims: Vec::new(),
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
