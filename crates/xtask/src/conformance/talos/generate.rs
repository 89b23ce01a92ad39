//! Generates whole configs, strategic patches and JSON patches from a seed. Each makes up to three changes to a
//! config that talosctl wrote: a value from `settings.txt`, a fault in a key, or a wrong type anywhere in the schema.

use anyhow::Result;
use fastrand::Rng;
use serde_yaml::{Mapping, Value};

use crate::process::root;

const SETTINGS: &str = include_str!("settings.txt");

pub struct Sample {
    pub config: String,
    pub patch: Option<String>,
    /// For a report. The config itself has keys in it.
    pub changes: Vec<String>,
}

pub struct Generator {
    /// The main document and the others, of a control-plane node and of a worker.
    bases: [(Value, String); 2],
    /// The object, name and shapes of each field that this release has.
    fields: Vec<Vec<String>>,
}

/// A path in the main document or in a document of some kind, and YAML in flow style.
struct Change {
    path: Vec<String>,
    value: String,
    /// The key appears twice.
    is_repeated: bool,
}

impl Generator {
    pub fn new(control_plane: &str, worker: &str, version: &str) -> Result<Self> {
        let split = |text: &str| -> Result<_> {
            let (main, others) = text.split_at(text.find("---\n").unwrap_or(text.len()));
            Ok((serde_yaml::from_str(main)?, others.to_owned()))
        };
        let minor: u16 = version.split('.').nth(1).unwrap_or_default().parse()?;
        let has = |releases: &str| {
            let (first, last) = releases.split_once('-').unwrap_or((releases, releases));
            releases == "*"
                || first.parse().is_ok_and(|first: u16| first <= minor)
                    && last.parse().is_ok_and(|last: u16| minor <= last)
        };
        let table = std::fs::read_to_string(root().join("crates/core/data/schemas/talos.tsv"))?;
        let rows =
            table.lines().filter_map(|line| line.split_once('\t')).filter(|(releases, _)| has(releases));
        let fields = rows.map(|(_, row)| row.split('\t').map(str::to_owned).collect()).collect();
        Ok(Self { bases: [split(control_plane)?, split(worker)?], fields })
    }

    pub fn sample(&self, seed: u64) -> Sample {
        let rng = &mut Rng::with_seed(seed);
        let is_worker = rng.u8(..8) == 0;
        let (main, others) = &self.bases[usize::from(is_worker)];
        let mut changes: Vec<Change> = Vec::new();
        for _ in 0..rng.usize(1..=3) {
            let change = self.change(rng);
            let overlaps =
                |other: &Change| other.path.starts_with(&change.path) || change.path.starts_with(&other.path);
            if !changes.iter().any(overlaps) {
                changes.push(change);
            }
        }
        let (documents, fields): (Vec<&Change>, Vec<_>) =
            changes.iter().partition(|change| change.path[0].ends_with("Config"));
        let added: String = documents.iter().map(|change| document(change)).collect();
        let whole = printed(main.clone(), &[]);
        let (config, patch) = match rng.u8(..3) {
            0 => (
                printed(main.clone(), &fields)
                    + if added.contains("Hostname") { "" } else { others }
                    + &added,
                None,
            ),
            1 if documents.is_empty() => {
                let operations = fields.iter().map(|change| operation(main, change, rng)).collect();
                (whole + if rng.u8(..10) == 0 { others } else { "" }, Some(operations))
            }
            _ if fields.is_empty() => (whole + others, Some(added)),
            _ => {
                // Without a section, nothing would show that the patch is for Talos.
                let has_section = fields.iter().any(|change| change.path.len() > 1);
                let start = if has_section { "" } else { "version: v1alpha1\nmachine: {}\n" };
                (whole + others, Some(start.to_owned() + &printed(Mapping::new().into(), &fields) + &added))
            }
        };
        let described = changes.iter().map(|change| format!("{}: {}", change.path.join("."), change.value));
        let changes =
            described.chain(is_worker.then(|| "on a worker".to_owned())).chain(patch.clone()).collect();
        Sample { config, patch, changes }
    }

