//! The language of the config, for highlighting, downloads and Markdown.

use kubeargs_core::Report;

/// A report doesn't state the language of a document, and this is the only kind that is written in HCL.
const HCL_KIND: &str = "rancher2_cluster";

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Language {
    #[default]
    Yaml,
    Hcl,
}

impl Language {
    pub fn of(report: &Report) -> Self {
        if report.documents.iter().any(|document| document.kind == HCL_KIND) { Self::Hcl } else { Self::Yaml }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Yaml => "yaml",
            Self::Hcl => "hcl",
        }
    }

    pub fn default_file_name(self) -> &'static str {
        match self {
            Self::Yaml => "config.yaml",
            Self::Hcl => "cluster.tf",
        }
    }
}
