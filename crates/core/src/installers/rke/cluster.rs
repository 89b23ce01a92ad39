//! A cluster as RKE sees it, whether it comes from `cluster.yml` or from Terraform.

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::rc::Rc;

use super::{SERVICES, default_kept, files, portable, render};
use crate::base::go::text::clean_path;
use crate::base::{Component, Span};
use crate::catalog::Target;
use crate::diagnostic::Code;
use crate::model::{Context, InstallerId, Rendered, Setup};
use crate::schema::Scalars;
use crate::syntax::Node;

/// The releases for which RKE's flags are known. RKE reached end of life with the last one.
pub const RELEASES: RangeInclusive<u16> = 29..=32;

/// A cluster in the shape of `cluster.yml`.
pub struct Cluster<'a> {
    pub installer: InstallerId,
    pub root: &'a Node,
    pub scalars: Scalars,
    pub target: Target,
    pub name: Option<&'a str>,
    pub partial: bool,
    pub encoded: &'a HashMap<Span, Node>,
    pub has_windows: bool,
}

pub fn target_of(context: &mut Context, field: &Node) -> Target {
    let target = context.target_up_to(field, *RELEASES.end());
    if !RELEASES.contains(&target.minor()) {
        let message = format!(
            "RKE's own flags are known only for 1.29 to 1.32, so those shown for {} may be wrong",
            target.version
        );
        context.problems.add(Code::Unverified, field.key, message).subject("RKE's flags");
    }
    target
}

impl<'a> Cluster<'a> {
    pub fn install(&self, context: &mut Context) -> Rendered {
        if !context.may_render(&[self.root]) {
            return Rendered::default();
        }
        let mut invocations = render::all(self, context);
        let portable = Rc::new(portable::read(self, &context.sources, &invocations));
        for invocation in &mut invocations {
            invocation.setup =
                Setup { portable: portable.clone(), ..self.setup(invocation.program.component) };
        }
        invocations.iter().for_each(|invocation| default_kept::check(invocation, &mut context.problems));
        let mut files = files::check(self, context, &invocations);
        let loaded = std::mem::take(&mut files.loose_files);
        let mut rendered = Rendered { invocations, ..files };
        rendered.load(&loaded);
        rendered
    }

    fn setup(&self, component: Component) -> Setup {
        let cluster = self.name.map(str::to_owned);
        if component == Component::Etcd {
            let prefix = self.root.get("prefix_path").text_or("");
            let data_folder = Some(clean_path(&format!("{prefix}/var/lib/etcd")));
            return Setup { cluster, data_folder, ..Setup::default() };
        }
        if component != Component::ApiServer {
            return Setup { cluster, ..Setup::default() };
        }
        let encrypts = self.service(component).at("secrets_encryption_config.enabled");
        Setup {
            cluster,
            certificate_names: Setup::names_in(self.root.at("authentication.sans")),
            manages_encryption: self.switch(encrypts) == Some(true),
            rewrites_secrets: true,
            binds_node_role: true,
            ..Setup::default()
        }
    }

    pub fn is_terraform(&self) -> bool {
        self.scalars == Scalars::Hcl
    }

    pub fn service(&self, component: Component) -> &'a Node {
        let (_, yaml, terraform) = SERVICES[component as usize];
        self.root.get("services").get(if self.is_terraform() { terraform } else { yaml })
    }

    /// A field's value as RKE receives it, unless it is empty.
    pub fn text(&self, field: &Node) -> Option<String> {
        self.scalars.text(field).filter(|text| !text.is_empty())
    }

    pub fn switch(&self, field: &Node) -> Option<bool> {
        field.boolean().or_else(|| field.text().filter(|_| self.is_terraform())?.parse().ok())
    }
}
