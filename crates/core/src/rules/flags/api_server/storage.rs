use crate::base::go;
use crate::catalog::NameKind;
use crate::diagnostic::wording::quote;
use crate::rules::flags::context::RuleContext;

pub fn check(context: &mut RuleContext) {
    let line = context.line;
    if line.boolean("encryption-provider-config-automatic-reload") == Some(true) {
        context.needs("encryption-provider-config-automatic-reload", "encryption-provider-config");
    }
    let is_override = |item: &str| matches!(item.split('#').collect::<Vec<_>>()[..], [resource, _] if resource.split('/').count() == 2);
    context.require_items(
        "etcd-servers-overrides",
        is_override,
        "must have the form `group/resource#url;url`",
    );
    let is_size = |item: &str| item.split_once('#').is_some_and(|(_, size)| size.parse::<u32>().is_ok());
    if line.boolean("watch-cache") != Some(false) {
        context.require_items("watch-cache-sizes", is_size, "must have the form `resource#size`");
    }
    runtime_config(context);
}

fn runtime_config(context: &mut RuleContext) {
    let line = context.line;
    let pairs: Vec<_> = line
        .all("runtime-config")
        .flat_map(|one| one.pairs().into_iter().map(move |pair| (one, pair)))
        .collect();
    let turns_off = |key: &str| {
        pairs
            .iter()
            .find(|(_, pair)| pair.0 == key && pair.1.as_deref() == Some("false"))
            .map(|(one, _)| *one)
    };
    let names_fairness = pairs.iter().any(|(_, (key, _))| key.starts_with("flowcontrol.") || key == "api/ga");
    if pairs.len() > 1
        && !names_fairness
        && line.shows_all("runtime-config")
        && line.boolean("enable-priority-and-fairness") == Some(true)
    {
        context.reject(
            &[turns_off("api/all")],
            "`api/all=false` turns off the API that `--enable-priority-and-fairness` needs",
        );
    }
    for (one, (key, value)) in pairs.iter().filter(|(one, _)| one.arg.is_reportable) {
        let (value, shown) = (value.as_deref().unwrap_or_default(), quote(key));
        let key = match key.as_str() {
            "v1" | "api/v1" | "api/legacy" => "/v1",
            key => key.strip_prefix("api").filter(|rest| rest.starts_with("/v1/")).unwrap_or(key),
        };
        let parts: Vec<&str> = key.split('/').collect();
        let reason = match parts[..] {
            ["api", "all" | "ga" | "beta" | "alpha"] if !matches!(value, "true" | "false") => {
                format!("{shown} needs `=true` or `=false`")
            }
            ["api", "all"] if value == "false" && pairs.len() == 1 && line.shows_all(&one.name) => {
                "`api/all=false` alone turns off every API".to_owned()
            }
            ["api", "all" | "ga" | "beta" | "alpha"] => continue,
            _ if !value.is_empty() && go::boolean(value).is_none() => {
                format!("{shown} takes `true` or `false`")
            }
            [_, _, resource] if resource.contains(char::is_uppercase) => {
                format!("the resource in {shown} must be lower case")
            }
            [group, version] | [group, version, _] => {
                let name = format!("{group}/{version}");
                if let Err(absence) = line.program.name(NameKind::Api, &name) {
                    context.unknown_item(one, NameKind::Api, &name, absence);
                }
                continue;
            }
            _ => format!("{shown} in `--runtime-config` must have the form `group/version`"),
        };
        context.reject(&[Some(one)], &reason);
    }
}
