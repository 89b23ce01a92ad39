//! Reads `tests/cases/*.cases`. `tests/cases/README.md` describes the format.

#![allow(dead_code, reason = "each test binary uses its own part")]

use std::fs;
use std::path::Path;

use kubeargs_core::{Code, Options, Report, Source, analyze, next_fix};

pub struct Case {
    pub name: String,
    pub text: String,
    pub options: Options,
    /// Line, code, and a part of what the diagnostic says.
    pub diagnostics: Vec<(usize, String, String)>,
    pub claims: Vec<String>,
    /// After `>>> fixed` or `>>> TARGET`: that word, and the text that it must give.
    pub outcomes: Vec<(String, String)>,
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
    let mut parts = body.split("\n>>> ");
    let body = parts.next().unwrap();
    let outcomes = parts
        .map(|part| part.split_once('\n').unwrap())
        .map(|(word, text)| (word.into(), format!("{}\n", text.trim_end())))
        .collect();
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

/// Every input at hand: the cases, the samples, the page's examples, and the files below `KUBEARGS_INPUTS`.
pub fn inputs() -> Vec<(Source, Options)> {
    let mut inputs: Vec<_> =
        cases().into_iter().map(|case| (Source::new(case.name, case.text), case.options)).collect();
    inputs.extend(
        Code::ALL.iter().map(|code| (Source::new(code.as_str(), code.explanation().bad), Options::default())),
    );
    let mut folders = vec![Path::new(env!("CARGO_MANIFEST_DIR")).join("../../web/examples")];
    folders.extend(std::env::var_os("KUBEARGS_INPUTS").iter().flat_map(std::env::split_paths));
    while let Some(folder) = folders.pop() {
        for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            let name = path.to_string_lossy().into_owned();
            if path.is_dir() {
                folders.push(path);
            } else if [".yaml", ".tf", ".json"].iter().any(|end| name.ends_with(end))
                && !name.ends_with(".expect.json")
            {
                inputs.push((Source::from_bytes(name, &fs::read(path).unwrap()), Options::default()));
            }
        }
    }
    inputs
}

/// Applies fixes until none is left. Gives the text, and the files that it needs.
pub fn fix_all(source: &Source, options: &Options) -> (String, Vec<Source>) {
    let (mut text, mut files) = (source.text().to_owned(), Vec::new());
    for _ in 0..60 {
        let Some(fix) = next_fix(&Source::new("", &text), options, |_| true) else { return (text, files) };
        text = fix.apply(&text).unwrap();
        files.extend(fix.file);
    }
    panic!("the fixes of {} do not settle", source.name())
}
