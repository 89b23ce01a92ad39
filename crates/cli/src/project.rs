//! `.kubeargs.yaml`: the options that a repository sets for everyone who checks it.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use kubeargs_core::{Code, Options, Version};
use serde::Deserialize;
use serde::de::{self, Deserializer, MapAccess, Visitor};

use crate::error::{Error, Result};
use crate::input;

pub const FILE_NAME: &str = ".kubeargs.yaml";
/// The YAML library takes quadratic time on deep nesting.
const MAX_BYTES: usize = 32 << 10;

#[derive(Clone, Default)]
pub struct Project {
    /// `None` if there is no project file.
    pub path: Option<PathBuf>,
    pub deny_warnings: bool,
    ignored: Vec<Code>,
    kubernetes_version: Option<Version>,
    variables: BTreeMap<String, String>,
    excluded: Option<Gitignore>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case", expecting = "a map of settings")]
struct Written {
    kubernetes_version: Option<Parsed<Version>>,
    exclude: Vec<Parsed<Pattern>>,
    ignore: Vec<Parsed<IgnoredCode>>,
    variables: Variables,
    deny_warnings: bool,
}

impl Project {
    /// Reads the nearest project file in or above a folder, whose path must be absolute.
    pub fn find(folder: &Path) -> Result<Self> {
        let mut paths = folder.ancestors().map(|folder| folder.join(FILE_NAME));
        match paths.find(|path| path.symlink_metadata().is_ok()) {
            Some(path) => Self::parse(input::read(&path)?.text(), &path),
            None => Ok(Self::default()),
        }
    }

    pub fn parse(text: &str, path: &Path) -> Result<Self> {
        let fault = |(line, column), message| Error::Project { path: path.into(), line, column, message };
        if text.len() > MAX_BYTES {
            return Err(fault((1, 1), format!("the file is larger than {} KiB", MAX_BYTES >> 10)));
        }
        let text = text.trim_start_matches('\u{feff}');
        let written: Option<Written> = serde_yaml::from_str(text).map_err(|error| {
            let place = error.location().map_or((1, 1), |at| (at.line(), at.column()));
            let message =
                error.to_string().replacen(&format!(" at line {} column {}", place.0, place.1), "", 1);
            fault(place_of_duplicate(text, &message, place).unwrap_or(place), message)
        })?;
        let written = written.unwrap_or_default();
        let mut excluded = GitignoreBuilder::new(path.parent().unwrap_or(path));
        for Parsed(Pattern(pattern)) in &written.exclude {
            excluded.add_line(None, pattern)?;
        }
        Ok(Self {
            path: Some(path.into()),
            deny_warnings: written.deny_warnings,
            ignored: written.ignore.iter().map(|Parsed(IgnoredCode(code))| *code).collect(),
            kubernetes_version: written.kubernetes_version.map(|Parsed(version)| version),
            variables: written.variables.0,
            excluded: Some(excluded.build()?),
        })
    }

    /// Fills in what the options leave open.
    pub fn complete(&self, mut options: Options) -> Options {
        options.kubernetes_version = options.kubernetes_version.or(self.kubernetes_version);
        options.variables = self.variables.clone().into_iter().chain(options.variables).collect();
        options
    }

    pub fn ignores(&self, code: Code) -> bool {
        self.ignored.contains(&code)
    }

    pub fn contains(&self, path: &Path) -> bool {
        self.excluded.as_ref().is_some_and(|patterns| path.starts_with(patterns.path()))
    }

    /// `file` must be absolute. Nothing outside the project's folder is excluded.
    pub fn excludes(&self, file: &Path) -> bool {
        let mut patterns =
            self.excluded.iter().filter(|patterns| !patterns.is_empty() && file.starts_with(patterns.path()));
        patterns.any(|patterns| patterns.matched_path_or_any_parents(file, false).is_ignore())
    }
}

/// The library reports a repeated key at the start of its map. This finds the key's second line, in block style.
fn place_of_duplicate(text: &str, message: &str, (line, column): (usize, usize)) -> Option<(usize, usize)> {
    let name = message.split_once("duplicate ")?.1.split('`').nth(1)?;
    let key = format!("{}{name}:", " ".repeat(column - 1));
    let mut uses = text.lines().zip(1..).skip(line - 1).filter(|(text, _)| text.starts_with(&key));
    uses.nth(1).map(|(_, line)| (line, column))
}

/// A diagnostic code that may be hidden.
#[derive(Clone, Copy)]
pub struct IgnoredCode(pub Code);

impl std::str::FromStr for IgnoredCode {
    type Err = String;

    fn from_str(name: &str) -> std::result::Result<Self, String> {
        match name.parse::<Code>() {
            Ok(code) if code.can_be_ignored() => Ok(Self(code)),
            Ok(_) => {
                Err("this code can't be ignored, because it means that part of the input was not checked"
                    .into())
            }
            Err(error) => Err(error.to_string()),
        }
    }
}

/// A line of a `.gitignore` file.
struct Pattern(String);

impl std::str::FromStr for Pattern {
    type Err = ignore::Error;

    fn from_str(text: &str) -> std::result::Result<Self, Self::Err> {
        // In such a file, `./` would match nothing.
        let pattern = text.strip_prefix("./").map_or(text.to_owned(), |rest| format!("/{rest}"));
        GitignoreBuilder::new("").allow_unclosed_class(false).add_line(None, &pattern)?;
        Ok(Self(pattern))
    }
}

/// Parses a scalar as it is typed, so that `1.30` keeps its zero. An error gets the scalar's own line.
struct Parsed<T>(T);

impl<'de, T: std::str::FromStr<Err: fmt::Display>> Deserialize<'de> for Parsed<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        struct Text<T>(std::marker::PhantomData<T>);

        impl<T: std::str::FromStr<Err: fmt::Display>> Visitor<'_> for Text<T> {
            type Value = T;

            fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
                out.write_str("a string")
            }

            fn visit_str<E: de::Error>(self, text: &str) -> std::result::Result<T, E> {
                text.parse().map_err(E::custom)
            }
        }
        deserializer.deserialize_str(Text(std::marker::PhantomData)).map(Self)
    }
}

/// Refuses a repeated name, and never quotes a value, which may be a secret.
#[derive(Default)]
struct Variables(BTreeMap<String, String>);

impl<'de> Deserialize<'de> for Variables {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        deserializer.deserialize_any(Self::default())
    }
}

impl<'de> Visitor<'de> for Variables {
    type Value = Self;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a map of names and values")
    }

    fn visit_unit<E: de::Error>(self) -> std::result::Result<Self, E> {
        Ok(self)
    }

    fn visit_str<E: de::Error>(self, _: &str) -> std::result::Result<Self, E> {
        Err(E::invalid_type(de::Unexpected::Other("string"), &self))
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> std::result::Result<Self, A::Error> {
        while let Some((name, value)) = map.next_entry::<String, String>()? {
            if self.0.insert(name.clone(), value).is_some() {
                return Err(de::Error::custom(format!("duplicate variable `{name}`")));
            }
        }
        Ok(self)
    }
}
