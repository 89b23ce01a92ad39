//! The logging options, which all three control-plane components share.

use super::context::RuleContext;
use crate::base::{Component, go};

pub fn check(context: &mut RuleContext) {
    let line = context.line;
    if line.program.component > Component::Scheduler {
        return;
    }
    context.require_duration("log-flush-frequency", |time| time > 0, "must be longer than zero");
    if line.value("logging-format") == Some("json") {
        let format = line.last("logging-format");
        context.needs_gate(format, "the JSON logging format", "LoggingBetaOptions");
        if line.set("vmodule").is_some() {
            context.reject(
                &[line.last("vmodule"), format],
                "`--vmodule` works only with the text logging format",
            );
        }
    }
    for format in ["json", "text"] {
        let (split, buffer) =
            (format!("log-{format}-split-stream"), format!("log-{format}-info-buffer-size"));
        let splits = line.last(&split).filter(|_| line.boolean(&split) == Some(true));
        let buffers = line.known(&buffer).filter(|one| is_nonzero_quantity(one.value));
        context.needs_gate(splits.or(buffers), "this logging option", "LoggingAlphaOptions");
    }
}

fn is_nonzero_quantity(text: &str) -> bool {
    let mut number = text.chars().take_while(|character| !character.is_ascii_alphabetic());
    go::is_quantity(text) && number.any(|digit| matches!(digit, '1'..='9'))
}
