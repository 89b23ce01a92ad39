//! The API server that loads a file, as far as the input shows it.

use super::FileValidator;
use super::kinds::FILE_FLAGS;
use crate::base::{Budget, Component, Cost};
use crate::catalog::{NameKind, Program, Target};
use crate::diagnostic::{Code, Problem, Severity};
use crate::model::{CommandLine, Invocation, Kind};
use crate::syntax::Node;

pub struct Server<'a> {
    pub target: Target,
    /// Its command line, if the input has one that names a file of this kind.
    pub line: Option<CommandLine<'a>>,
    /// Otherwise, the command line of any API server. It can show that a gate is on, but never cause an error.
    bystander: Option<CommandLine<'a>>,
}

impl<'a> Server<'a> {
    pub fn loading(kind: &Kind, target: Target, invocations: &'a [Invocation], budget: &mut Budget) -> Self {
        const COMPARED: usize = 8;
        let servers = invocations.iter().filter(|one| one.program.component == Component::ApiServer);
        // The flags are parsed again for each file.
        let affordable = |one: &&Invocation| {
            budget.take(Cost::Comparisons, one.args.iter().map(|arg| 1 + arg.text.len() / 32).sum())
        };
        let mut lines: Vec<CommandLine> =
            servers.take(COMPARED).filter(affordable).map(CommandLine::parse).collect();
        let flag = FILE_FLAGS.iter().find(|file| file.kind == kind).map_or("", |file| file.flag);
        let place = |line: &CommandLine| line.set(flag).map(|one| one.arg.name_span);
        // If several clusters name such a file, it is not known which of them loads this one.
        let loader = lines
            .iter()
            .position(|line| place(line).is_some())
            .filter(|&first| lines.iter().filter_map(place).all(|other| Some(other) == place(&lines[first])));
        Self {
            target,
            line: loader.map(|index| lines.swap_remove(index)),
            bystander: lines.into_iter().next(),
        }
    }

    /// For a file that the server may not be the one to load.
    pub fn in_doubt(self) -> Self {
        Self { target: self.target, line: None, bystander: self.line.or(self.bystander) }
    }

    pub fn minor(&self) -> u16 {
        self.target.minor()
    }

    pub fn program(&self) -> Program {
        Program::new(Component::ApiServer, self.minor())
    }

    /// Reports a field that needs a flag, if the server lacks it. `what` completes "… needs `--flag`".
    pub fn require_flag<'v>(
        &self,
        validator: &'v mut FileValidator,
        field: &Node,
        what: &str,
        flag: &str,
    ) -> Option<&'v mut Problem> {
        let invocation = self.line.as_ref()?.invocation;
        let is_missing = match invocation.has_unseen_patches {
            true => CommandLine::parse(&invocation.unpatched()).is_missing(flag),
            false => self.line.as_ref()?.is_missing(flag),
        };
        let problem = is_missing.then(|| validator.reject(field, &format!("{what} needs `--{flag}`")))?;
        if invocation.has_unseen_patches {
            problem.unless_patched().severity = Severity::Warning;
        }
        Some(problem)
    }

    /// Reports a field that needs a gate: as an error if the gate is off, and as a warning if it may be.
    /// `what` completes "… needs the feature gate".
    pub fn require_gate(&self, validator: &mut FileValidator, field: &Node, what: &str, gate: &str) {
        // A release without the gate either lacks the field too, or always has the feature.
        let Ok(facts) = self.program().name(NameKind::Gate, gate) else { return };
        let help = format!("add `{gate}=true` to the API server's `--feature-gates`");
        if self.has_gate_off(gate) {
            validator
                .reject(field, &format!("{what} needs the feature gate `{gate}`, which is off"))
                .help(help);
        } else if facts.is_on_by_default() == Some(false) && !self.has_gate_on(gate) {
            let message = format!(
                "kube-apiserver will not start without the feature gate `{gate}`, which {what} needs"
            );
            validator.problems.at(Code::NeedsFeatureGate, field, message).help(help);
        }
    }

    pub fn has_gate_off(&self, gate: &str) -> bool {
        self.line.as_ref().is_some_and(|line| line.gate(gate) == Some(false))
    }

    pub fn has_gate_on(&self, gate: &str) -> bool {
        self.line.iter().chain(&self.bystander).next().is_some_and(|line| line.gate(gate) == Some(true))
    }
}
