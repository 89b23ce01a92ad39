//! Which feature gates are on in one run of a component.

use std::collections::BTreeMap;

use super::names::{Name, rows_of};
use super::{Evidence, NameKind, Program, evidence, nearest_known, overlay};

#[derive(Clone)]
pub struct Gates {
    pub program: Program,
    /// The minor release that the component behaves as. `None` if that is not known.
    pub emulated: Option<u16>,
    /// The value of `--min-compatibility-version`.
    pub compatible_with: Option<u16>,
    /// Whether every setting can be seen, so that a gate without one has its default.
    pub is_whole: bool,
    written: BTreeMap<&'static str, bool>,
}

/// A gate that is on while one that it needs is off.
#[derive(Clone, Copy)]
pub struct UnmetNeed {
    pub gate: &'static str,
    pub need: &'static str,
}

impl Gates {
    /// A release's defaults.
    pub fn new(program: Program) -> Self {
        let emulated = Some(program.minor);
        Self { program, emulated, compatible_with: None, is_whole: true, written: BTreeMap::new() }
    }

    /// A later setting wins, and a gate that the release lacks is ignored.
    pub fn set(&mut self, name: &str, on: bool) {
        if let Ok(gate) = self.program.name(NameKind::Gate, name) {
            self.written.insert(gate.name, on);
        }
    }

    /// `None` if that is not known, or if the release has no such gate.
    pub fn is_on(&self, name: &str) -> Option<bool> {
        match self.decided_by(name) {
            Some(setting) if setting == name || self.is_whole => self.written.get(setting).copied(),
            None if self.is_whole && self.is_too_new(name) => Some(false),
            None if self.is_whole => self.default(name),
            _ => None,
        }
    }

    /// The setting that gives a gate its value: its own, `AllAlpha` or `AllBeta`.
    pub fn decided_by(&self, name: &str) -> Option<&'static str> {
        let written = |name: &str| self.written.get_key_value(name).map(|(name, _)| *name);
        written(name).or_else(|| match self.state(name)?.stage() {
            "alpha" => written("AllAlpha"),
            "beta" => written("AllBeta"),
            _ => None,
        })
    }

    /// The value that a gate is locked to at the emulated version.
    pub fn lock(&self, name: &str) -> Option<bool> {
        self.program.lock(self.state(name)?)
    }

    /// Whether the release has the gate, but the emulated version came before it.
    pub fn is_too_new(&self, name: &str) -> bool {
        self.emulated.is_some()
            && self.program.name(NameKind::Gate, name).is_ok()
            && self.state(name).is_none()
    }

    pub fn unmet_needs(&self) -> Vec<UnmetNeed> {
        let gates = self.program.names(NameKind::Gate);
        let needs = gates.flat_map(|gate| gate.needs().map(|need| UnmetNeed { gate: gate.name, need }));
        needs.filter(|it| self.is_on(it.need) == Some(false) && self.is_on(it.gate) == Some(true)).collect()
    }

    /// The same settings, as if there were no others.
    pub fn taken_as_whole(&self) -> Self {
        Self { is_whole: true, ..self.clone() }
    }

    fn default(&self, name: &str) -> Option<bool> {
        let is_raised = |minor| {
            overlay::of_kind("on-if-compatible").any(|row| row.has(0, name) && row.releases.lists(minor))
        };
        if self.compatible_with.is_some_and(is_raised) {
            Some(true)
        } else {
            self.state(name)?.is_on_by_default()
        }
    }

    /// The row with the gate's stage, default and lock at the emulated version.
    fn state(&self, name: &str) -> Option<&'static Name> {
        let (own, emulated) = (self.program.name(NameKind::Gate, name).ok()?, self.emulated?);
        if emulated == self.program.minor || evidence(emulated) == Evidence::Unknown {
            return Some(own);
        }
        let release = nearest_known(self.program.minor);
        let is_exception =
            |row: &&Name| row.releases.lists(release) && row.emulated_versions().lists(emulated);
        match rows_of("emulated", name).iter().find(is_exception) {
            Some(row) => (row.stage() != "absent").then_some(row),
            None => rows_of("gate", name).iter().find(|row| row.releases.lists(emulated)),
        }
    }
}
