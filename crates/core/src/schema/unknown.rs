//! A field that the schema does not have, and where it may have been meant to go.

use indoc::indoc;

use super::{Checker, Field, Shape};
use crate::catalog;
use crate::diagnostic::wording::{self, nearest, quote};
use crate::diagnostic::{Code, Explanation, Remedy, UncheckedKind};
use crate::syntax::{Entry, Node};

impl Checker<'_> {
    pub(super) fn report_unknown(&mut self, owner: &Node, entry: &Entry, fields: &'static [Field]) {
        let (name, minor) = (quote(&entry.name), self.target.minor());
        let same_name = fields.iter().filter(|field| field.name == &*entry.name).map(|field| field.releases);
        let releases = same_name.reduce(catalog::Releases::union);
        let current = fields.iter().filter(|field| field.releases.covers(minor)).map(|field| field.name);
        let mut remedy = None;
        let advice = match releases {
            Some(releases) if releases.first() > minor => {
                Some(format!("it needs 1.{} or later", releases.first()))
            }
            Some(releases) => Some(format!("it exists up to 1.{}", releases.last())),
            None if self.problems.skips_suggestions() => None,
            None => self.right_place(owner, entry, fields, &mut remedy),
        };
        let is_placed = advice.is_some();
        let near = nearest(&entry.name, current.filter(|_| !self.problems.skips_suggestions()));
        let differs_in_case = near.is_some_and(|near| near.eq_ignore_ascii_case(&entry.name));
        let advice = advice
            .or_else(|| near.map(|near| format!("did you mean `{near}`?")))
            .or_else(|| self.other_api_version(&entry.name));
        let astray = advice.is_none().then(|| self.misspelt_and_misplaced(&entry.name, fields)).flatten();
        let advice =
            advice.or_else(|| astray.map(|(near, place)| format!("did you mean `{near}`, {place}?")));
        let near = near.or(astray.map(|(near, _)| near));

        let problem = if !self.knows_all_fields() && !is_placed && !differs_in_case {
            let message =
                format!("{name} is not a known field here, but kubeargs has incomplete data for 1.{minor}");
            let what = format!("the field {name}, which 1.{minor} may have");
            self.problems.not_checked(UncheckedKind::Release, entry.node.key, what);
            self.problems.add(Code::Unverified, entry.node.key, message).subject(name)
        } else {
            let message = match self.consumer.on_unknown {
                Some(outcome) => format!("{name} is not a field of {}: {outcome}", self.subject()),
                None => {
                    format!("{}, because {name} is not a field of {}", self.consumer.rejects, self.subject())
                }
            };
            self.problems.add(Code::UnknownField, entry.node.key, message)
        };
        problem.help = advice;
        problem.remedy = remedy
            .or(near.filter(|_| !is_placed).map(|near| Remedy::replace(entry.node.key, &entry.name, near)));
    }

    /// Looks one level down, and then up, for a parent under which the entry would be valid.
    fn right_place(
        &self,
        owner: &Node,
        entry: &Entry,
        fields: &'static [Field],
        remedy: &mut Option<Remedy>,
    ) -> Option<String> {
        let has_it = |fields: &[Field]| fields.iter().any(|field| field.name == &*entry.name);
        let mut below: Vec<&'static str> = fields
            .iter()
            .filter(|field| has_it(self.schema.fields_within(&field.of)))
            .map(|field| field.name)
            .collect();
        below.dedup();
        if !below.is_empty() {
            // Indenting can't start a list.
            let is_list = |name: &str| {
                fields.iter().any(|one| one.name == name && matches!(one.of.shape, Shape::List(_)))
            };
            let can_move = below.iter().any(|name| !is_list(name) || owner.get(name).is_written());
            *remedy = can_move.then(|| Remedy::Indent(entry.node.key, below.clone()));
            return Some(format!("this belongs under {}: indent it there", wording::one_of(below)));
        }
        let objects =
            self.path.iter().enumerate().filter(|(_, step)| matches!(step.of.shape, Shape::Object(_)));
        for (levels, (index, step)) in objects.rev().enumerate().skip(1).take(2) {
            if has_it(self.schema.fields_within(step.of)) {
                *remedy = Some(Remedy::Outdent(entry.node.key, levels));
                return Some(match (index, step.name) {
                    (0, _) => "this belongs at the top level: indent it less".to_owned(),
                    (_, "") => format!(
                        "this belongs under an item of `{}`: indent it less",
                        self.path[index - 1].name
                    ),
                    (_, name) => format!("this belongs under {}: indent it less", quote(name)),
                });
            }
        }
        let owner = self.path.last()?.name;
        let args = fields.iter().find(|field| self.flags_in(owner, field.name).is_some())?;
        let looks_like_flag = entry.node.text().is_some()
            && (entry.name.contains('-')
                || !entry.name.contains(|next: char| next.is_uppercase() || next == '_'));
        let is_typo = nearest(&entry.name, fields.iter().map(|field| field.name)).is_some();
        *remedy = (looks_like_flag && !is_typo).then(|| Remedy::Indent(entry.node.key, vec![args.name]));
        (looks_like_flag && !is_typo).then(|| format!("if this is a flag, it belongs under `{}`", args.name))
    }

    /// A field with nearly this name, one level down or up, and where that is.
    fn misspelt_and_misplaced(
        &self,
        name: &str,
        fields: &'static [Field],
    ) -> Option<(&'static str, &'static str)> {
        if self.problems.skips_suggestions() {
            return None;
        }
        let names = |of| self.schema.fields_within(of).iter().map(|field| field.name);
        let objects = self.path.iter().rev().filter(|step| matches!(step.of.shape, Shape::Object(_)));
        let below = nearest(name, fields.iter().flat_map(|field| names(&field.of)));
        let above = || nearest(name, objects.skip(1).take(2).flat_map(|step| names(step.of)));
        below.map(|near| (near, "indented further")).or_else(|| Some((above()?, "indented less")))
    }

    fn other_api_version(&self, name: &str) -> Option<String> {
        let kind = self.path.first()?.name;
        self.schema.versions(kind).iter().find_map(|version| {
            let names =
                self.path[1..].iter().map(|step| step.name).filter(|name| !name.is_empty()).chain([name]);
            let mut of = &version.of;
            for name in names {
                of = &self.schema.fields_within(of).iter().find(|field| field.name == name)?.of;
            }
            Some(format!("this field exists in `{}`, but not in this document's API version", version.name))
        })
    }
}

pub const EXPLANATION: Explanation = Explanation {
    text: "The schema has no such field here. Some tools drop the field and continue. It is an error with \
        them too, because your setting is lost.",
    bad: indoc! {"
        apiVersion: kubeadm.k8s.io/v1beta4
        kind: ClusterConfiguration
        apiserver: {certSANs: [api.example.com]}
    "},
    good: indoc! {"
        apiVersion: kubeadm.k8s.io/v1beta4
        kind: ClusterConfiguration
        apiServer: {certSANs: [api.example.com]}
    "},
};
