//! The only interface between an installer and the rest of the core.

use std::fmt;

use super::{
    Context, Conversion, ConvertTo, Document, Fragment, Kind, Match, Migration, Plan, Rendered, Repeats,
    Site, SnippetRequest, Volume,
};
use crate::base::{Component, InstallerVersion};

/// No method has a default, so a forgotten one is a compile error and never another installer's behaviour.
pub trait Installer: Sync {
    fn about(&self) -> &'static About;

    /// Claims text that has no header.
    fn recognise(&self, fragment: &Fragment) -> Option<Match>;

    /// Checks all of the input's documents of its kinds, and builds their command lines.
    fn render(&self, documents: &[&Document], context: &mut Context) -> Rendered;

    /// Flags that, on a running component, come from this installer and not from the user.
    fn default_flags(&self, context: &mut Context) -> Vec<(Component, String)>;

    /// Ways to mount a path into a component's container, best first.
    fn plan_mount(&self, volume: &Volume, site: &Site) -> Vec<Plan>;

    /// Gets a new file to a component, at the path that the volume wants. An error says why that can't be done.
    fn plan_file(&self, volume: &Volume, content: &str, site: &Site) -> Result<Plan, String>;

    /// Names a patch in this document that mentions one of these flags, and that applies only to some clusters.
    fn patch_naming(&self, document: &Document, flags: &[&str]) -> Option<String>;

    /// Ways to get every value of a repeated flag to its component in order, best first.
    fn plan_repeats(&self, repeats: &Repeats) -> Vec<Plan>;

    /// Configuration that sets these flags. `None` if there is nothing that the user could paste it into.
    fn snippet(&self, request: &SnippetRequest) -> Option<Conversion>;
}

pub struct About {
    pub id: InstallerId,
    /// Its input, to complete "kubeargs reads …".
    pub input: &'static str,
    pub kinds: &'static [&'static Kind],
    /// Its own versions that behave differently, newest first. Empty if the user has no choice to make.
    pub versions: &'static [InstallerVersion],
    pub keywords: Keywords,
    pub snippets: Option<Snippets>,
    pub migration: Option<&'static Migration>,
}

/// What a conversion has to know about an installer that it can write for.
pub struct Snippets {
    /// The conversion that asks for them.
    pub target: ConvertTo,
    /// Each folder in which it generates files, and how the names of those files start.
    pub generated: &'static [(&'static str, &'static str)],
    /// If it takes portable settings besides flags, the names of those that it lacks.
    pub lacks_settings: Option<&'static [&'static str]>,
}

impl Snippets {
    pub const fn of_flags(target: ConvertTo) -> Self {
        Self { target, generated: &[], lacks_settings: None }
    }

    pub fn has_settings(&self) -> bool {
        self.lacks_settings.is_some()
    }
}

/// Text that can't be parsed has no tree to inspect, so these keywords show whether it was meant for kubeargs.
#[derive(Clone, Copy)]
pub struct Keywords {
    pub of_document: &'static [&'static str],
    pub of_fragment: &'static [&'static str],
}

/// Identifies an installer by the name that reports and messages use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InstallerId(pub &'static str);

impl fmt::Display for InstallerId {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.0)
    }
}
