//! `kubeargs explain`.

use kubeargs_core::Code;

use crate::Status;
use crate::error::Result;
use crate::output::{self, BOLD, GREEN, RED};

pub fn run(code: Option<Code>) -> Result<Status> {
    output::print(
        &code.map_or_else(|| Code::ALL.iter().map(|code| first_sentence(*code)).collect(), full_explanation),
    )?;
    Ok(Status::Clean)
}

fn first_sentence(code: Code) -> String {
    let text = code.explanation().text.replace('\n', " ");
    format!(
        "{BOLD}{:22}{BOLD:#}{}.\n",
        code.as_str(),
        text.split(". ").next().unwrap_or_default().trim_end_matches('.')
    )
}

fn full_explanation(code: Code) -> String {
    let explanation = code.explanation();
    let indented = |sample: &str| sample.lines().map(|line| format!("    {line}\n")).collect::<String>();
    let (text, bad, good) = (explanation.text, indented(explanation.bad), indented(explanation.good));
    format!("{BOLD}{code}{BOLD:#}\n\n{text}\n\n{RED}Bad:{RED:#}\n{bad}\n{GREEN}Good:{GREEN:#}\n{good}")
}
