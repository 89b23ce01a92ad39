//! A command line as its component reads it.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::{Arg, Invocation, Origin};
use crate::base::{Component, Span, go};
use crate::catalog::{Absence, FlagFacts, Program, Repeat};
use crate::syntax::placeholder;

pub struct CommandLine<'a> {
    pub invocation: &'a Invocation,
    pub program: Program,
    pub uses: Vec<FlagUse<'a>>,
    /// Items that the component can't read as a flag.
    pub bad_args: Vec<(&'a Arg, BadArg)>,
    /// No argument is hidden by an excerpt, a patch or a placeholder.
    pub shows_all_args: bool,
    /// Nor can the environment set a flag, so a flag that isn't listed really is missing.
    pub is_whole: bool,
    /// The mounts are all known, except for any that an unseen patch adds.
    pub shows_mounts: bool,
}

/// One use of a known flag.
pub struct FlagUse<'a> {
    pub arg: &'a Arg,
    /// Its index in the invocation's args.
    pub index: usize,
    pub name: Cow<'a, str>,
    pub value: &'a str,
    pub value_span: Span,
    pub facts: &'static FlagFacts,
    /// No placeholder hides any of the value.
    pub is_known: bool,
}

pub enum BadArg {
    Unknown(String, Absence),
    TooManyDashes,
    OneDash,
    Leftover,
    NoValue,
}

impl<'a> CommandLine<'a> {
    pub fn parse(invocation: &'a Invocation) -> Self {
        let program = invocation.program;
        let shows_all_args = !invocation.partial && !invocation.has_unseen_patches;
        let is_whole = shows_all_args && invocation.etcd_environment.is_none();
        let mut line = Self {
            invocation,
            program,
            uses: Vec::new(),
            bad_args: Vec::new(),
            shows_all_args,
            is_whole,
            shows_mounts: !invocation.partial,
        };
        let mut args = invocation.args.iter().enumerate().peekable();
        while let Some((index, arg)) = args.next() {
            let head = arg.text.split('=').next().unwrap_or_default();
            if arg.is_reportable && placeholder::is_in(head) {
                (line.shows_all_args, line.is_whole, line.shows_mounts) = (false, false, false);
                continue;
            }
            let found =
                split(&arg.text, program.component).and_then(|(name, value)| match program.flag(&name) {
                    Ok(facts) => Ok((name, value, facts)),
                    Err(absence) => Err(BadArg::Unknown(name.into_owned(), absence)),
                });
            let (name, value, facts) = match found {
                Ok(found) => found,
                Err(BadArg::Leftover) if arg.text.is_empty() || arg.text == "--" => continue,
                Err(bad_arg) => {
                    // What follows a misspelt flag is most likely its value.
                    if !arg.text.contains('=') {
                        args.next_if(|(_, next)| !next.text.starts_with('-'));
                    }
                    line.bad_args.push((arg, bad_arg));
                    continue;
                }
            };
            let is_value =
                |next: &Arg| facts.takes_value() || facts.kind.is_empty() && !next.text.starts_with('-');
            let (value, value_span) = match value {
                Some(value) => (value, arg.value_span),
                None => match args.next_if(|(_, next)| is_value(next)) {
                    Some((_, next)) => (&*next.text, next.value_span),
                    None if facts.takes_value() => {
                        line.bad_args.push((arg, BadArg::NoValue));
                        continue;
                    }
                    None => ("true", arg.value_span),
                },
            };
            line.uses.push(FlagUse {
                arg,
                index,
                name,
                value,
                value_span,
                facts,
                is_known: !placeholder::is_in(value),
            });
        }
        line
    }

    /// Each flag's values in order, unknown flags included.
    pub fn values(&self) -> BTreeMap<String, Vec<String>> {
        let bad_args = self.bad_args.iter().map(|(arg, _)| (arg.name(), arg.value()));
        let mut values: BTreeMap<String, Vec<String>> = BTreeMap::new();
        for (name, value) in self.uses.iter().map(|one| (&*one.name, one.value)).chain(bad_args) {
            values.entry(name.to_owned()).or_default().push(value.to_owned());
        }
        values
    }

