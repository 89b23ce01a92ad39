//! `kubeargs fix` and `kubeargs convert`.

use std::fs;
use std::io::{self, IsTerminal, Write};
use std::path::Path;

use kubeargs_core::{ConvertTo, Severity, Source, analyze, fixes, next_fix};
use similar::TextDiff;

use crate::args::{ConvertArgs, EditArgs, FixArgs};
use crate::{Status, input, output};

const MOST_FIXES: usize = 2000;

pub fn fix(args: &FixArgs) -> io::Result<Status> {
    let (original, options) = (Original::read(&args.path, &args.output)?, args.analysis.options());
    let (mut source, mut files) = (original.source.clone(), Vec::new());
    for _ in 0..MOST_FIXES {
        let Some(fix) = next_fix(&source, &options, |fix| fix.is_safe || args.is_unsafe) else { break };
        let Some(text) = fix.apply(source.text()) else { break };
        output::remark(&format!("fixed {} on line {}: {}", fix.code, fix.location.line, fix.title));
        source = Source::new(source.name(), text);
        files.extend(fix.file);
    }
    for fix in fixes(&source, &options) {
        let why = if fix.is_safe || args.is_unsafe {
            "run again for this one"
        } else {
            "changes what runs, so it needs --unsafe"
        };
        output::remark(&format!(
            "not fixed, {} on line {}: {} ({why})",
            fix.code, fix.location.line, fix.title
        ));
    }
    original.deliver(source.text(), &files, &args.output)?;
    let errors = analyze(&[&[source][..], &files].concat(), &options).count(Severity::Error);
    if errors > 0 {
        output::remark(&format!("{} left; `kubeargs check` shows them", output::count(errors, "error")));
    }
    Ok(if errors > 0 { Status::Faults } else { Status::Clean })
}

pub fn convert(args: &ConvertArgs) -> io::Result<Status> {
    if !matches!(args.to, ConvertTo::V1beta4 | ConvertTo::V1beta2) && (args.output.write || args.output.diff)
    {
        return Err(io::Error::other(
            "a snippet is not the whole file, so it takes neither --write nor --diff",
        ));
    }
    let (original, options) = (Original::read(&args.path, &args.output)?, args.analysis.options());
    let conversion = match kubeargs_core::convert(&original.source, &options, args.to) {
        Ok(conversion) => conversion,
        Err(error) => {
            output::complain(&error.to_string());
            return Ok(Status::Faults);
        }
    };
    original.deliver(&conversion.text, &conversion.files, &args.output)?;
    conversion.notes.iter().for_each(|note| output::remark(&format!("note: {note}")));
    let errors = analyze(&[Source::new("", conversion.text)], &options).count(Severity::Error);
    if errors > 0 {
        output::remark(&format!(
            "the result has {}; `kubeargs check` shows them",
            output::count(errors, "error")
        ));
    }
    Ok(if errors > 0 { Status::Faults } else { Status::Clean })
}

struct Original<'a> {
    path: &'a Path,
    source: Source,
    encode: fn(&str) -> Vec<u8>,
}

impl<'a> Original<'a> {
    /// Takes only a file that can be written back in its own encoding, byte for byte.
    fn read(path: &'a Path, args: &EditArgs) -> io::Result<Self> {
        if args.write && input::is_stdin(path) {
            return Err(io::Error::other("--write needs a file"));
        }
        let bytes = input::read_bytes(path)?;
        let source = Source::from_bytes(input::name_of(path), &bytes);
        let encodings: [fn(&str) -> Vec<u8>; 3] = [
            |text| text.into(),
            |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        ];
        let encode = encodings
            .into_iter()
            .find(|encode| encode(source.text()) == bytes)
            .filter(|_| !input::is_cut(&bytes));
        let encode = encode.ok_or_else(|| {
            io::Error::other(format!(
                "{} is too large, or neither UTF-8 nor UTF-16, so an edit would damage it",
                source.name()
            ))
        })?;
        Ok(Self { path, source, encode })
    }

    fn deliver(&self, text: &str, files: &[Source], args: &EditArgs) -> io::Result<()> {
        if args.write {
            files.iter().try_for_each(|file| self.write_beside(file))?;
            if text != self.source.text() {
                replace(self.path, &(self.encode)(text))?;
            }
        } else {
            files.iter().for_each(|file| {
                output::remark(&format!(
                    "This needs the file {} on each control-plane node:\n{}",
                    file.name(),
                    file.text()
                ))
            });
        }
        let name = self.source.name();
        let diff = args.diff.then(|| {
            TextDiff::from_lines(self.source.text(), text).unified_diff().header(name, name).to_string()
        });
        match diff.as_deref().or((!args.write).then_some(text)) {
            Some(shown) if io::stdout().is_terminal() => output::print(
                &shown
                    .lines()
                    .map(|line| output::visible(&line.replace('\t', "    ")).into_owned() + "\n")
                    .collect::<String>(),
            ),
            Some(shown) => {
                output::print_bytes(&if args.diff { shown.into() } else { (self.encode)(shown) }).map(drop)
            }
            None => Ok(()),
        }
    }

    fn write_beside(&self, file: &Source) -> io::Result<()> {
        let path = self.path.with_file_name(file.name().rsplit('/').next().unwrap_or_default());
        if fs::read(&path).ok().as_deref() != Some(file.text().as_bytes()) {
            let created = fs::File::create_new(&path)
                .map_err(|error| io::Error::other(format!("can't create {}: {error}", path.display())));
            created?.write_all(file.text().as_bytes())?;
        }
        output::remark(&format!(
            "wrote {}; copy it to {} on each control-plane node, and give `kubeadm upgrade` its folder with --patches",
            path.display(),
            file.name()
        ));
        Ok(())
    }
}

/// Atomically, through any symlink, and with the file's mode and owner.
fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let real = path.canonicalize()?;
    let (metadata, mut draft) =
        (fs::metadata(&real)?, tempfile::NamedTempFile::new_in(real.parent().unwrap_or(&real))?);
    draft.write_all(bytes)?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root may give a file away, and for anyone else it already is their own.
        let _ = fchown(draft.as_file(), Some(metadata.uid()), Some(metadata.gid()));
    }
    draft.as_file().set_permissions(metadata.permissions())?;
    draft.as_file().sync_all()?;
    Ok(draft.persist(real).map(drop)?)
}
