//! Adds the files that the user opened or dropped.

use super::{File, UNTITLED, Workspace};

/// The core's limit on one input.
pub const MAX_BYTES: usize = 10 << 20;
/// More tabs than this can't be used. The CLI checks whole folders.
const MAX_FILES: usize = 100;

/// The result of reading files from disk.
#[derive(Default)]
pub struct Opened {
    pub files: Vec<File>,
    /// A sentence for each file that was left out.
    pub refusals: Vec<String>,
}

impl Opened {
    pub fn refuse(&mut self, name: &str, reason: &str) {
        self.refusals.push(format!("`{name}` wasn't opened, because {reason}."));
    }
}

impl Workspace {
    /// Returns the workspace with the files that fit, or `None` if none does. Its note says what happened.
    pub fn with_opened(&self, opened: &mut Opened) -> Option<Self> {
        let mut next = self.clone();
        let replaces_example = next.example().is_some() && !next.has_own_text();
        if replaces_example {
            next.files[0] = File::new(UNTITLED, "");
            next.leave_example();
        }
        next.files.retain(|file| !file.is_blank() || !file.is_untitled());

        let (mut positions, mut remarks) = (Vec::new(), String::new());
        for file in std::mem::take(&mut opened.files) {
            // Opening a file again updates its tab, unless that would discard what was typed there.
            let same = next.position(&file.name).filter(|position| {
                let own = &next.files[*position];
                !positions.contains(position) && (own.is_as_opened || own.is_blank() || own.text == file.text)
            });
            if let Err(reason) = next.has_room(&file, same) {
                opened.refuse(&file.name, &reason);
                continue;
            }
            let name = file.name.clone();
            remarks += &encoding_remark(&file);
            match same {
                Some(position) => {
                    if next.files[position].text != file.text {
                        remarks += &format!(" It replaces the earlier `{name}`.");
                    }
                    next.files[position] = file;
                }
                None => next.add(file),
            }
            let position = same.unwrap_or(next.files.len() - 1);
            if next.files[position].name != name {
                remarks +=
                    &format!(" `{name}` was taken, so the new one is `{}`.", next.files[position].name);
            }
            positions.push(position);
        }
        (next.view.file, next.entry.is_edited) = (*positions.first()?, true);
        next.entry.note = match positions.len() {
            1 => format!("Opened `{}`.{remarks}", next.shown_file().name),
            number => format!("Opened {number} files.{remarks}"),
        };
        Some(next)
    }

    /// Like `with_opened`, for the comparison's second text.
    pub fn with_opened_second_side(&self, opened: &mut Opened) -> Option<Self> {
        let (mut next, mut files) = (self.clone(), std::mem::take(&mut opened.files).into_iter());
        let file = files.next()?;
        files.for_each(|other| opened.refuse(&other.name, "the new config is one text"));
        (next.second_side.text, next.entry.is_edited) = (file.text.to_string(), true);
        next.entry.note = format!("Opened `{}` as the new config.{}", file.name, encoding_remark(&file));
        Some(next)
    }

    fn has_room(&self, file: &File, replaced: Option<usize>) -> Result<(), String> {
        let bytes: usize = self.files.iter().map(|own| own.text.len()).sum();
        let freed = replaced.map_or(0, |position| self.files[position].text.len());
        if bytes - freed + file.text.len() > MAX_BYTES {
            return Err(format!("the files together would be larger than {} MiB", MAX_BYTES >> 20));
        }
        if replaced.is_none() && self.files.len() >= MAX_FILES {
            return Err(format!("the page holds at most {MAX_FILES} files"));
        }
        Ok(())
    }
}

fn encoding_remark(file: &File) -> String {
    match file.text.contains(char::REPLACEMENT_CHARACTER) {
        true => {
            format!(" `{}` has bytes that aren't UTF-8. They show as �, and an edit loses them.", file.name)
        }
        false => String::new(),
    }
}

#[cfg(test)]
mod tests {
    use kubeargs_core::{Code, Options, Source, check};

    use super::*;
    use crate::examples::EXAMPLES;

    fn open(workspace: &Workspace, files: &[(&str, &str)]) -> (Option<Workspace>, Vec<String>) {
        let from_disk = |(name, text): &(&str, &str)| File::opened(name, text, text.as_bytes());
        let mut opened = Opened { files: files.iter().map(from_disk).collect(), refusals: Vec::new() };
        (workspace.with_opened(&mut opened), opened.refusals)
    }

    fn contents(workspace: &Workspace) -> Vec<(&str, &str)> {
        workspace.files.iter().map(|file| (&*file.name, &*file.text)).collect()
    }

    #[test]
    fn files_replace_an_untouched_example_and_join_anything_else() {
        for example in EXAMPLES {
            let opened = open(&Workspace::from_example(example), &[("a.yaml", "a")]).0.unwrap();
            assert_eq!(contents(&opened), [("a.yaml", "a")]);
            assert!(!opened.is_comparing && opened.options == Options::default());
            let both = open(&opened, &[("b.yaml", "b")]).0.unwrap();
            assert_eq!(contents(&both), [("a.yaml", "a"), ("b.yaml", "b")]);
        }
    }

    #[test]
    fn a_file_that_is_opened_again_never_replaces_typed_text() {
        let first = open(&Workspace::default(), &[("a.yaml", "1"), ("a.yaml", "2")]).0.unwrap();
        assert_eq!(contents(&first), [("a.yaml", "1"), ("a-2.yaml", "2")]);
        let mut updated = open(&first, &[("a.yaml", "3")]).0.unwrap();
        updated.files[0].set_text_from_editor("3, edited");
        let last = open(&updated, &[("a.yaml", "4")]).0.unwrap();
        assert_eq!(contents(&last), [("a.yaml", "3, edited"), ("a-2.yaml", "2"), ("a-3.yaml", "4")]);
    }

    #[test]
    fn the_limit_is_that_of_the_core_and_holds_for_all_files_together() {
        let is_over = |bytes| {
            let report = check(&[Source::new("", " ".repeat(bytes))], &Options::default());
            report.diagnostics.iter().any(|one| one.code == Code::LimitExceeded)
        };
        assert!(is_over(MAX_BYTES + 1) && !is_over(MAX_BYTES));

        let large = "a".repeat(MAX_BYTES - 1);
        let (workspace, refusals) = open(&Workspace::default(), &[("a", &large), ("b", "bb"), ("c", "c")]);
        assert_eq!(workspace.unwrap().files.len(), 2);
        assert!(refusals.len() == 1 && refusals[0].starts_with("`b` wasn't opened"));
    }
}
