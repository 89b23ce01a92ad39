//! A value of a type that its field doesn't take.

use indoc::indoc;

use super::{ArgsField, ArgsForm, Checker, Shape};
use crate::diagnostic::wording::quote;
use crate::diagnostic::{Code, Explanation, Remedy};
use crate::syntax::{Node, scalar};

impl Checker<'_> {
    pub(super) fn report_wrong_type(&mut self, node: &Node, shape: &Shape) {
        let form = |levels_up| self.args_field(levels_up).map(|args| args.form);
        let (own_form, parent_form) = (form(0), form(1).or(form(2)));
        let is_flag_value = parent_form.is_some();
        let reason = match shape {
            Shape::String if is_flag_value => "flag values must be text".to_owned(),
            Shape::Integer(min, max) if node.integer().is_some() => {
                format!("{} must be between {min} and {max}", self.subject())
            }
            _ => format!("{} must be {}", self.subject(), shape.noun()),
        };
        let (is_args, language) = (own_form == Some(ArgsForm::MapOrPairs), self.consumer.scalars.reader());
        let is_single_map = matches!(own_form, Some(ArgsForm::Map { .. }));
        let (args, minor) = (self.args_field(1).or(self.args_field(2)), self.target.minor());
        let problem = self.reject(Code::WrongType, node, &reason);
        let (Some(scalar), Some(text)) = (node.scalar(), node.text()) else {
            problem.label(if node.is_list() { "this is a list" } else { "this is a map" });
            match shape {
                Shape::String if let Some(ArgsField { component, form }) = args => {
                    let lists_in = if let ArgsForm::Map { lists_in } = form { Some(lists_in) } else { None };
                    problem.help = lists_in.map(|field| format!("a list of values belongs in `{field}`"));
                    problem.remedy(Remedy::Flatten { key: node.key, component, minor, lists_in })
                }
                Shape::Map(_) if is_single_map => problem
                    .help("write it as a map, with one entry for each flag")
                    .remedy(Remedy::SwapArgs(node.key)),
                Shape::List(_) if is_args => problem
                    .help("this API version takes `- name: …` and `value: …` entries")
                    .remedy(Remedy::SwapArgs(node.key)),
                Shape::Map(_) if is_args => problem
                    .help("this API version takes one `name: value` line for each flag")
                    .remedy(Remedy::SwapArgs(node.key)),
                _ => problem,
            };
            return;
        };
        problem.related(node.span, format!("{language} reads this as {}", scalar.noun()));
        match shape {
            Shape::String => problem
                .help(format!("write {}", quote(&format!("\"{text}\""))))
                .remedy(Remedy::Quote(node.span)),
            Shape::List(item) if matches!(item.shape, Shape::String) => {
                problem.help("put it in brackets").remedy(Remedy::Bracket(node.span))
            }
            Shape::Bool | Shape::Integer(..) | Shape::Float if scalar::resolve(text) != scalar => {
                problem.help("remove the quotes").remedy(Remedy::Unquote(node.span))
            }
            _ => problem,
        };
    }
}

pub const EXPLANATION: Explanation = Explanation {
    text: "The field doesn't take a value of this type. YAML reads an unquoted `30`, `true` or `on` as a \
        number or a boolean, and flag values must be strings.",
    bad: indoc! {"
        apiVersion: kubeadm.k8s.io/v1beta4
        kind: ClusterConfiguration
        apiServer:
          extraArgs:
          - {name: audit-log-maxage, value: 30}
    "},
    good: indoc! {r#"
        apiVersion: kubeadm.k8s.io/v1beta4
        kind: ClusterConfiguration
        apiServer:
          extraArgs:
          - {name: audit-log-maxage, value: "30"}
    "#},
};
