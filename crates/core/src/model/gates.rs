//! The feature gates and the emulated version of a command line.

use super::{CommandLine, FlagUse};
use crate::base::go;
use crate::catalog::Gates;

/// One item of `--feature-gates`.
pub struct GateItem {
    /// Everything before the `=`.
    pub key: String,
    /// The component that it is for. Empty if none is named.
    pub prefix: String,
    /// `None` for a blank item, which the control plane skips from 1.31.
    pub name: Option<String>,
    /// `None` if the value is missing, or is not a boolean.
    pub value: Option<bool>,
}

impl CommandLine<'_> {
    /// Whether a gate is on, with `AllAlpha`, `AllBeta` and the emulated version applied. `None` if that is not known.
    pub fn gate(&self, name: &str) -> Option<bool> {
        self.gates().is_on(name)
    }

    pub fn gates(&self) -> Gates {
        let mut gates = Gates::new(self.program);
        gates.emulated = self.emulated_minor();
        gates.compatible_with =
            self.items("min-compatibility-version").last().and_then(|(_, item)| minor_in(item));
        gates.is_whole = self.shows_all("feature-gates");
        for item in self.all("feature-gates").flat_map(FlagUse::gate_items) {
            if let (Some(name), Some(on)) = (item.name, item.value) {
                gates.set(&name, on);
            }
        }
        gates
    }

    /// The minor release that the component behaves as. `None` if the flag's value is hidden or invalid.
    pub fn emulated_minor(&self) -> Option<u16> {
        if self.all("emulated-version").any(|one| !one.is_known) {
            return None;
        }
        match &self.items("emulated-version")[..] {
            [] => Some(self.program.minor),
            [(_, item)] => minor_in(item).filter(|minor| self.program.can_emulate().contains(minor)),
            _ => None,
        }
    }
}

impl FlagUse<'_> {
    pub fn gate_items(&self) -> Vec<GateItem> {
        let takes_prefix = self.facts.kind.starts_with("colon");
        let item = |(key, value): (String, Option<String>)| {
            let (prefix, name) = key.split_once(':').filter(|_| takes_prefix).unwrap_or(("", &key));
            let is_skipped = takes_prefix && name.trim().is_empty() && value.is_none();
            GateItem {
                prefix: prefix.trim().to_owned(),
                name: (!is_skipped).then(|| name.trim().to_owned()),
                value: value.as_deref().and_then(go::boolean),
                key,
            }
        };
        self.pairs().into_iter().map(item).collect()
    }
}

/// The minor release in an item of a version flag: `1.33`, `kube=1.33` or `v1.33.0`. Other patches are invalid.
pub fn minor_in(item: &str) -> Option<u16> {
    let (component, version) = item.split_once('=').unwrap_or(("kube", item));
    let version = version.trim();
    let rest = version.strip_prefix('v').unwrap_or(version).strip_prefix("1.")?;
    // Anything may follow the numbers.
    let numbers = rest.split(|next: char| next != '.' && !next.is_ascii_digit()).next()?;
    let mut numbers = numbers.split('.');
    let minor = numbers.next()?.parse().ok()?;
    let has_patch = numbers.next().is_some_and(|patch| patch.contains(|digit| digit != '0'));
    (component.trim() == "kube" && !has_patch).then_some(minor)
}
