//! Finds each code's explanation, which is in the file of its main rule.

use crate::diagnostic::{Code, Explanation};
use crate::{installers, model, pipeline, rules, schema, secrets, syntax};

impl Code {
    pub fn explanation(self) -> Explanation {
        match self {
            Self::Syntax => syntax::syntax_error::EXPLANATION,
            Self::DuplicateKey => schema::duplicates::EXPLANATION,
            Self::UnknownField => schema::unknown::EXPLANATION,
            Self::WrongType => schema::wrong_type::EXPLANATION,
            Self::InvalidValue => schema::limits::EXPLANATION,
            Self::UnsupportedVersion => model::api_version::EXPLANATION,
            Self::UnknownFlag => rules::flags::unknown::EXPLANATION,
            Self::InvalidFlagValue => rules::flags::values::EXPLANATION,
            Self::LimitExceeded => pipeline::size::EXPLANATION,
            Self::LaterRelease => pipeline::assumed_release::EXPLANATION,
            Self::NothingRecognised => pipeline::nothing_recognised::EXPLANATION,
            Self::DeprecatedFlag => rules::flags::deprecated::EXPLANATION,
            Self::FlagReordered => rules::flags::reordered::EXPLANATION,
            Self::FlagOverridden => rules::flags::overridden::EXPLANATION,
            Self::DefaultReplaced => rules::flags::defaults::EXPLANATION,
            Self::DefaultKept => installers::rke::default_kept::EXPLANATION,
            Self::LockOut => rules::flags::lock_out::EXPLANATION,
            Self::UnreleasedField => installers::terraform::array_blocks::EXPLANATION,
            Self::UnmountedPath => rules::flags::mounts::EXPLANATION,
            Self::SuspiciousValue => rules::flags::dangerous::EXPLANATION,
            Self::PlaintextProvider => rules::files::encryption::plaintext::EXPLANATION,
            Self::NeedsFeatureGate => rules::files::encryption::kms::EXPLANATION,
            Self::UnusedFile => installers::cluster_api::files::EXPLANATION,
            Self::StandIn => secrets::stand_in::EXPLANATION,
            Self::ValueCoerced => schema::coerced::EXPLANATION,
            Self::Fragment => model::fragment::EXPLANATION,
            Self::Unverified => pipeline::unverified::EXPLANATION,
            Self::IgnoredField => pipeline::misspelt_kind::EXPLANATION,
            Self::Unresolved => rules::flags::unresolved::EXPLANATION,
        }
    }
}
