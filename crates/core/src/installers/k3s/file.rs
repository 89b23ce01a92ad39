//! Reads `config.yaml` or one of its drop-ins into a machine's settings.

use super::config::{Config, Item};
use super::contents::CONTENTS;
use super::kinds::CONFIG;
use super::release::{Distribution, Role};
use super::settings::{self, Setting, Takes};
use crate::base::Span;
use crate::diagnostic::wording::quote;
use crate::diagnostic::{Code, Problems, Remedy};
use crate::model::{Content, Document};
use crate::schema::{Consumer, Type};
use crate::syntax::scalar::{self, Scalar};
use crate::syntax::{Entry, EntryForm, Node, placeholder};

impl Config {
    /// Checks a file, and merges it over those that were read before.
    pub fn read_file(&mut self, root: &Node, problems: &mut Problems) {
        self.report_duplicates(root, problems);
        let mut seen: Vec<&str> = Vec::new();
        for entry in root.entries() {
            let name = entry.name.strip_suffix('+').unwrap_or(&entry.name);
            if problems.is_full() {
                return;
            }
            let Some(setting) = self.setting_of(entry, name, problems) else {
                self.discard(name, as_typed(&entry.node), "its key is not read");
                continue;
            };
            let items = self.read_value(setting, &entry.node, problems);
            if name.len() < entry.name.len() {
                self.append(name, items);
            } else if seen.contains(&name) {
                self.report_lost_addition(root, entry, problems);
                let earlier = self.take(setting.name);
                self.discard(name, earlier, "a later key with the same name replaces it");
                self.append(name, items);
            } else {
                let reason = format!("a later `{name}` without `+` replaces it");
                let first = problems.all.len();
                self.replace(name, items, &reason, problems);
                for problem in problems.all.iter_mut().skip(first).filter(|_| setting.takes == Takes::List) {
                    problem.related = vec![(entry.node.key, "this replaces the whole list".to_owned())];
                    let appending = format!("{name}+");
                    problem.help(format!("write `{appending}` there to keep both")).remedy(Remedy::replace(
                        entry.node.key,
                        name,
                        &appending,
                    ));
                }
                seen.push(name);
            }
        }
    }

    fn report_duplicates(&self, root: &Node, problems: &mut Problems) {
        let on_duplicate = Some(match self.release.distribution {
            Distribution::K3s => "k3s silently keeps the last",
            Distribution::Rke2 => "RKE2 silently keeps the last",
        });
        let consumer = Consumer { on_duplicate, strict_merges: false, ..Consumer::strict("") };
        let replacing = root.entries().iter().filter(|entry| !entry.name.ends_with('+'));
        let document = Document::new(&CONFIG, Node::of_entries(root.span, replacing.cloned().collect()));
        document.check_as(Type::ANY, problems, self.release.target, consumer);
    }

    /// A duplicate key also replaces what a `key+` between the two copies added.
    fn report_lost_addition(&self, root: &Node, duplicate: &Entry, problems: &mut Problems) {
        let Some(problem) = problems.all.iter_mut().rfind(|one| one.span == duplicate.node.key) else {
            return;
        };
        if let Some(added) =
            root.all(&format!("{}+", duplicate.name)).find(|one| one.key < duplicate.node.key)
        {
            problem.related(added.key, "this one is dropped too");
        }
    }

