//! The language of a file, for highlighting, downloads and Markdown.

use kubeargs_core::Report;

/// A report doesn't state the language of a document, and only the kinds that start with this are written in HCL.
const HCL_KIND: &str = "rancher2_cluster";

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Language {
    #[default]
    Yaml,
    Hcl,
}

impl Language {
    pub fn of(file: &str, report: Option<&Report>) -> Self {
        let mut documents = report.iter().flat_map(|report| &report.documents);
        let is_hcl = [".tf", ".tfvars"].iter().any(|extension| file.ends_with(extension))
            || documents
                .any(|document| document.kind.starts_with(HCL_KIND) && document.location.file == file);
        if is_hcl { Self::Hcl } else { Self::Yaml }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Yaml => "yaml",
            Self::Hcl => "hcl",
        }
    }

    pub fn extension(self) -> &'static str {
        match self {
            Self::Yaml => "yaml",
            Self::Hcl => "tf",
        }
    }
}
