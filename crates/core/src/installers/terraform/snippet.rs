//! Writes flags as an `rke_config` block.

use crate::diagnostic::wording::quote;
use crate::installers::rke::{self, SERVICES};
use crate::model::{Conversion, SnippetRequest};
use crate::syntax::edit::{hcl_value, spell};

pub fn rke_config(request: &SnippetRequest) -> Conversion {
    let (services, mut notes) = rke::snippet::services(request, |component| SERVICES[component as usize].2);
    let mut text = "rke_config {\n  services {\n".to_owned();
    for service in services.entries() {
        text += &format!("    {} {{\n      extra_args = {{\n", service.name);
        let (args, arrays) =
            (service.node.get("extra_args").entries(), service.node.get("extra_args_array").entries());
        text.extend(
            args.iter().map(|arg| format!("        {} = {}\n", spell::hcl(&arg.name), hcl_value(&arg.node))),
        );
        text += "      }\n";
        for array in arrays {
            text += &format!(
                "      extra_args_array {{\n        name  = {}\n        value = {}\n      }}\n",
                spell::hcl(&array.name),
                hcl_value(&array.node)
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
