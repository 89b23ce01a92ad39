//! AdmissionConfiguration: which of its entries the API server reads, and as what.

mod image_policy;
pub mod plugins;

use std::collections::HashMap;

use super::kinds::{self, PLUGIN_KINDS};
use super::{FileValidator, Server, paths, text_of};
use crate::catalog::{Absence, NameKind};
use crate::diagnostic::wording::{nearest, quote};
use crate::diagnostic::{Code, Remedy, UncheckedKind};
use crate::model::{CommandLine, Document, header};
use crate::syntax::Node;

const NEED_CONFIGURATION: [&str; 2] = ["EventRateLimit", "ImagePolicyWebhook"];
/// Of the plugins that read a configuration.
const OFF_BY_DEFAULT: [&str; 4] =
    ["EventRateLimit", "ImagePolicyWebhook", "PodNodeSelector", "PodTolerationRestriction"];

/// Returns the embedded documents that the server goes on to read.
pub fn validate(validator: &mut FileValidator, config: &Node, server: &Server) -> Vec<Document> {
    let (mut documents, mut seen) = (Vec::new(), HashMap::new());
    let entries = config.get("plugins").items();
    let mut sees_all_names = !config.get("plugins").is_unknown();
    for entry in entries {
        let field = entry.get("name");
        let Some(name) = text_of(field).filter(|name| is_plugin(validator, field, name, server)) else {
            sees_all_names = false;
            continue;
        };
        if let Some(earlier) = seen.get(name) {
            let message = format!("only the first entry for {} is read, so this one is ignored", quote(name));
            validator
                .problems
                .at(Code::IgnoredField, field, message)
                .related(*earlier, "first here")
                .help("merge the two entries");
            continue;
        }
        seen.insert(name, field.key);
        if server.line.as_ref().is_some_and(|line| is_off(line, name)) {
            let message = format!("the plugin {} is not enabled, so this entry is ignored", quote(name));
            let help = "list it in `--enable-admission-plugins`, and not in `--disable-admission-plugins`";
            validator.problems.at(Code::IgnoredField, field, message).help(help);
        } else {
            documents.extend(configuration(validator, entry, name, server));
        }
    }
    if sees_all_names && validator.should_report_missing(config) {
        for name in NEED_CONFIGURATION.into_iter().filter(|name| !seen.contains_key(name)) {
            if let Some(flag) =
                server.line.as_ref().and_then(|line| line.with_item("enable-admission-plugins", name))
            {
                validator
                    .reject(
                        config.get("plugins").or(config),
                        &format!("the enabled plugin `{name}` needs an entry in `plugins`"),
                    )
                    .related(flag.arg.name_span, "it is enabled here");
            }
        }
    }
    documents
}

/// Reports a name that is not a plugin's.
fn is_plugin(validator: &mut FileValidator, field: &Node, name: &str, server: &Server) -> bool {
    let program = server.program();
    if matches!(program.name(NameKind::Plugin, name), Ok(_) | Err(Absence::Unsure)) {
        return true;
    }
    let suggests = !validator.problems.skips_suggestions();
    let message = format!("there is no admission plugin {}, so this entry is ignored", quote(name));
    let problem = validator.problems.at(Code::IgnoredField, field, message);
    if suggests && let Some(near) = nearest(name, program.names(NameKind::Plugin).map(|known| known.name)) {
        problem.help(format!("did you mean `{near}`?")).remedy(Remedy::replace(field.span, name, near));
    }
    false
}

fn is_off(line: &CommandLine, plugin: &str) -> bool {
    const ENABLE: &str = "enable-admission-plugins";
    if !OFF_BY_DEFAULT.contains(&plugin) {
        return line.with_item("disable-admission-plugins", plugin).is_some();
    }
    // A misspelt flag or item may have been meant to enable it, and is reported on its own.
    line.shows_all(ENABLE)
        && line.bad_args.is_empty()
        && line.last("admission-control").is_none()
        && !line.items(ENABLE).iter().any(|(_, item)| nearest(item, [plugin]).is_some())
}

fn configuration(
    validator: &mut FileValidator,
    entry: &Node,
    plugin: &str,
    server: &Server,
) -> Option<Document> {
    let (embedded, path) = (entry.get("configuration"), entry.get("path"));
    if embedded.is_null() {
        paths::check(validator, path, server);
        if NEED_CONFIGURATION.contains(&plugin) {
            validator.either(entry, "configuration", "path", true);
        }
        return None;
    }
    if path.set_text().is_some() {
        let message = "`path` is ignored, because the entry also has a `configuration`";
        validator.problems.at(Code::IgnoredField, path, message).help("keep only one of them");
    }
    if !embedded.is_map() {
        return None;
    }
    let wanted = PLUGIN_KINDS.iter().find(|(name, _)| *name == plugin).map_or(&[][..], |(_, kinds)| kinds);
    if plugin == "ImagePolicyWebhook" {
        image_policy::validate(validator, embedded, server);
    } else if wanted.is_empty() || kinds::is_policy_plugin(wanted[0]) && server.minor() < 36 {
        // Before 1.36, the policy plugins have no kind of their own.
        let what = format!("the configuration of the admission plugin {}", quote(plugin));
        validator.problems.not_checked(UncheckedKind::Document, embedded.key, what);
    } else {
        let (kind, version) = (header(embedded, "kind"), header(embedded, "apiVersion"));
        let found = wanted.iter().find(|own| kind.is(own.name)).filter(|_| !version.is_null());
        if found.is_none()
            && !kind.is_unknown()
            && (kind.is_written() && version.is_written() || !validator.partial)
        {
            let reason = format!("this needs its own `apiVersion` and `kind: {}`", wanted[0].name);
            validator.reject(kind.or(embedded), &reason);
        }
        return found
            .map(|kind| Document { partial: validator.partial, ..Document::new(kind, embedded.clone()) });
    }
    None
}
