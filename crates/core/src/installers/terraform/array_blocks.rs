//! The `extra_args_array` block, which was proposed for the provider and never released.

use std::collections::HashMap;

use crate::diagnostic::wording::quote;
use crate::diagnostic::{Code, Problems};
use crate::syntax::Node;

pub fn check(service: &Node, problems: &mut Problems) {
    if let Some(first) = service.all("extra_args_array").next() {
        let problem = problems.add(
            Code::UnreleasedField,
            first.key,
            "no release of the rancher2 provider has `extra_args_array`",
        );
        problem.note("it was proposed and never merged; releases answer `Unsupported block type`");
        problem.note("the flags shown are those that the proposal would give");
    }
    let mut seen = HashMap::new();
    for name in service.all("extra_args_array").map(|block| block.get("name")) {
        if let Some(earlier) = name.known_text().and_then(|text| seen.insert(text, name.key)) {
            let message = format!(
                "only one of the blocks named {} survives, and a hash picks it",
                quote(name.text_or(""))
            );
            problems
                .at(Code::DuplicateKey, name, message)
                .related(earlier, "the other one")
                .help("put all values into one block");
        }
    }
}
