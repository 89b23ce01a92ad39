//! Finds the value that takes effect: a flag, else the field, else the default.

use super::field::Field;
use super::setting::{Setting, plain};
use crate::base::{Component, Span, go};
use crate::catalog::{NameKind, Program};
use crate::diagnostic::Problems;
use crate::model::CommandLine;
use crate::syntax::Node;

/// Either `line` or `readers` is empty.
pub struct Settings<'a> {
    pub program: Program,
    /// The component's own fields, and those for logging.
    pub fields: [&'static [Field]; 2],
    pub file: Setting,
    /// The command line that is being checked.
    pub line: Option<&'a CommandLine<'a>>,
    /// The command lines that may load the file that is being checked. Their flags are not reported.
    pub readers: &'a [CommandLine<'a>],
    pub problems: &'a mut Problems,
}

impl Settings<'_> {
    pub fn minor(&self) -> u16 {
        self.program.minor
    }

    pub fn get(&self, path: &str) -> Setting {
        let written = self.file.at(path);
        let Some(field) = self.field(path) else { return written };
        let is_zero = written.is("") || written.duration() == Some(0);
        let is_unset = written.node.is_null() || is_zero && !field.keeps_zero;
        let in_file = if is_unset && !field.default.is_empty() {
            written.holding(&plain(field.default))
        } else {
            written
        };
        match self.line {
            _ if field.flag.is_empty() => in_file,
            Some(line) => self.after_flag(in_file, line, field.flag),
            None => self.after_readers(in_file, field.flag),
        }
    }

    /// A flag of the command line that is being checked.
    pub fn flag(&self, name: &str) -> Setting {
        self.line.map_or_else(|| self.file.clone().unknown(), |line| self.file.flag(line, name))
    }

    /// Whether a feature gate is on. `None` if that is not known, or if this release has no such gate.
    pub fn gate(&self, name: &str) -> Option<bool> {
        let gate = self.program.name(NameKind::Gate, name).ok()?;
        if let Some(value) = self.program.lock(gate) {
            return Some(value);
        }
        if self.program.component == Component::Scheduler {
            let mut values = self.readers.iter().map(|line| line.gate(name));
            let first = values.next()??;
            return values.all(|value| value == Some(first)).then_some(first);
        }
        let group = match gate.stage() {
            "alpha" => Some("AllAlpha"),
            "beta" => Some("AllBeta"),
            _ => None,
        };
        let lines = self
            .line
            .into_iter()
            .chain(self.readers.iter().filter(|line| line.last("feature-gates").is_some()));
        let mut layers: Vec<Setting> = lines.map(|line| self.file.flag(line, "feature-gates")).collect();
        layers.push(self.file.get("featureGates"));
        let mut values =
            [name].into_iter().chain(group).flat_map(|key| layers.iter().map(|layer| layer.get(key)));
        match values.find(|value| !value.node.is_null()) {
            Some(value) => value.node.boolean().or_else(|| go::boolean(value.text()?)),
            None => gate.is_on_by_default(),
        }
    }

    pub fn is_off_by_default(&self, gate: &str) -> bool {
        self.program.name(NameKind::Gate, gate).is_ok_and(|gate| gate.is_on_by_default() == Some(false))
    }

    pub fn field(&self, path: &str) -> Option<&'static Field> {
        self.fields.into_iter().flatten().find(|field| field.path == path)
    }

    fn after_flag(&self, in_file: Setting, line: &CommandLine, name: &str) -> Setting {
        let flag = self.file.flag(line, name);
        // An excerpt may hide the flag, but that doesn't excuse what the file says.
        let is_hidden = line.last(name).is_none() && in_file.is_written();
        match flag.node.is_null() || is_hidden {
            true if self.file.node.is_map() => in_file,
            true => flag.holding(&in_file.node),
            false => flag,
        }
    }

    /// A field's value, given that the flags of the file's readers override it.
    fn after_readers(&self, in_file: Setting, flag: &str) -> Setting {
        let values: Vec<&str> = self.readers.iter().filter_map(|line| Some(line.last(flag)?.value)).collect();
        let Some(first) = values.first() else { return in_file };
        let is_everywhere = values.len() == self.readers.len();
        if is_everywhere && values.iter().all(|value| value == first) {
            let overriding = self.file.flag(&self.readers[0], flag);
            // The flag's own problems are reported with its command line.
            match overriding.node.text() {
                Some(_) => overriding.holding(&Node { key: Span::NONE, ..overriding.node.clone() }),
                None => overriding.unknown(),
            }
        } else if in_file.is_written() && !is_everywhere {
            in_file
        } else {
            in_file.unknown()
        }
    }
}
