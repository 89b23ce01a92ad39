//! Keeps variables as variables, in the syntax of the target if it has one.

use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};

use super::Account;
use crate::base::{Gather, Source, Span};
use crate::diagnostic::wording::{list, quote};
use crate::model::{Arg, ConvertTo, Invocation, Mount, Options, SnippetRequest};
use crate::pipeline::{self, Analysis};
use crate::secrets;
use crate::syntax::edit::spell;
use crate::syntax::interpolation::{self, Piece};

/// What the evaluation of HCL gives for an expression that is too long to repeat.
pub const COMPUTED: &str = "${…}";

/// Terraform rejects a variable with one of these names.
const RESERVED: [&str; 8] =
    ["count", "depends_on", "for_each", "lifecycle", "locals", "providers", "source", "version"];

/// Puts each variable back where the analysis used its default. A value that the user gave stays.
pub fn restore(
    cluster: &mut [Invocation],
    analysis: &Analysis,
    sources: &[Source],
    options: &Options,
    to: ConvertTo,
    account: &mut Account,
) {
    let mut options = options.clone();
    let defaulted = analysis
        .variables
        .iter()
        .filter(|(name, default, _)| default.is_some() && !options.variables.contains_key(name));
    let defaulted: Vec<_> = defaulted.collect();
    if !defaulted.is_empty() {
        for (name, ..) in defaulted.iter().filter(|(.., span)| !analysis.sources.text(*span).starts_with('$'))
        {
            options.variables.insert(name.clone(), format!("${{var.{name}}}"));
        }
        let unfilled = pipeline::run_without_defaults(sources, &options);
        let unfilled = super::shared::first_cluster(&unfilled.invocations, &mut Account::default());
        for (index, command) in cluster.iter_mut().enumerate() {
            let other =
                unfilled.get(index).filter(|other| other.program.component == command.program.component);
            copy_variables(command, other, account);
        }
    }
    for arg in cluster
        .iter_mut()
        .flat_map(|one| &mut one.args)
        .filter(|arg| arg.is_own() && arg.value().contains("${"))
    {
        let source = analysis.sources.text(arg.value_span);
        if to == ConvertTo::Terraform && arg.value() == COMPUTED {
            *arg = arg.with_value(&as_template(source).unwrap_or_else(|| COMPUTED.to_owned()));
        } else if matches!(to, ConvertTo::Terraform | ConvertTo::ClusterApi) {
            let escape = |(written, _): (&str, Piece)| {
                let escaped = format!("${written}");
                if written.starts_with("${") && source.contains(&escaped) {
                    escaped
                } else {
                    written.to_owned()
                }
            };
            *arg = arg
                .with_value(&interpolation::pieces(arg.value()).into_iter().map(escape).collect::<String>());
        }
    }
}

/// An HCL expression as the content of a string, if it is simple enough to be found there again.
fn as_template(expression: &str) -> Option<String> {
    let template = match expression.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(inner) => inner.to_owned(),
        None => format!("${{{expression}}}"),
    };
    let is_plain = |(written, piece): &(&str, Piece)| match piece {
        Piece::Expression(_) => true,
        Piece::Text => !written.contains(['"', '\\', '%', '{']),
        _ => false,
    };
    interpolation::pieces(&template).iter().all(is_plain).then_some(template)
}

fn copy_variables(command: &mut Invocation, unfilled: Option<&Invocation>, account: &mut Account) {
    let mut others: HashMap<(usize, String), VecDeque<&Arg>> = HashMap::new();
    for arg in unfilled.iter().flat_map(|one| &one.args) {
        others.entry((arg.name_span.start, arg.name().to_owned())).or_default().push_back(arg);
    }
    let mut filled = Vec::new();
    for arg in command.args.iter_mut().filter(|arg| arg.is_own()) {
        let other =
            others.get_mut(&(arg.name_span.start, arg.name().to_owned())).and_then(VecDeque::pop_front);
        match other {
            Some(other) if other.text == arg.text => {}
            Some(other) if !other.text.contains(COMPUTED) => arg.text = other.text.clone(),
            _ => filled.push(quote(&format!("--{}", arg.name()))),
        }
    }
    if !filled.is_empty() {
        account.notes.push(format!(
            "these flags depend on variables, and are as the defaults make them: {}",
            list(filled, "and")
        ));
    }
    let others = unfilled.and_then(|one| one.mounts.as_deref()).unwrap_or_default();
    let mounts = command.mounts.as_deref_mut().unwrap_or_default();
    // Volumes are sorted by name, which a variable can change. Binds have no name, and keep their order.
    let by_span: HashMap<Span, &Mount> = others.iter().map(|other| (other.span, other)).collect();
    let is_aligned = mounts.len() == others.len();
    for (index, mount) in mounts.iter_mut().enumerate().filter(|(_, mount)| !mount.span.is_none()) {
        let other = match mount.name.is_empty() {
            true => is_aligned.then(|| &others[index]),
            false => by_span.get(&mount.span).copied(),
        };
        if let Some(other) = other.filter(|other| !other.host_path.is_empty()) {
            (mount.name, mount.host_path, mount.path) =
                (other.name.clone(), other.host_path.clone(), other.path.clone());
        }
    }
}

