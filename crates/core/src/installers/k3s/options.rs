//! Reads the options of `k3s server`, `rke2 agent` and the like into a machine's settings.

use super::config::{Config, Item};
use super::settings::{self, Setting, Takes};
use crate::diagnostic::wording::quote;
use crate::diagnostic::{Code, Problems, UncheckedKind};
use crate::syntax::Node;

/// The name of an option, and the value after its `=`. `None` for any other word.
pub fn split(word: &str) -> Option<(&str, Option<&str>)> {
    let bare = word.strip_prefix("--").or(word.strip_prefix('-')).filter(|bare| !bare.is_empty())?;
    Some(bare.split_once('=').map_or((bare, None), |(name, value)| (name, Some(value))))
}

impl Config {
    /// They follow the files, so they add to lists and replace other values.
    pub fn read_options(&mut self, words: &[Node], problems: &mut Problems) {
        let (mut rest, mut follows_switch, mut forms) = (words, false, Vec::new());
        while let [word, after @ ..] = rest
            && !problems.is_full()
        {
            rest = after;
            let was_switch = std::mem::take(&mut follows_switch);
            let Some((name, value)) =
                split(word.text_or("")).filter(|(name, _)| !name.contains(['$', '{', '<']))
            else {
                // The old parser moves a word behind the options, unless it takes it for the value of a switch.
                let ends_options = was_switch || word.is("--") || self.release.has("new-option-parser");
                if word.is_unknown() {
                    problems.not_checked(
                        UncheckedKind::Value,
                        word.span,
                        "the options that a placeholder hides",
                    );
                    self.is_partial = true;
                } else {
                    let ignored = if ends_options { std::mem::take(&mut rest) } else { &[] };
                    self.report_leftover(word, was_switch, ignored, problems);
                }
                continue;
            };
            let Some(setting) = settings::find(name).filter(|setting| setting.is_in_release(self.release))
            else {
                settings::report_unknown(self.release, name, word.span, true, problems);
                let has_value =
                    value.is_none() && rest.first().is_some_and(|next| !next.text_or("").starts_with('-'));
                rest = &rest[usize::from(has_value)..];
                continue;
            };
            if forms.iter().any(|(own, form)| *own == setting.name && *form != name) {
                let reason = format!("`{}` is also given by its other name", setting.name);
                problems.add(Code::UnknownField, word.span, self.release.will_not_start(&reason));
            } else if !forms.contains(&(setting.name, name)) {
                forms.push((setting.name, name));
            }
            follows_switch = value.is_none() && setting.takes == Takes::Switch;
            let item = match (value.or(follows_switch.then_some("true")), rest) {
                (Some(value), _) => Item::written(value, word),
                (None, [next, after @ ..]) => {
                    rest = after;
                    Item { key: word.span, ..Item::written(next.text_or(""), next) }
                }
                (None, []) if self.is_partial => continue,
                (None, []) => {
                    let reason = format!("{} has no value", quote(word.text_or("")));
                    problems.add(Code::InvalidFlagValue, word.span, self.release.will_not_start(&reason));
                    continue;
                }
            };
            self.read_option(setting, item, problems);
        }
    }

    /// A variable counts only if no file and no option has its setting.
    pub fn read_variables(&mut self, variables: &Node, problems: &mut Problems) {
        let prefix = self.release.distribution.program().to_uppercase();
        for setting in settings::all().iter().filter(|one| !one.variable.is_empty()) {
            let node = variables.get(&format!("{prefix}_{}", setting.variable));
            if let Some(text) = node.set_text()
                && self.items(setting.name).is_empty()
                && setting.is_in_release(self.release)
            {
                self.read_option(setting, Item::written(text, node), problems);
            }
        }
    }

    fn read_option(&mut self, setting: &Setting, item: Item, problems: &mut Problems) {
        match setting.refuses(&item.text).filter(|_| item.is_known()) {
            Some(noun) => {
                let reason = format!("`{}` must be {noun}", setting.name);
                problems
                    .add(Code::WrongType, item.key, self.release.will_not_start(&reason))
                    .cause(item.span);
            }
            None if setting.takes == Takes::List => self.append(setting.name, vec![item]),
            None => self.replace(setting.name, vec![item], "a later option replaces it", problems),
        }
    }

    fn report_leftover(
        &mut self,
        word: &Node,
        follows_switch: bool,
        ignored: &[Node],
        problems: &mut Problems,
    ) {
        let what = if ignored.is_empty() { "it" } else { "it and all the options after it" };
        let message = format!(
            "this word is not an option or its value, so {} silently ignores {what}",
            self.release.distribution
        );
        problems.add(Code::InvalidFlagValue, word.span, message).help(match word.text_or("") {
            "server" | "agent" => "name the command only once, before the options",
            _ if follows_switch => {
                "a switch takes no separate value: join the two with `=`, or remove the value"
            }
            _ => "repeat the option for each value, and put a value that has spaces in quotes",
        });
        for (index, option) in ignored.iter().enumerate() {
            let Some((name, value)) = split(option.text_or("")) else { continue };
            let node = if value.is_some() { option } else { ignored.get(index + 1).unwrap_or(Node::MISSING) };
            let items = value.or(node.text()).map(|text| Item::written(text, node));
            self.discard(name, Vec::from_iter(items), "it comes after a word that ends the options");
        }
    }
}
