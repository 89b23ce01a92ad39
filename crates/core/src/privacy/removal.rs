//! One thing that is left out.

use std::ops::Range;

use crate::model::Content;
use crate::secrets::SecretKind;

pub struct Removal {
    pub reason: Reason,
    /// In order. None is empty or spans a line break.
    pub pieces: Vec<Range<usize>>,
    /// If the pieces are a file in base64: what the field holds, and the file's path.
    pub encoded: Option<(Content, String)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    Secret,
    Found(SecretKind),
    Environment,
    Script,
    File,
    Variable,
    /// A patch gives it to a program or a flag that the patch does not name.
    Patched,
    OtherDocument,
    Field,
    Comment,
    Unread,
}

impl Reason {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Secret => "secret",
            Self::Found(kind) => kind.noun(),
            Self::Environment => "value of an environment variable",
            Self::Script => "script or command",
            Self::File => "content of a file",
            Self::Variable => "value of a variable",
            Self::OtherDocument => "values of a document that kubeargs does not check",
            Self::Field | Self::Patched => "value that is not known to be harmless",
            Self::Comment => "comment",
            Self::Unread => "text that kubeargs can't read",
        }
    }

    /// It is about one value, and not about running text.
    pub fn is_for_value(self) -> bool {
        self.is_secret() || matches!(self, Self::Environment | Self::Variable | Self::Patched | Self::Field)
    }

    /// It is a credential for sure, so the same text is left out of harmless places too.
    pub fn is_secret(self) -> bool {
        matches!(self, Self::Secret | Self::Found(_))
    }
}
