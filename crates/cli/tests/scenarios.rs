//! Runs the scripts in `tests/scenarios/`, whose README describes their format.
#![cfg(unix)]

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use rayon::prelude::*;

const SCENARIOS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/scenarios");

#[test]
fn every_scenario_passes() {
    let paths = fs::read_dir(SCENARIOS).unwrap().map(|entry| entry.unwrap().path());
    let groups = paths.filter(|path| path.extension().is_some_and(|extension| extension == "txt"));
    let texts: Vec<String> = groups.map(|path| fs::read_to_string(path).unwrap()).collect();
    let scenarios: Vec<_> = texts.iter().flat_map(|text| sections(text, "=== ")).collect();
    assert!(!scenarios.is_empty());
    let failures: Vec<String> = scenarios
        .par_iter()
        .filter_map(|(name, body)| Some(format!("{name}: {}", run(body).err()?)))
        .collect();
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

/// The name and the text of each section whose first line starts with `mark`.
fn sections<'a>(text: &'a str, mark: &str) -> Vec<(&'a str, String)> {
    let mut sections: Vec<(&str, String)> = Vec::new();
    for line in text.split_inclusive('\n') {
        match (line.strip_prefix(mark), sections.last_mut()) {
            (Some(name), _) => sections.push((name.trim(), String::new())),
            (None, Some((_, body))) => body.push_str(line),
            (None, None) => {}
        }
    }
    sections
}

fn run(scenario: &str) -> Result<(), String> {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in sections(scenario, "--- ") {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let output = Command::new("bash")
        .args(["-c", r#". "$0"; . ./script"#])
        .arg(Path::new(SCENARIOS).join("functions.sh"))
        .env("KUBEARGS_FOLDER", Path::new(env!("CARGO_BIN_EXE_kubeargs")).parent().unwrap())
        .env_remove("CLICOLOR_FORCE")
        .current_dir(&folder)
        .stdin(Stdio::null())
        .output()
        .unwrap();
    output.status.success().then_some(()).ok_or_else(|| String::from_utf8_lossy(&output.stderr).into_owned())
}
