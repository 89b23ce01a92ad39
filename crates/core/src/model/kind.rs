//! A kind of document: how to recognise it, and what its fields are.

use std::ops::{Range, RangeInclusive};

use super::{Contents, Document, Links, NodeSetup, Options};
use crate::base::{Sources, Version};
use crate::catalog::{self, Program};
use crate::diagnostic::Problems;
use crate::diagnostic::wording::nearest;
use crate::schema::{ArgsAt, Schema, Type};
use crate::syntax::{Excerpt, Node, hcl};

/// Each is a `static`, and is compared by address, because several projects use the same names.
pub struct Kind {
    pub name: &'static str,
    pub group: &'static str,
    pub format: Format,
    /// `None` for a kind that is only consulted, and is reported as skipped.
    pub schema: Option<&'static Schema>,
    /// Which of its fields a link may keep.
    pub contents: &'static Contents,
    /// Whether a document with this kind's name, and with this `apiVersion` if any, is of this kind.
    pub claims: fn(&Self, Option<&str>, &Node) -> bool,
    /// Whether a file without a header is of this kind because of its path and the files next to it.
    pub is_at: fn(&str, &Sources) -> bool,
    /// Where the output of a tool has this kind, as a tree or as text.
    pub wrapped_in: fn(&Node) -> &Node,
    /// Whether a Helm chart's values could look like this document, which has no header.
    pub resembles_values: fn(&Node) -> bool,
    /// The words of a script by which it is found, which a link must keep.
    pub script_words: &'static str,
    /// The field that names the Kubernetes version.
    pub version_field: fn(&Node) -> &Node,
    /// Whether a Kubernetes minor release reads an `apiVersion`. `None` leaves that to the schema.
    pub is_served: fn(&str, u16) -> Option<bool>,
    /// Whether a document without `apiVersion` has the form of the newer of two versions.
    pub has_newer_form: fn(&Node) -> Option<bool>,
    pub args_at: ArgsAt,
    /// Whether nothing in this field is ever judged, so that a placeholder in it hides nothing.
    pub is_free_text: fn(&str, &Node) -> bool,
    /// The key under which a cluster stores this kind in a ConfigMap.
    pub config_map_key: Option<&'static str>,
    /// How many more values parsing a document's strings can produce. They count towards the limit on values.
    pub inner_values: fn(&Node) -> usize,
    /// What a node that such a document configures does before kubeadm starts.
    pub node_setup: fn(&Document) -> Option<NodeSetup>,
    /// Another installer's kinds that its own installer is given too, because they refer to it.
    pub referrers: &'static [&'static Kind],
    /// What it is called and what it refers to, for finding its neighbours in other files.
    pub links: fn(&Document) -> Links,
    /// It is only found inside a document of its installer, so no installer lists it.
    pub is_part_of_another: bool,
    /// What its installer makes of a map or a scalar has the place of the key, not that of the value.
    pub places_values_at_keys: bool,
    pub hints: Hints,
}

/// What completion has to know about a kind, because half-typed text can't always be rendered.
pub struct Hints {
    /// The keys of a `featureGates` that is not for a component, and the minor releases that have each.
    pub own_gates: &'static [(&'static str, RangeInclusive<u16>)],
    /// A field that names the Kubernetes version for this document alone.
    pub version_field: fn(&Node) -> &Node,
    /// The newest minor release that is assumed if nothing names one.
    pub newest_assumed: u16,
    /// The kinds of document that a field can hold in a minor release.
    pub inner_kinds: fn(&str, u16, &Options) -> Vec<VersionedKind>,
    /// Whether this document can have a top-level field, where its schema covers several programs.
    pub has_field: fn(&Typing, &str) -> bool,
    /// Whether the installer can give a component this flag.
    pub passes_flag: fn(Program, &str) -> bool,
    /// A key without a value is an error, so a new one needs a value at once.
    pub rejects_null: bool,
    /// For a schema whose releases are not those of Kubernetes: whose they are, and the minor release of a document.
    pub own_release: fn(&Node, &Options) -> Option<(&'static str, u16)>,
    /// What the installer does with a key, given the document and the keys above that one.
    pub key_note: fn(&Node, &[&str], &str, &Options) -> Option<KeyNote>,
    /// The options of the installer's own command that these words start. Empty if they start none.
    pub command_options: fn(&[&str], Version) -> Vec<CommandOption>,
}

