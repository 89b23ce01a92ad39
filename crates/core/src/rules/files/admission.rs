use super::kinds::{ADMISSION, SERVER_FILES};
use super::{FileValidator, REJECTS, text_of};
use crate::base::Component;
use crate::base::go::net::digits;
use crate::catalog::{Absence, NameKind, Program, Target};
use crate::diagnostic::wording::{nearest, quote};
use crate::diagnostic::{Code, Remedy};
use crate::model::{Context, Document, Rendered, header};
use crate::syntax::Node;

pub fn plugins(context: &mut Context, config: &Node, target: Target) -> Rendered {
    let mut rendered = Rendered::default();
    let server = Program::new(Component::ApiServer, target.minor());
    for plugin in config.get("plugins").items() {
        let (field, embedded) = (plugin.get("name"), plugin.get("configuration"));
        if let Some(name) = text_of(field).filter(|name| {
            server.name(NameKind::Plugin, name).is_err_and(|absence| absence != Absence::Unsure)
        }) {
            let message = format!("there is no admission plugin {}, so this entry is ignored", quote(name));
            let problem = context.problems.at(Code::IgnoredField, field, message);
            if let Some(near) = nearest(name, server.names(NameKind::Plugin).map(|known| known.name)) {
                problem
                    .help(format!("did you mean `{near}`?"))
                    .remedy(Remedy::replace(field.span, name, near));
            }
        }
        let kind = header(embedded, "kind");
        let known = SERVER_FILES.iter().copied().find(|known| kind.is(known.name) && **known != ADMISSION);
        let is_pod_security = field.is("PodSecurity") && embedded.is_map() && !kind.is_unknown();
        if is_pod_security
            && (!kind.is("PodSecurityConfiguration") || header(embedded, "apiVersion").is_null())
        {
            let message = format!(
                "{REJECTS}, because this needs its own `apiVersion` and `kind: PodSecurityConfiguration`"
            );
            context.problems.at(Code::InvalidValue, kind.or(embedded), message);
        } else if let Some(kind) = known {
            rendered.append(super::check(context, &Document::new(kind, embedded.clone()), target, &[], true));
        }
    }
    rendered
}

pub fn pod_security(validator: &mut FileValidator, config: &Node) {
    let is_version = |text: &str| text == "latest" || text.strip_prefix("v1.").and_then(digits).is_some();
    for mode in ["enforce", "audit", "warn"] {
        validator.one_of(config.get("defaults").get(mode), mode, &["privileged", "baseline", "restricted"]);
        let version = config.get("defaults").get(&format!("{mode}-version"));
        validator.require(version, is_version, "a version must be `latest`, or of the form `v1.34`");
    }
    for exempt in config.get("exemptions").entries() {
        validator.unique(exempt.node.items(), "exemption");
    }
}
