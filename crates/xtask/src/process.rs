//! Running other programs.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("xtask is two folders below the root")
}

/// A command that runs in the project's root.
pub fn command(program: impl AsRef<OsStr>, args: &[&str]) -> Command {
    let mut command = Command::new(program);
    command.args(args).current_dir(root());
    command
}

/// A Kubernetes binary, with no network access, and killed after 60 seconds.
pub fn isolated(program: &Path, args: &[&str]) -> Command {
    let mut command = Command::new("timeout");
    command.args(["--signal=KILL", "60", "unshare", "--net", "--map-root-user"]).arg(program).args(args);
    command
}

pub trait Run {
    /// Runs with the terminal attached, and fails if the program does.
    fn run(&mut self) -> Result<()>;
    /// Returns whether it succeeded, and its standard output followed by its standard error.
    fn capture(&mut self) -> Result<(bool, String)>;
}

impl Run for Command {
    fn run(&mut self) -> Result<()> {
        let status = self.status().with_context(|| format!("can't start {:?}", self.get_program()))?;
        let words: Vec<_> =
            [self.get_program()].into_iter().chain(self.get_args()).map(OsStr::to_string_lossy).collect();
        ensure!(status.success(), "`{}` failed", shlex::try_join(words.iter().map(AsRef::as_ref))?);
        Ok(())
    }

    fn capture(&mut self) -> Result<(bool, String)> {
        let output = self.output().with_context(|| format!("can't start {:?}", self.get_program()))?;
        let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        Ok((output.status.success(), text))
    }
}

pub fn on_path(program: &str) -> Option<PathBuf> {
    let path = std::env::var_os("PATH")?;
    std::env::split_paths(&path).map(|folder| folder.join(program)).find(|file| file.is_file())
}
