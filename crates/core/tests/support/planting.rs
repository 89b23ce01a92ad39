//! Plants a marker in every place of an input, without the help of the code under test.

use std::collections::BTreeSet;

use regex_lite::{Captures, Regex};
use serde::Deserialize;
use serde_yaml::Value;

const MARK: &str = "planted";
/// These say what the values next to them are, so they stay.
const SIGNPOSTS: [&str; 6] = ["apiVersion", "encoding", "kind", "name", "op", "path"];

#[derive(Default)]
pub struct Planted {
    pub text: String,
    /// The place of each marker, as `parent.field`.
    pub places: Vec<String>,
}

pub fn markers_in(text: &str) -> impl Iterator<Item = usize> {
    text.split(MARK).skip(1).filter_map(|rest| rest.split_once('x')?.0.parse().ok())
}

pub fn kept_fields() -> impl Iterator<Item = &'static str> {
    let lines = include_str!("../../../../tests/cases/kept-fields.txt").lines();
    lines.filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace)
}

pub fn is_listed(place: &str, kept: &BTreeSet<&str>) -> bool {
    let (parent, field) = place.split_once('.').unwrap_or(("", place));
    [place, field, &format!("{parent}.*")].iter().any(|form| kept.contains(form))
}

pub fn takes_credential(flag: &str) -> bool {
    ["--discovery", "--manifest-url-header"].iter().any(|start| flag.starts_with(start))
}

impl Planted {
    fn marker(&mut self, place: String) -> String {
        self.places.push(place);
        format!("{MARK}{}x", self.places.len() - 1)
    }

    fn stream(&mut self, text: &str) -> Option<String> {
        let documents = serde_yaml::Deserializer::from_str(text).map(|one| Value::deserialize(one).ok());
        let mut documents: Vec<Value> = documents.collect::<Option<_>>()?;
        documents.retain(|document| !document.is_null());
        documents.iter().all(Value::is_mapping).then_some(())?;
        documents.iter_mut().for_each(|document| self.value(document, "", ""));
        let texts = documents.iter().map(|document| serde_yaml::to_string(document).ok());
        Some(texts.collect::<Option<Vec<_>>>()?.join("---\n"))
    }

    fn value(&mut self, value: &mut Value, parent: &str, field: &str) {
        match value {
            Value::Mapping(map) => {
                // What a patch's value holds depends on its path.
                let target = map.get("op").and(map.get("path")).and_then(Value::as_str).map(str::to_owned);
                let steps = target.iter().flat_map(|path| path.rsplit('/'));
                let steps: Vec<&str> = steps.filter(|step| step.len() > 2).chain(["", ""]).collect();
                for (key, value) in map.iter_mut() {
                    match key.as_str().unwrap_or_default() {
                        "value" if target.is_some() => self.value(value, steps[1], steps[0]),
                        "valueFrom" if target.is_some() => {}
                        name if SIGNPOSTS.contains(&name) => {}
                        name => self.value(value, field, name),
                    }
                }
                if !map.is_empty() && !field.to_lowercase().contains("args") {
                    map.insert("remark".into(), self.marker(format!("{field}.remark")).into());
                }
            }
            Value::Sequence(items) => items.iter_mut().for_each(|item| self.value(item, parent, field)),
            Value::String(text) => {
                let embedded = text.contains("kind: ").then(|| self.stream(text)).flatten();
                *text = embedded.unwrap_or_else(|| self.marker(format!("{parent}.{field}")));
            }
            _ => {}
        }
    }
}

pub fn in_yaml_values(text: &str) -> Option<Planted> {
    let mut planted = Planted::default();
    planted.text = planted.stream(text)?;
    Some(planted)
}

pub fn in_hcl_strings(text: &str) -> Option<Planted> {
    text.contains("resource \"").then_some(())?;
    let line =
        Regex::new(r#"(?m)^ *(?:\w+ +)?(?:"\w+" +)?"?(\w+)"? *=? *\{$|^( *"?([\w-]+)"? *= *)"[^"$\\]*"$"#)
            .unwrap();
    let (mut planted, mut parent) = (Planted::default(), String::new());
    let replace = |found: &Captures| match found.get(1) {
        Some(block) => {
            block.as_str().clone_into(&mut parent);
            found[0].to_owned()
        }
        None => format!("{}\"{}\"", &found[2], planted.marker(format!("{parent}.{}", &found[3]))),
    };
    planted.text = line.replace_all(text, replace).into_owned();
    Some(planted)
}

/// Broken text gets these too. In a block of text or in `kubectl describe`, a comment would be a part of the value.
pub fn in_comments(text: &str) -> Option<Planted> {
    (!text.contains("Command:\n")).then_some(())?;
    let (mut planted, mut block) = (Planted::default(), None);
    for line in text.lines() {
        let indent = line.len() - line.trim_start().len();
        block = block.filter(|outer| indent > *outer || line.trim().is_empty());
        let is_whole = ['"', '\''].iter().all(|quote| line.matches(*quote).count() % 2 == 0);
        let comment =
            match block.is_none() && is_whole && line.contains([':', '=', '#']) && !line.ends_with('\\') {
                true => format!(" # {}", planted.marker("a comment".into())),
                false => String::new(),
            };
        planted.text += &format!("{line}{comment}\n");
        block =
            block.or(line.trim_end().trim_end_matches(['-', '+']).ends_with(['|', '>']).then_some(indent));
    }
    Some(planted)
}
