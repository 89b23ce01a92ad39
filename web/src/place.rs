//! How the page names a place in the text.

use kubeargs_core::Location;

pub fn describe(location: &Location, names_file: bool) -> String {
    let Location { file, line, .. } = location;
    if names_file { format!("{file}:{line}") } else { format!("line {line}") }
}