    fn change(&self, rng: &mut Rng) -> Change {
        if rng.u8(..10) == 0 {
            return self.wrong_type(rng);
        }
        let rows: Vec<_> = SETTINGS.lines().filter_map(|line| line.split_once(" = ")).collect();
        let (path, values) = rows[rng.usize(..rows.len())];
        let values: Vec<&str> = values.split(" | ").collect();
        let value = if rng.bool() { values[0] } else { values[rng.usize(..values.len())] };
        let mut path: Vec<String> = path.split('.').map(str::to_owned).collect();
        let last = path.len() - 1;
        let fault = rng.u8(..30);
        match fault {
            0 => _ = path[last].pop(),
            1 => path[last] = path[last].to_uppercase(),
            2 if last > 1 => _ = path.remove(last - 1),
            _ => {}
        }
        Change { path, value: value.to_owned(), is_repeated: fault == 3 }
    }

    /// Walks down the schema at random, and writes what no field of that shape takes.
    fn wrong_type(&self, rng: &mut Rng) -> Change {
        let pick = |rng: &mut Rng, is_wanted: &dyn Fn(&[String]) -> bool| {
            rng.choice(Vec::from_iter(self.fields.iter().filter(|row| is_wanted(row))))
        };
        let kind = pick(rng, &|row| row[1] == "v1alpha1").filter(|_| rng.u8(..3) == 0);
        let mut path = Vec::from_iter(kind.map(|row| row[0][1..].to_owned()));
        let mut shape = kind.map_or("Config", |row| &row[2]);
        while let Some(field) =
            pick(rng, &|row| row[0] == shape && !matches!(&*row[1], "apiVersion" | "kind"))
        {
            path.push(field[1].clone());
            shape = field[2].split(' ').next().unwrap_or_default();
        }
        let wrong: &[&str] = match shape {
            "string" => &["{a: b}"],
            "list" => &["text", "{a: b}"],
            "map" | "embedded" => &["text", "[a]"],
            _ => &["text", "[a]", "\"1\"", "{a: b}"],
        };
        Change { path, value: wrong[rng.usize(..wrong.len())].to_owned(), is_repeated: false }
    }
}

fn nested(path: &[String], value: &str) -> String {
    path.iter().rev().fold(value.to_owned(), |inner, key| format!("{{{key}: {inner}}}"))
}

fn document(change: &Change) -> String {
    let fields = nested(&change.path[1..], &change.value);
    format!("---\n{{apiVersion: v1alpha1, kind: {}, {}\n", change.path[0], &fields[1..])
}

/// serde_yaml would respell a scalar, so each value goes in as a marker, which its text then replaces.
fn printed(mut root: Value, changes: &[&Change]) -> String {
    for (index, change) in changes.iter().enumerate() {
        let mut node = &mut root;
        for key in &change.path {
            if !node.is_mapping() {
                *node = Mapping::new().into();
            }
            node = &mut node[key];
        }
        *node = format!("marker{index}x").into();
    }
    let mut text = String::new();
    for line in serde_yaml::to_string(&root).expect("a tree can be printed").lines() {
        let found = changes
            .iter()
            .enumerate()
            .find_map(|(index, change)| Some((line.strip_suffix(&format!("marker{index}x"))?, change)));
        text += &match found {
            Some((start, change)) => {
                format!("{start}{}\n", change.value).repeat(1 + usize::from(change.is_repeated))
            }
            None => format!("{line}\n"),
        };
    }
    text
}

/// Mostly adds at the first key that the config lacks, as `add` needs its parent.
fn operation(main: &Value, change: &Change, rng: &mut Rng) -> String {
    let mut node = main;
    let present = change.path.iter().take_while(|key| {
        node = &node[*key];
        node.is_mapping()
    });
    let depth = if rng.u8(..8) == 0 { change.path.len() } else { change.path.len().min(present.count() + 1) };
    let (path, value) = (change.path[..depth].join("/"), nested(&change.path[depth..], &change.value));
    format!("- op: {}\n  path: /{path}\n  value: {value}\n", if rng.u8(..4) == 0 { "replace" } else { "add" })
}
