//! Writes several files, all or none: each is prepared under a temporary name, and then all are renamed.

use std::collections::HashMap;
use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::{Builder, TempPath};

use crate::error::{Error, Result};

#[derive(Debug, thiserror::Error)]
pub enum WriteFailure {
    #[error("it already exists with other content")]
    Exists,
    #[error("two of the configs need different content in it")]
    Contested,
    #[error("it changed after it was read")]
    Changed,
    #[error("it is read-only")]
    ReadOnly,
    #[error("it is not a regular file")]
    NotAFile,
    #[cfg(unix)]
    #[error("it has another hard link, which would keep the old text")]
    HardLinked,
    #[cfg(unix)]
    #[error("its group can't be kept: {0}")]
    Group(io::Error),
    #[error("a file can't be created in its folder: {0}")]
    Folder(ErrorKind),
    #[error(transparent)]
    Io(#[from] io::Error),
}

type Attempt<T> = std::result::Result<T, WriteFailure>;

/// Dropping it removes the temporary files.
#[derive(Default)]
pub struct Transaction {
    prepared: Vec<(Change, TempPath)>,
    /// The content that each file must end up with, even if it has it already.
    wanted: HashMap<PathBuf, Vec<u8>>,
}

struct Change {
    /// As the user knows it.
    path: PathBuf,
    /// With symlinks resolved, so that they are kept.
    target: PathBuf,
    /// `None` for a new file.
    old: Option<Vec<u8>>,
}

impl Transaction {
    /// Prepares to replace a file that held `old` when it was read.
    pub fn replace(&mut self, path: &Path, old: &[u8], new: &[u8]) -> Result<()> {
        if old == new {
            return Ok(());
        }
        self.prepare(path, Some(old), new).map_err(|source| Error::Write { path: path.into(), source })
    }

    /// Prepares to add a file, unless it exists with this content.
    pub fn create(&mut self, path: &Path, new: &[u8]) -> Result<()> {
        self.prepare(path, None, new).map_err(|source| Error::Write { path: path.into(), source })
    }

    fn prepare(&mut self, path: &Path, old: Option<&[u8]>, new: &[u8]) -> Attempt<()> {
        let existing = regular_file(path)?;
        let target = match existing {
            Some(_) => path.canonicalize()?,
            None => folder_of(path).canonicalize()?.join(path.file_name().unwrap_or_default()),
        };
        if let Some(other) = self.wanted.insert(target.clone(), new.to_vec()) {
            return if other == new { Ok(()) } else { Err(WriteFailure::Contested) };
        }
        match (&existing, old) {
            (Some(metadata), Some(_)) => check_replaceable(&target, metadata)?,
            (Some(_), None) if fs::read(&target)? == new => return Ok(()),
            (Some(_), None) => return Err(WriteFailure::Exists),
            (None, Some(_)) => return Err(WriteFailure::Changed),
            (None, None) => {}
        }
        let temporary = write_beside(&target, new, existing.as_ref())?;
        self.prepared.push((Change { path: path.into(), target, old: old.map(<[u8]>::to_vec) }, temporary));
        Ok(())
    }

    /// If a file can't be put in place, restores those before it.
    pub fn commit(self) -> Result<()> {
        let mut done: Vec<Change> = Vec::new();
        for (change, temporary) in self.prepared {
            if let Err(source) = change.apply(temporary) {
                let stuck: Vec<Change> = done.into_iter().rev().filter(|done| done.undo().is_err()).collect();
                return Err(match stuck.into_iter().next() {
                    Some(stuck) => Error::PartlyWritten { path: change.path, source, changed: stuck.path },
                    None => Error::Write { path: change.path, source },
                });
            }
            done.push(change);
        }
        Ok(())
    }
}

impl Change {
    fn apply(&self, temporary: TempPath) -> Attempt<()> {
        match &self.old {
            Some(old) if fs::read(&self.target)? != *old => return Err(WriteFailure::Changed),
            Some(_) => temporary.persist(&self.target),
            None => temporary.persist_noclobber(&self.target),
        }
        .map_err(|failure| failure.error.into())
    }

    fn undo(&self) -> Attempt<()> {
        let Some(old) = &self.old else { return Ok(fs::remove_file(&self.target)?) };
        let temporary = write_beside(&self.target, old, Some(&fs::metadata(&self.target)?))?;
        temporary.persist(&self.target).map_err(|failure| failure.error.into())
    }
}

/// `None` if nothing is at the path.
fn regular_file(path: &Path) -> Attempt<Option<Metadata>> {
    match fs::metadata(path) {
        Ok(metadata) if metadata.is_file() => Ok(Some(metadata)),
        Err(error) if error.kind() != ErrorKind::NotFound => Err(error.into()),
        Err(_) if !path.is_symlink() => Ok(None),
        _ => Err(WriteFailure::NotAFile),
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A rename needs only the folder's permission, so it would get past the file's own.
fn check_replaceable(target: &Path, metadata: &Metadata) -> Attempt<()> {
    if metadata.permissions().readonly() {
        return Err(WriteFailure::ReadOnly);
    }
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::nlink(metadata) > 1 {
        return Err(WriteFailure::HardLinked);
    }
    File::options().write(true).open(target)?;
    Ok(())
}

/// Writes a temporary file in the target's folder, with the mode and owner of the file that it will replace.
fn write_beside(target: &Path, bytes: &[u8], replaces: Option<&Metadata>) -> Attempt<TempPath> {
    let mut builder = Builder::new();
    builder.prefix(".kubeargs-");
    #[cfg(unix)]
    if replaces.is_none() {
        // As for any new file, the umask decides.
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    }
    let (mut file, temporary) = builder
        .tempfile_in(folder_of(target))
        .map_err(|error| WriteFailure::Folder(error.kind()))?
        .into_parts();
    file.write_all(bytes)?;
    if let Some(metadata) = replaces {
        #[cfg(unix)]
        keep_owner(&file, metadata)?;
        file.set_permissions(metadata.permissions())?;
    }
    file.sync_all()?;
    Ok(temporary)
}

#[cfg(unix)]
fn keep_owner(file: &File, metadata: &Metadata) -> Attempt<()> {
    use std::os::unix::fs::{MetadataExt, fchown};
    // Only root can change the owner. Other users normally own the file already.
    let _ = fchown(file, Some(metadata.uid()), None);
    if file.metadata()?.gid() == metadata.gid() {
        return Ok(());
    }
    // With another group, the same mode would let other people read the config's secrets.
    fchown(file, None, Some(metadata.gid())).map_err(WriteFailure::Group)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_changed_since_it_was_read_undoes_the_others() {
        let folder = tempfile::tempdir().unwrap();
        let [added, first, second] = ["added", "first", "second"].map(|name| folder.path().join(name));
        let mut transaction = Transaction::default();
        transaction.create(&added, b"new").unwrap();
        for path in [&first, &second] {
            fs::write(path, "old").unwrap();
            transaction.replace(path, b"old", b"new").unwrap();
        }
        fs::write(&second, "theirs").unwrap();
        let message = transaction.commit().unwrap_err().to_string();
        assert!(message.ends_with("second: it changed after it was read; no file was changed"), "{message}");
        assert_eq!([first, second].map(|path| fs::read_to_string(path).unwrap()), ["old", "theirs"]);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    }

    #[test]
    fn a_file_that_appears_meanwhile_is_kept() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("added");
        let mut transaction = Transaction::default();
        transaction.create(&path, b"new").unwrap();
        fs::write(&path, "theirs").unwrap();
        assert!(transaction.commit().is_err());
        assert_eq!(fs::read_to_string(path).unwrap(), "theirs");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