/// Rewrites the placeholders for the target. Returns the blocks that declare Terraform's variables.
pub fn respell(
    request: &mut SnippetRequest,
    analysis: &Analysis,
    to: ConvertTo,
    account: &mut Account,
) -> String {
    let defaults =
        analysis.variables.iter().filter_map(|(name, default, _)| Some((name.as_str(), default.as_deref()?)));
    let mut spelling = Spelling {
        to,
        defaults: defaults.collect(),
        declared: BTreeMap::new(),
        unfilled: Vec::new(),
        notes: Vec::new(),
    };
    let values = request.flags.iter_mut().flat_map(|(_, flags)| flags.values_mut().flatten());
    let has_names = matches!(to, ConvertTo::Kubeadm | ConvertTo::ClusterApi);
    let paths = request.mounts.iter_mut().flat_map(|(_, mount)| {
        [&mut mount.host_path, &mut mount.path].into_iter().chain(has_names.then_some(&mut mount.name))
    });
    let settings = request.portable.iter_mut().map(|setting| &mut setting.value);
    for value in values.chain(paths).chain(settings) {
        *value = interpolation::pieces(value)
            .into_iter()
            .map(|(written, piece)| spelling.of(written, piece))
            .collect();
    }
    account.notes.append(&mut spelling.notes);
    account.unfilled = spelling.unfilled;
    let declare = |(name, default): (&String, &Option<String>)| {
        let default = default.as_deref().map(|text| format!("  default = {}\n", spell::hcl(text)));
        format!("variable {} {{\n{}}}\n\n", spell::hcl(name), default.unwrap_or_default())
    };
    if !spelling.declared.is_empty() {
        account.notes.push(
            "the `variable` blocks go at the top level of the module, unless it has them already".to_owned(),
        );
    }
    spelling.declared.iter().map(declare).collect()
}

/// The note on the placeholders that reached the snippet.
pub fn name_unfilled(account: &Account, snippet: &str) -> Option<String> {
    // Quoting may change what follows these.
    let is_in = |written: &str| {
        written.split(['"', '\'', '\\', '\n', '\t']).take(1).all(|start| snippet.contains(start))
    };
    let kept = account.unfilled.iter().filter(|(written, _)| is_in(written));
    let names: BTreeSet<String> = kept.map(|(_, shown)| shown.clone()).gather();
    (!names.is_empty()).then(|| {
        format!(
            "nothing substitutes these placeholders in the snippet, so fill them in before you use it: {}",
            list(names, "and")
        )
    })
}

struct Spelling<'a> {
    to: ConvertTo,
    defaults: HashMap<&'a str, &'a str>,
    /// Terraform's variables, with their defaults.
    declared: BTreeMap<String, Option<String>>,
    unfilled: Vec<(String, String)>,
    notes: Vec<String>,
}

impl Spelling<'_> {
    fn of(&mut self, written: &str, piece: Piece) -> String {
        let is_name =
            |name: &&str| name.chars().all(|next| next.is_ascii_alphanumeric() || "_-".contains(next));
        let variable = match piece {
            Piece::Expression(expression) => expression.strip_prefix("var.").filter(is_name),
            _ => None,
        };
        let default = variable.and_then(|name| self.defaults.get(name).copied());
        match (self.to, piece, variable) {
            (_, Piece::Text | Piece::Escaped, _)
            | (ConvertTo::ClusterApi, Piece::Variable { .. } | Piece::Operation | Piece::Jinja, _)
            | (ConvertTo::Terraform, Piece::Expression(_), None) => {}
            (ConvertTo::Terraform, _, Some(name)) => self.declare(name, default),
            (ConvertTo::Terraform, Piece::Variable { name, default }, _)
                if !name.starts_with(|first: char| first.is_ascii_digit())
                    && !default.is_some_and(|text| text.contains("${")) =>
            {
                let name = name.to_owned() + if RESERVED.contains(&name) { "_value" } else { "" };
                self.declare(&name, default);
                return format!("${{var.{name}}}");
            }
            (ConvertTo::ClusterApi, _, Some(name)) => {
                // clusterctl substitutes in the raw text, where a quote or a brace would end the value.
                let fits = default.filter(|text| {
                    !text.contains(|next: char| next.is_control() || "\"\\{}$".contains(next))
                });
                let own = name.replace('-', "_");
                let loss = if fits == default { "" } else { ", without its default" };
                self.notes.push(format!(
                    "{} becomes the clusterctl variable {}{loss}",
                    quote(&format!("var.{name}")),
                    quote(&own)
                ));
                return fits.map_or(format!("${{{own}}}"), |text| format!("${{{own}:={text}}}"));
            }
            (ConvertTo::ClusterApi, Piece::Expression(_), None) => {
                // clusterctl would refuse the whole file.
                self.unfilled.push((written.to_owned(), quote(written)));
                return format!("${written}");
            }
            // A default may be a secret, so it stays out of the note.
            (_, Piece::Variable { name, .. }, _) => {
                self.unfilled.push((written.to_owned(), quote(&format!("${{{name}}}"))))
            }
            _ => {
                let default = default
                    .filter(|text| !secrets::is_secret_name(written) && secrets::find(text).is_empty());
                let default = default.map(|text| format!(" (by default {})", quote(text)));
                self.unfilled.push((written.to_owned(), quote(written) + &default.unwrap_or_default()));
            }
        }
        written.to_owned()
    }

    fn declare(&mut self, name: &str, default: Option<&str>) {
        let known = self.declared.entry(name.to_owned()).or_default();
        match (&known, default) {
            (None, _) => *known = default.map(str::to_owned),
            (Some(first), Some(other)) if first != other => self
                .notes
                .push(format!("{} has several defaults, and Terraform takes only the first", quote(name))),
            _ => {}
        }
    }
}
