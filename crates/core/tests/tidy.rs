//! Checks the shape of the core: which way imports go, and who may name an installer.

use std::fs;
use std::path::{Path, PathBuf};

use regex_lite::Regex;

const LAYERS: [&str; 13] = [
    "base",
    "diagnostic",
    "syntax",
    "secrets",
    "catalog",
    "schema",
    "model",
    "rules",
    "installers",
    "pipeline",
    "privacy",
    "api",
    "features",
];
const FEATURES: [&str; 7] = ["compare", "guard", "convert", "fix", "assist", "share", "repository"];

#[test]
fn imports_go_only_downwards() {
    let mut upward = Vec::new();
    for (module, text) in modules() {
        let module: Vec<&str> = module.iter().map(String::as_str).collect();
        upward.extend(
            upward_paths(&module, &text).iter().map(|path| format!("{} uses {path}", module.join("::"))),
        );
    }
    assert!(upward.is_empty(), "\n{}", upward.join("\n"));
}

#[test]
fn each_form_of_upward_import_is_found() {
    for (module, text) in [
        ("schema::check", "use crate::installers::ALL;"),
        ("schema::check", "use crate::{base::Span, model::{Kind, Site}};"),
        ("schema::check", "let all = crate::pipeline::run();"),
        ("schema::check", "use super::super::model::Kind;"),
        ("schema", "use super::model;"),
        ("base::span", "use crate::Report;"),
        ("base::span", "use crate::*;"),
        ("features::compare::running", "use crate::features::convert::convert;"),
        ("features::compare", "use super::{fix, share};"),
    ] {
        assert!(!upward_paths(&module.split("::").collect::<Vec<_>>(), text).is_empty(), "{module}: {text}");
    }
    assert!(
        upward_paths(&["features", "fix"], "use super::compare; use crate::{api, base::Span};").is_empty()
    );
}

#[test]
fn only_the_registry_names_an_installer() {
    let modules = modules();
    let installers: Vec<&String> = modules
        .iter()
        .filter(|(module, _)| module.len() == 3 && module[0] == "installers")
        .map(|(module, _)| &module[1])
        .collect();
    assert!(!installers.is_empty());
    // The index of explanations must reach the rules that only one installer has.
    let outside =
        modules.iter().filter(|(module, _)| module[0] != "installers" && *module != ["api", "explanations"]);
    for (module, text) in outside {
        for path in paths(&module.iter().map(String::as_str).collect::<Vec<_>>(), text) {
            let names_one =
                path[0] == "installers" && path.get(1).is_some_and(|name| installers.contains(&name));
            assert!(!names_one, "{} uses {}", module.join("::"), path.join("::"));
        }
    }
}

fn upward_paths(module: &[&str], text: &str) -> Vec<String> {
    // Anything that is not a layer comes through the crate's root, which is above them all.
    let rank = |path: &[&str]| {
        let position = |names: &[&str], name: Option<&&str>| names.iter().position(|own| Some(own) == name);
        let layer = position(&LAYERS, path.first()).unwrap_or(usize::MAX);
        (layer, position(&FEATURES, path.get(1)).filter(|_| path[0] == "features"))
    };
    assert!(LAYERS.contains(&module[0]), "{} is not a layer", module[0]);
    let is_upward =
        |path: &Vec<String>| rank(&path.iter().map(String::as_str).collect::<Vec<_>>()) > rank(module);
    paths(module, text).into_iter().filter(is_upward).map(|path| path.join("::")).collect()
}

/// Every path in a module that starts with `crate`, `super` or `installers`, from the crate's root.
fn paths(module: &[&str], text: &str) -> Vec<Vec<String>> {
    // A test module's `super` is the file itself.
    let code = text.split("#[cfg(test)]").next().unwrap();
    let found = Regex::new(r"\b(crate|super|installers)::([\w:]*\{[^;]*\}|[\w:*]+)").unwrap();
    let absolute = |path: String| {
        let mut absolute: Vec<String> = module.iter().map(|name| name.to_string()).collect();
        for (index, step) in path.split("::").enumerate() {
            match step {
                "crate" => absolute.clear(),
                "installers" if index == 0 => absolute = vec![step.to_owned()],
                "super" => _ = absolute.pop(),
                _ => absolute.push(step.to_owned()),
            }
        }
        absolute
    };
    found.find_iter(code).flat_map(|tree| flatten(tree.as_str())).map(absolute).collect()
}

/// Expands `a::{b, c::{d}}` to `a::b` and `a::c::d`.
fn flatten(tree: &str) -> Vec<String> {
    let (mut parents, mut current, mut paths) = (Vec::new(), String::new(), Vec::new());
    for character in tree.chars().chain([',']).filter(|character| !character.is_whitespace()) {
        match character {
            '{' => parents.push(std::mem::take(&mut current)),
            ',' | '}' => {
                if !current.is_empty() {
                    paths.push(parents.concat() + &std::mem::take(&mut current));
                }
                if character == '}' {
                    parents.pop();
                }
            }
            _ => current.push(character),
        }
    }
    paths
}

/// Each file but the crate's root, with the path of its module.
fn modules() -> Vec<(Vec<String>, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let module = |file: PathBuf| {
        let path = file.strip_prefix(&root).unwrap().with_extension("");
        let names = path.iter().map(|name| name.to_str().unwrap().to_owned()).filter(|name| name != "mod");
        (names.collect(), fs::read_to_string(file).unwrap())
    };
    rust_files(&root).into_iter().filter(|file| *file != root.join("lib.rs")).map(module).collect()
}

fn rust_files(path: &Path) -> Vec<PathBuf> {
    if path.is_dir() {
        return fs::read_dir(path).unwrap().flat_map(|entry| rust_files(&entry.unwrap().path())).collect();
    }
    Vec::from_iter(path.extension().is_some_and(|extension| extension == "rs").then(|| path.to_owned()))
}
