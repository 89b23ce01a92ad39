//! Writes flags as an `rke_config` block.

use crate::diagnostic::wording::quote;
use crate::installers::rke::{self, SERVICES};
use crate::model::{Conversion, SnippetRequest};
use crate::syntax::Node;
use crate::syntax::edit::spell;
use crate::syntax::interpolation::{self, Piece};

pub fn rke_config(request: &SnippetRequest) -> Conversion {
    let (services, mut notes) = rke::snippet::services(request, |component| SERVICES[component as usize].2);
    let mut text = "rke_config {\n  services {\n".to_owned();
    for service in services.entries() {
        text += &format!("    {} {{\n", service.name);
        let (args, arrays) =
            (service.node.get("extra_args").entries(), service.node.get("extra_args_array").entries());
        if !args.is_empty() {
            text += "      extra_args = {\n";
            text.extend(
                args.iter().map(|arg| format!("        {} = {}\n", spell::hcl(&arg.name), value(&arg.node))),
            );
            text += "      }\n";
        }
        for field in
            ["extra_binds", "extra_env"].into_iter().filter(|field| service.node.get(field).is_list())
        {
            text += &format!("      {field} = {}\n", value(service.node.get(field)));
        }
        for array in arrays {
            text += &format!(
                "      extra_args_array {{\n        name  = {}\n        value = {}\n      }}\n",
                spell::hcl(&array.name),
                value(&array.node)
            );
            notes.push(format!(
                "repeating {} needs `extra_args_array`, which no release of the provider has",
                quote(&array.name)
            ));
        }
        text += "    }\n";
    }
    Conversion { text: text + "  }\n}\n", files: Vec::new(), notes }
}

/// A string or a list of strings. Terraform's own expressions stay expressions, and all else is escaped.
fn value(node: &Node) -> String {
    let Some(text) = node.text() else {
        return format!("[{}]", node.items().iter().map(value).collect::<Vec<_>>().join(", "));
    };
    let pieces = interpolation::pieces(text);
    if let [(_, Piece::Expression(expression))] = pieces[..] {
        return expression.to_owned();
    }
    let spell = |(written, piece): (&str, Piece)| {
        let quoted = match piece {
            Piece::Expression(_) => return written.to_owned(),
            Piece::Escaped => spell::hcl(&written[1..]),
            _ => spell::hcl(written),
        };
        quoted[1..quoted.len() - 1].to_owned()
    };
    format!("\"{}\"", pieces.into_iter().map(spell).collect::<String>())
}
