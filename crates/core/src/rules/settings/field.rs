//! A field of a configuration file, with its flag and its default.

pub struct Field {
    /// Dotted, from the root of the file.
    pub path: &'static str,
    /// Empty if no flag sets this field.
    pub flag: &'static str,
    /// Empty if it is the type's zero value, or if no rule depends on it.
    pub default: &'static str,
    /// A `0` or `""` in the file stays. Otherwise the default replaces it. A flag always keeps its value.
    pub keeps_zero: bool,
}

impl Field {
    pub const fn new(path: &'static str, flag: &'static str) -> Self {
        Self { path, flag, default: "", keeps_zero: true }
    }

    /// The default applies if the field is absent.
    pub const fn if_absent(self, default: &'static str) -> Self {
        Self { default, ..self }
    }

    /// The default applies if the field is absent, zero or empty.
    pub const fn if_zero(self, default: &'static str) -> Self {
        Self { default, keeps_zero: false, ..self }
    }
}
