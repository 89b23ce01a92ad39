//! What the page asks of its worker.

use kubeargs_core::{Options, Source, analyze, suggest};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub enum Request {
    /// Gives a `Report`.
    Analyze(Input),
    /// Gives `Suggestions` for a line and a column.
    Suggest(Input, usize, usize),
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Input {
    pub text: String,
    pub options: Options,
}

impl Input {
    fn source(&self) -> Source {
        Source::new("config", &self.text)
    }
}

pub fn answer(request: Request) -> String {
    match request {
        Request::Analyze(input) => to_json(&analyze(&[input.source()], &input.options)),
        Request::Suggest(input, line, column) => {
            to_json(&suggest(&input.source(), &input.options, line, column))
        }
    }
}

pub fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default()
}
