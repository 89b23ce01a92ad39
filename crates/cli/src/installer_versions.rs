//! The `--NAME-version` options, one for each installer whose own version affects the flags.

use std::collections::BTreeMap;

use clap::{Arg, ArgMatches, Args, Command, FromArgMatches, value_parser};
use kubeargs_core::{InstallerVersion, installer_versions};

/// The versions that the user chose, by installer. The clap traits can't be derived, as the core lists the
/// installers at run time.
pub struct InstallerVersionArgs(pub BTreeMap<String, InstallerVersion>);

impl Args for InstallerVersionArgs {
    fn augment_args(command: Command) -> Command {
        command.args(installer_versions().into_iter().map(|(installer, known)| option(installer, known)))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for InstallerVersionArgs {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self(chosen(matches, installer_versions().into_iter().map(|(installer, _)| installer))))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        self.0.extend(Self::from_arg_matches(matches)?.0);
        Ok(())
    }
}

fn option(installer: &str, known: &[InstallerVersion]) -> Arg {
    let known: Vec<String> = known.iter().map(ToString::to_string).collect();
    Arg::new(option_name(installer))
        .long(option_name(installer))
        .value_name("VERSION")
        .value_parser(value_parser!(InstallerVersion))
        .help(format!("Use this version of {installer} instead of the default [known: {}]", known.join(", ")))
}

fn chosen<'a>(
    matches: &ArgMatches,
    installers: impl Iterator<Item = &'a str>,
) -> BTreeMap<String, InstallerVersion> {
    installers
        .filter_map(|installer| Some((installer.to_owned(), *matches.get_one(&option_name(installer))?)))
        .collect()
}

fn option_name(installer: &str) -> String {
    format!("{}-version", installer.to_lowercase())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(args: &[&str]) -> Result<BTreeMap<String, InstallerVersion>, clap::Error> {
        let command =
            Command::new("check").no_binary_name(true).arg(option("acme", &["2.1".parse().unwrap()]));
        Ok(chosen(&command.try_get_matches_from(args)?, ["acme"].into_iter()))
    }

    #[test]
    fn an_installer_gets_its_own_option() {
        assert_eq!(parse(&["--acme-version", "v2.0.3"]).unwrap()["acme"].to_string(), "2.0.3");
        assert_eq!(
            parse(&["--acme-version=latest"]).unwrap_err().kind(),
            clap::error::ErrorKind::ValueValidation
        );
    }

    #[test]
    fn the_default_is_left_to_the_core() {
        assert!(parse(&[]).unwrap().is_empty());
    }
}
