//! A list item that is indented too far, which YAML folds into the item above it.

use super::context::RuleContext;

pub fn check(context: &mut RuleContext) {
    let program = context.line.program;
    for one in context.written() {
        let names = one.value.split(" - ").skip(1).filter_map(|item| {
            let item = item.trim_start_matches(['"', '\'']);
            item.strip_prefix("--")
                .map_or(item.split_once('=').map(|(name, _)| name), |rest| rest.split('=').next())
        });
        if let Some(name) = names.into_iter().find(|name| program.flag(name).is_ok()) {
            let message =
                format!("`--{name}` is not set, because it has become part of the value of `--{}`", one.name);
            context.warn(Some(one), message, "give both list items the same indentation");
        }
    }
}