pub struct CommandOption {
    pub name: &'static str,
    pub of: &'static Type,
}

/// A document that is being typed.
pub struct Typing<'a> {
    pub document: &'a Document,
    /// Its file, or the start of a long one.
    pub text: &'a str,
    pub version: Version,
    pub options: &'a Options,
}

pub struct KeyNote {
    pub text: &'static str,
    pub is_allowed: bool,
}

/// A kind, and one `apiVersion` of it.
pub type VersionedKind = (&'static Kind, &'static str);

impl Hints {
    pub const NONE: Self = Self {
        own_gates: &[],
        version_field: |_| Node::MISSING,
        newest_assumed: catalog::NEWEST_DOCUMENTED,
        inner_kinds: |_, _, _| Vec::new(),
        has_field: |_, _| true,
        passes_flag: |_, _| true,
        rejects_null: false,
        own_release: |_, _| None,
        key_note: |_, _, _, _| None,
        command_options: |_, _| Vec::new(),
    };
}

pub enum Format {
    /// YAML with `apiVersion` and `kind`.
    WithHeader,
    /// Like `WithHeader`, for any `kind` that it claims and that no other has. The schema is that of the header's kind.
    Family,
    /// A list of operations, whose paths lead to the fields of its schema.
    JsonPatch,
    /// YAML that only its fields identify.
    Bare,
    /// A Terraform resource, if the function accepts its body.
    Resource(fn(&[hcl::Item]) -> bool),
    /// A file that only its name identifies, and only next to other files. The document is its text.
    NamedFile {
        anywhere: fn(&str) -> bool,
        /// The names that count in a folder that a document says is for such files.
        in_own_folder: fn(&str) -> bool,
    },
    /// Shell commands, which the function finds in any text that is not YAML. Each has the fields `program`, `role`,
    /// `variables`, `lost_variables`, which are set but don't reach it, and `words`,
    /// whose options are the fields of its schema.
    Commands(fn(&Excerpt, &mut Problems) -> Commands),
}

/// The documents, and the parts of the text that they take up.
pub type Commands = (Vec<Document>, Vec<Range<usize>>);

impl Kind {
    pub const fn new(
        name: &'static str,
        group: &'static str,
        schema: &'static Schema,
        contents: &'static Contents,
    ) -> Self {
        Self {
            name,
            group,
            format: Format::WithHeader,
            schema: Some(schema),
            contents,
            claims: |kind, api_version, _| kind.fits_group(api_version, true),
            is_at: |_, _| false,
            script_words: "",
            wrapped_in: |_| Node::MISSING,
            resembles_values: |_| false,
            version_field: |_| Node::MISSING,
            is_served: |_, _| None,
            has_newer_form: |_| None,
            args_at: |_, _| None,
            is_free_text: |name, _| name == "metadata",
            config_map_key: None,
            inner_values: |_| 0,
            node_setup: |_| None,
            referrers: &[],
            links: |_| Links::default(),
            is_part_of_another: false,
            places_values_at_keys: false,
            hints: Hints::NONE,
        }
    }

    pub fn has_header(&self) -> bool {
        matches!(self.format, Format::WithHeader | Format::Family)
    }

    /// The name under which the schema has this document.
    pub fn name_in<'a>(&self, root: &'a Node) -> &'a str {
        if matches!(self.format, Format::Family) { root.get("kind").text_or("") } else { self.name }
    }

    /// Whether a file's base name alone shows that it is of this kind.
    pub fn is_named(&self, name: &str) -> bool {
        matches!(self.format, Format::NamedFile { anywhere, .. } if anywhere(name))
    }

    pub fn is_hcl(&self) -> bool {
        matches!(self.format, Format::Resource(_))
    }

    /// A wrong or missing group is tolerated if `is_distinctive`, meaning that the name or fields identify the kind.
    pub fn fits_group(&self, api_version: Option<&str>, is_distinctive: bool) -> bool {
        let Some(group) = api_version.map(group_of) else { return is_distinctive };
        let is_kubernetes = group.is_empty() || group.ends_with(".k8s.io");
        group == self.group || is_distinctive && (is_kubernetes || nearest(group, [self.group]).is_some())
    }
}

impl PartialEq for Kind {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

pub fn group_of(api_version: &str) -> &str {
    api_version.rsplit_once('/').map_or("", |(group, _)| group)
}