    pub fn all<'line>(&'line self, name: &str) -> impl DoubleEndedIterator<Item = &'line FlagUse<'a>> {
        self.uses.iter().filter(move |one| one.name == name)
    }

    pub fn last(&self, name: &str) -> Option<&FlagUse<'a>> {
        self.all(name).next_back()
    }

    /// The last use of a flag, unless its value is empty.
    pub fn set(&self, name: &str) -> Option<&FlagUse<'a>> {
        self.last(name).filter(|one| !one.value.is_empty())
    }

    /// Like `set`, but also `None` if a placeholder hides the value.
    pub fn known(&self, name: &str) -> Option<&FlagUse<'a>> {
        self.set(name).filter(|one| one.is_known)
    }

    /// Whether the flag is definitely absent or empty. False if a misspelt flag may have been meant as this one.
    pub fn is_missing(&self, name: &str) -> bool {
        self.is_whole && self.set(name).is_none() && !self.is_misspelt(name)
    }

    /// Whether an unknown flag may have been meant as this one.
    pub fn is_misspelt(&self, name: &str) -> bool {
        self.bad_args.iter().any(|(arg, _)| crate::diagnostic::wording::nearest(arg.name(), [name]).is_some())
    }

    /// The value that takes effect, the built-in default included. `None` if it is not known.
    pub fn value(&self, name: &str) -> Option<&'a str> {
        match self.last(name) {
            Some(one) => one.is_known.then_some(one.value),
            None if self.is_whole => self.program.flag(name).ok().map(|facts| facts.default),
            None => None,
        }
    }

    pub fn integer(&self, name: &str) -> Option<i128> {
        go::integer(self.value(name)?)
    }

    pub fn float(&self, name: &str) -> Option<f64> {
        self.value(name)?.parse().ok()
    }

    pub fn duration(&self, name: &str) -> Option<i128> {
        go::duration(self.value(name)?)
    }

    pub fn boolean(&self, name: &str) -> Option<bool> {
        go::boolean(self.value(name)?)
    }

    /// The installer's value for a flag that the user replaced.
    pub fn replaced_default(&self, name: &str) -> Option<&'a str> {
        self.invocation.replaced.iter().find(|arg| arg.name() == name).map(Arg::value)
    }

    /// The use of a flag that replaces the installer's value with an empty one.
    pub fn emptied_default(&self, name: &str) -> Option<&FlagUse<'a>> {
        self.replaced_default(name).filter(|default| !default.is_empty())?;
        self.last(name).filter(|one| one.value.is_empty())
    }

    /// The items of every use of a list flag.
    pub fn items(&self, name: &str) -> Vec<(&FlagUse<'a>, String)> {
        self.all(name).flat_map(|one| one.items().into_iter().map(move |item| (one, item))).collect()
    }

    /// The use of a list flag that contains this item.
    pub fn with_item(&self, name: &str, item: &str) -> Option<&FlagUse<'a>> {
        self.all(name).find(|one| one.items().iter().any(|own| own == item))
    }

    /// Whether all of a list flag's items are known.
    pub fn shows_all(&self, name: &str) -> bool {
        self.is_whole && self.all(name).all(|one| one.is_known)
    }
}

impl FlagUse<'_> {
    /// It is among the user's args, and doesn't come from a default, a setting or a patch.
    pub fn is_written(&self) -> bool {
        self.arg.origin == Origin::Written
    }

    /// The items that this use adds, except those that contain a placeholder.
    pub fn items(&self) -> Vec<String> {
        let items = match self.facts.kind {
            "stringSlice" | "int32Slice" => go::csv(self.value).unwrap_or_default(),
            "stringToString" if self.value.matches('=').count() > 1 => {
                go::csv(self.value).unwrap_or_default()
            }
            "stringToString" => vec![self.value.to_owned()],
            _ if self.name == "oidc-required-claim" => vec![self.value.to_owned()],
            _ if matches!(self.facts.repeat(), Repeat::AppendsItems | Repeat::Merges) => {
                self.value.split(',').filter(|item| !item.is_empty()).map(str::to_owned).collect()
            }
            _ => vec![self.value.to_owned()],
        };
        // A placeholder that contains a comma has been split into pieces.
        items
            .into_iter()
            .filter(|item| self.is_known || !item.contains(['$', '{', '}', '<', '>', '(', ')', ' ']))
            .collect()
    }

    /// The files or folders that a path flag names. `-` is a standard stream.
    pub fn paths(&self) -> Vec<String> {
        let mut paths = match self.facts.kind {
            "namedCertKey" => {
                self.value.split(':').next().unwrap_or_default().split(',').map(str::to_owned).collect()
            }
            _ => self.items(),
        };
        paths.retain(|path| !matches!(path.trim(), "" | "-"));
        paths
    }

    /// A map flag's keys and values.
    pub fn pairs(&self) -> Vec<(String, Option<String>)> {
        let pair = |item: String| match item.split_once(self.pair_separator()) {
            Some((key, value)) => (key.trim().to_owned(), Some(value.trim().to_owned())),
            None => (item.trim().to_owned(), None),
        };
        self.items().into_iter().map(pair).collect()
    }

    pub fn pair_separator(&self) -> char {
        match &*self.name {
            "eviction-hard" | "eviction-soft" => '<',
            "manifest-url-header" => ':',
            _ => '=',
        }
    }
}

/// Splits an argument into the flag name and its inline value, if it has one.
fn split(text: &str, component: Component) -> Result<(Cow<'_, str>, Option<&str>), BadArg> {
    let is_etcd = component == Component::Etcd;
    let rest = match (text.strip_prefix("--"), text.strip_prefix('-')) {
        (Some(""), _) | (_, None | Some("")) => return Err(BadArg::Leftover),
        (Some(rest), _) if rest.starts_with(['-', '=']) => return Err(BadArg::TooManyDashes),
        (Some(rest), _) => rest,
        (_, Some(rest)) if is_etcd => rest,
        (_, Some("v")) => return Ok(("v".into(), None)),
        (_, Some("h")) => return Ok(("help".into(), None)),
        (_, Some(rest)) => {
            let level = rest.strip_prefix('v').ok_or(BadArg::OneDash)?;
            return Ok(("v".into(), Some(level.strip_prefix('=').unwrap_or(level))));
        }
    };
    let (name, value) = rest.split_once('=').map_or((rest, None), |(name, value)| (name, Some(value)));
    Ok((if name.contains('_') && !is_etcd { name.replace('_', "-").into() } else { name.into() }, value))
}
