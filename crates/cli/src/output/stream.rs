//! Prints commands as they are rendered, so that a large folder never has them all in memory.

use std::io;

use kubeargs_core::Report;

use super::{json, print, results, yaml};
use crate::args::Format;

pub struct Stream {
    format: Format,
    has_commands: bool,
}

impl Stream {
    pub fn new(format: Format) -> Self {
        Self { format, has_commands: false }
    }

    /// In JSON and YAML, `commands` becomes the first field of the report.
    pub fn write_results(&mut self, report: &Report) -> io::Result<()> {
        let is_first = !self.has_commands;
        let text = match self.format {
            Format::Text => results(report),
            _ if report.commands.is_empty() => return Ok(()),
            Format::Json => {
                let list = json(&report.commands)?;
                let items = list.trim_start_matches('[').trim_end_matches(['\n', ']']).replace('\n', "\n  ");
                [if is_first { "{\n  \"commands\": [" } else { "," }, &items].concat()
            }
            Format::Yaml => [if is_first { "commands:\n" } else { "" }, &yaml(&report.commands)?].concat(),
            Format::Sarif | Format::Github => return Ok(()),
        };
        self.has_commands |= !report.commands.is_empty();
        print(&text)
    }

    /// Prints the other fields as JSON or YAML. `report` must have no commands.
    pub fn finish(self, report: &Report) -> io::Result<()> {
        // Strings have no line breaks in either format, so each pattern can only match the field itself.
        print(&match (self.format, self.has_commands) {
            (Format::Yaml, false) => yaml(report)?,
            (Format::Yaml, true) => yaml(report)?.replacen("\ncommands: []", "", 1),
            (_, false) => json(report)?,
            (_, true) => json(report)?.replacen("\n  \"commands\": [],", "", 1).replacen('{', "\n  ],", 1),
        })
    }
}
