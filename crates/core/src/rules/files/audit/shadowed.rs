//! Audit rules that never apply, because the first rule that matches a request decides.

use crate::base::{Cost, limits};
use crate::diagnostic::wording::quote;
use crate::diagnostic::{Code, Problems, UncheckedKind};
use crate::syntax::Node;

/// One kind of request that a rule selects. An empty list in a rule selects everything.
enum Selection<'a> {
    Everything,
    Url(&'a str),
    AllResources,
    Resource { group: &'a str, resource: &'a str, names: &'a [Node] },
}

/// The policy must be whole and valid, because a field that is left out makes a rule match more.
pub fn report(problems: &mut Problems, policy: &Node) {
    let list = policy.get("rules");
    let weight = list.weight(limits::NESTING).unwrap_or(usize::MAX);
    if !problems.budget.take(Cost::Comparisons, weight.saturating_mul(weight) / 2) {
        problems.not_checked(
            UncheckedKind::Value,
            list.key,
            "the order of the rules in a very long audit policy",
        );
        return;
    }
    let rules = list.items();
    let is_known: Vec<bool> = rules.iter().map(|rule| !rule.contains_unknown()).collect();
    let selected: Vec<Vec<Selection>> = rules.iter().map(selections).collect();
    for (index, rule) in rules.iter().enumerate().filter(|(_, rule)| rule.is_map()) {
        let wider: Vec<usize> = (0..index)
            .filter(|&earlier| is_known[earlier] && covers_requesters(&rules[earlier], rule))
            .collect();
        let winner = |selection: &Selection| {
            let found =
                wider.iter().find(|&&earlier| selected[earlier].iter().any(|own| own.covers(selection)));
            found.map(|&earlier| &rules[earlier])
        };
        let Some(winners) = selected[index].iter().map(winner).collect::<Option<Vec<&Node>>>() else {
            continue;
        };
        // A rule that only repeats what earlier ones do is harmless.
        let Some(winner) = winners.into_iter().find(|winner| !logs_the_same(winner, rule)) else { continue };
        let message = "this rule never applies, because earlier rules already match all of its requests";
        problems
            .at(Code::IgnoredField, rule, message)
            .related(
                winner.key,
                format!("this one decides, with the level {}", quote(winner.get("level").text_or(""))),
            )
            .help("the first rule that matches wins, so move this one above the wider one");
    }
}

fn logs_the_same(one: &Node, other: &Node) -> bool {
    let [stages, other_stages] =
        [one, other].map(|rule| rule.get("omitStages").items().iter().map(Node::text));
    ["level", "omitManagedFields"].iter().all(|name| one.get(name).text() == other.get(name).text())
        && (one.get("level").is("None") || stages.eq(other_stages))
}

fn covers_requesters(wide: &Node, narrow: &Node) -> bool {
    let lists = ["users", "userGroups", "verbs", "namespaces"];
    lists.iter().all(|name| covers_list(wide.get(name).items(), narrow.get(name).items()))
}

fn covers_list(wide: &[Node], narrow: &[Node]) -> bool {
    wide.is_empty()
        || !narrow.is_empty() && narrow.iter().all(|item| wide.iter().any(|own| own.text() == item.text()))
}

fn selections(rule: &Node) -> Vec<Selection<'_>> {
    let mut selections: Vec<Selection> =
        rule.get("nonResourceURLs").items().iter().map(|url| Selection::Url(url.text_or(""))).collect();
    for entry in rule.get("resources").items() {
        let (group, names) = (entry.get("group").text_or(""), entry.get("resourceNames").items());
        let listed = entry.get("resources").items();
        let resources =
            listed.iter().map(|resource| resource.text_or("")).chain(listed.is_empty().then_some("*"));
        selections.extend(resources.map(|resource| Selection::Resource { group, resource, names }));
    }
    if selections.is_empty() {
        let has_namespaces = !rule.get("namespaces").items().is_empty();
        selections.push(if has_namespaces { Selection::AllResources } else { Selection::Everything });
    }
    selections
}

impl Selection<'_> {
    fn covers(&self, narrow: &Self) -> bool {
        match (self, narrow) {
            (Self::Everything, _) | (Self::AllResources, Self::AllResources | Self::Resource { .. }) => true,
            (Self::Url(wide), Self::Url(url)) => {
                wide == url || wide.strip_suffix('*').is_some_and(|start| url.starts_with(start))
            }
            (
                Self::Resource { group: wide_group, resource: wide, names: wide_names },
                Self::Resource { group, resource, names },
            ) => {
                (wide_group == group || *wide_group == "*")
                    && covers_resource(wide, resource)
                    && covers_list(wide_names, names)
            }
            _ => false,
        }
    }
}

/// `pods/*` also matches `pods` itself, and `*/scale` matches that subresource of anything.
fn covers_resource(wide: &str, narrow: &str) -> bool {
    let (resource, subresource) = narrow.split_once('/').unwrap_or((narrow, ""));
    wide == narrow
        || wide == "*"
        || resource != "*" && wide.strip_suffix("/*") == Some(resource)
        || subresource != "*" && wide.strip_prefix("*/") == Some(subresource)
}
