//! `--runtime-config`, which turns API versions on and off.

use crate::base::go;
use crate::catalog::{self, NameKind};
use crate::diagnostic::wording::{list, quote};
use crate::model::{CommandLine, FlagUse};
use crate::rules::flags::context::RuleContext;

const FLAG: &str = "runtime-config";

struct Setting<'a> {
    at: &'a FlagUse<'a>,
    written: String,
    /// With the aliases of the core API replaced.
    key: String,
    value: String,
}

pub fn check(context: &mut RuleContext) {
    let line = context.line;
    let settings = settings(line);
    settings.iter().filter(|setting| setting.at.arg.is_reportable).for_each(|setting| form(context, setting));
    if !line.shows_all(FLAG) {
        return;
    }
    if let [only] = &settings[..]
        && (&*only.key, &*only.value) == ("api/all", "false")
    {
        context.reject(&[Some(only.at)], "`api/all=false` alone turns off every API");
    } else if context.minor() >= catalog::oldest_measured() {
        required_versions(context, &settings);
    }
}

fn settings<'a>(line: &'a CommandLine<'a>) -> Vec<Setting<'a>> {
    let pairs = line.all(FLAG).flat_map(|at| at.pairs().into_iter().map(move |pair| (at, pair)));
    let setting = |(at, (written, value)): (_, (String, Option<String>))| {
        // The server drops the resource from a key of the core API, so it applies to the whole API.
        let is_core = ["v1", "api/v1"].iter().any(|core| go::text::below(&written, core).is_some());
        let key = if is_core { "/v1".to_owned() } else { written.clone() };
        Setting { at, written, key, value: value.unwrap_or_default() }
    };
    pairs.map(setting).filter(|setting| setting.key != "api/legacy").collect()
}

fn form(context: &mut RuleContext, Setting { at, written, key, value }: &Setting) {
    let shown = quote(written);
    let reason = match key.split('/').collect::<Vec<_>>()[..] {
        ["api", "all" | "ga" | "beta" | "alpha"] if matches!(&**value, "true" | "false") => return,
        ["api", "all" | "ga" | "beta" | "alpha"] => format!("{shown} needs `=true` or `=false`"),
        _ if !value.is_empty() && go::boolean(value).is_none() => format!("{shown} takes `true` or `false`"),
        [_, _, resource] if resource.contains(char::is_uppercase) => {
            format!("the resource in {shown} must be lower case")
        }
        [group, version] | [group, version, _] => {
            let name = format!("{group}/{version}");
            if let Err(absence) = context.line.program.name(NameKind::Api, &name) {
                context.unknown_item(at, NameKind::Api, &name, absence);
            }
            return;
        }
        _ => format!("{shown} in `--{FLAG}` must have the form `group/version`"),
    };
    context.reject(&[Some(at)], &reason);
}

fn required_versions(context: &mut RuleContext, settings: &[Setting]) {
    let missing: Vec<(&str, &Setting)> = needed(context.line)
        .filter_map(|version| Some((version, turned_off_by(settings, version)?)))
        .collect();
    for setting in settings {
        let own = missing.iter().filter(|(_, culprit)| std::ptr::eq(*culprit, setting));
        let versions = list(own.map(|(version, _)| format!("`{}`", version.trim_start_matches('/'))), "and");
        if !versions.is_empty() {
            let reason =
                format!("it needs {versions}, which {} in `--{FLAG}` turns off", quote(&setting.written));
            context.reject(&[Some(setting.at)], &reason);
        }
    }
}

/// The API versions without which the server exits.
fn needed(line: &CommandLine) -> impl Iterator<Item = &'static str> {
    let keeps_service_addresses = line.program.minor >= 33
        && line.gate("MultiCIDRServiceAllocator") != Some(false)
        && line.last("emulated-version").is_none();
    let versions = [
        ("/v1", true),
        ("apiregistration.k8s.io/v1", true),
        ("flowcontrol.apiserver.k8s.io/v1", line.boolean("enable-priority-and-fairness") == Some(true)),
        ("networking.k8s.io/v1", keeps_service_addresses),
    ];
    versions.into_iter().filter_map(|(version, is_needed)| is_needed.then_some(version))
}

/// The setting that turns off a stable API version. The most specific one decides.
fn turned_off_by<'s, 'a>(settings: &'s [Setting<'a>], version: &str) -> Option<&'s Setting<'a>> {
    let turns_on_part = |setting: &Setting| {
        go::text::below(&setting.key, version).is_some_and(|resource| !resource.is_empty())
            && go::boolean(&setting.value) != Some(false)
    };
    let last = |key: &str| settings.iter().rfind(|setting| setting.key == key);
    let deciding = last(version).or(last("api/ga")).or(last("api/all"))?;
    (go::boolean(&deciding.value) == Some(false) && !settings.iter().any(turns_on_part)).then_some(deciding)
}