    /// `None` if the program never sees the key, or lacks the setting.
    fn setting_of(&mut self, entry: &Entry, name: &str, problems: &mut Problems) -> Option<&'static Setting> {
        let release = self.release;
        if let EntryForm::Merged(at) = entry.form {
            let message = format!("{} ignores the keys that `<<` merges in", release.distribution);
            problems.add(Code::IgnoredField, Span::new(at, at + 2), message).help("write them out here");
            return None;
        }
        if placeholder::is_in(name) {
            self.is_partial = true;
            return None;
        }
        let setting = settings::find(name).filter(|setting| setting.is_in_release(release));
        if setting.is_none() {
            let stops = release.role == Role::Agent && !release.is_rke2();
            settings::report_unknown(release, name, entry.node.key, stops, problems);
        }
        setting
    }

    fn read_value(&mut self, setting: &'static Setting, node: &Node, problems: &mut Problems) -> Vec<Item> {
        let nodes = if node.is_list() { node.items() } else { std::slice::from_ref(node) };
        let mut items = Vec::new();
        for one in nodes {
            if one.is_map() || one.is_list() {
                self.report_collection(setting, one, node.is_list(), problems);
                continue;
            }
            let typed = one.text_or("");
            let text = one.scalar().and_then(Scalar::printed).unwrap_or_else(|| typed.trim().to_owned());
            if let Some(noun) = setting.refuses(&text).filter(|_| !one.is_unknown()) {
                let reason = format!("`{}` must be {noun}", setting.name);
                let problem = problems.at(Code::WrongType, one, self.release.will_not_start(&reason));
                if scalar::resolve(typed).printed().is_some_and(|bare| setting.refuses(&bare).is_none()) {
                    problem.help("remove the quotes").remedy(Remedy::Unquote(one.span));
                }
                continue;
            }
            let is_changed = match setting.takes {
                Takes::Text | Takes::List => text != typed.trim(),
                _ => typed.parse::<i128>().is_ok_and(|decimal| decimal.to_string() != text),
            };
            if is_changed {
                report_coercion(setting, one, &text, problems);
            }
            items.push(Item::written(&text, one));
        }
        if setting.takes != Takes::List && items.len() > 1 {
            let last = items.split_off(items.len() - 1);
            let message = format!("this item has no effect, because `{}` takes only one value", setting.name);
            for item in items.iter().filter(|item| item.text != last[0].text) {
                problems.add(Code::FlagOverridden, item.key, &message).related(last[0].key, "this one wins");
            }
            return last;
        }
        items
    }

    /// The program turns a map or an inner list into one string, such as `[{name value}]`.
    fn report_collection(&mut self, setting: &Setting, node: &Node, is_item: bool, problems: &mut Problems) {
        let (name, shape) = (quote(setting.name), if node.is_map() { "a map" } else { "a list" });
        let subject = if is_item { format!("an item of {name}") } else { name };
        let Some(component) = setting.component() else {
            let message = format!("{subject} can't be {shape}: its contents become one meaningless string");
            problems.at(Code::WrongType, node, message);
            return;
        };
        let outcome = match setting.name {
            "etcd-arg" => "etcd will not get this".to_owned(),
            _ => format!("{component} will not start"),
        };
        let problem =
            problems.at(Code::WrongType, node, format!("{outcome}, because {subject} can't be {shape}"));
        problem.help("write each flag as one list item, in the form `name=value`");
        problem.remedy = node.is_map().then_some(Remedy::JoinPairs(node.span));
        self.discard(setting.name, as_typed(node), "it is not written as `name=value`");
    }
}

fn report_coercion(setting: &Setting, node: &Node, text: &str, problems: &mut Problems) {
    let noun = node.scalar().map_or("text", Scalar::noun);
    // What a token becomes is a secret too, and a running cluster depends on it.
    if setting.takes == Takes::Text && !matches!(CONTENTS.get("*", setting.name), Some(Content::Harmless)) {
        let message =
            format!("`{}` is not what is written here, because YAML reads it as {noun}", setting.name);
        problems
            .at(Code::ValueCoerced, node, message)
            .help("put it in quotes, unless the cluster already uses the changed value");
        return;
    }
    let (typed, text) = (quote(node.text_or("")), quote(text));
    let problem = problems.at(
        Code::ValueCoerced,
        node,
        format!("{typed} becomes {text}, because YAML reads it as {noun}"),
    );
    match setting.takes {
        Takes::Text | Takes::List => problem.help("put it in quotes").remedy(Remedy::Quote(node.span)),
        _ => problem.help("remove the leading zero"),
    };
}

/// The entries that the user meant, for the list of those that were dropped.
pub fn as_typed(node: &Node) -> Vec<Item> {
    let nodes = if node.is_list() { node.items() } else { std::slice::from_ref(node) };
    let pair = |entry: &Entry| {
        let text = format!("{}={}", entry.name, entry.node.text_or(""));
        Item { span: entry.node.key, ..Item::written(&text, &entry.node) }
    };
    let scalars = nodes.iter().filter_map(|one| Some(Item::written(one.set_text()?, one)));
    scalars.chain(nodes.iter().flat_map(Node::entries).map(pair)).collect()
}
