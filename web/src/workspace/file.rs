//! One file in the editor.

use std::rc::Rc;
use std::sync::atomic::{AtomicU32, Ordering};

/// What a file is called until the user names it. It has no extension, because that can change how it is read.
pub const UNTITLED: &str = "untitled";

#[derive(Clone, PartialEq)]
pub struct File {
    /// The editor keeps a cursor and an undo history for each. It is never 0.
    pub id: u32,
    pub name: String,
    /// With the line endings that it came with.
    pub text: Rc<str>,
    /// It was opened from disk, and has not been changed since.
    pub is_as_opened: bool,
    /// What was read from disk, until an edit or a reload.
    pub bytes: Option<Rc<[u8]>>,
}

impl File {
    pub fn new(name: &str, text: &str) -> Self {
        static NEXT_ID: AtomicU32 = AtomicU32::new(1);
        let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
        Self { id, name: name.to_owned(), text: text.into(), is_as_opened: false, bytes: None }
    }

    pub fn opened(name: &str, text: &str, bytes: &[u8]) -> Self {
        Self { is_as_opened: true, bytes: Some(bytes.into()), ..Self::new(name, text) }
    }

    pub fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }

    pub fn is_untitled(&self) -> bool {
        self.name.starts_with(UNTITLED) && !self.name.contains('.')
    }

    pub fn set_text(&mut self, text: &str) {
        (self.text, self.is_as_opened, self.bytes) = (text.into(), false, None);
    }

    /// The editor ends every line with LF.
    pub fn set_text_from_editor(&mut self, text: &str) {
        let has_crlf = self.text.split_once('\n').is_some_and(|(first, _)| first.ends_with('\r'));
        if has_crlf { self.set_text(&text.replace('\n', "\r\n")) } else { self.set_text(text) }
    }

    pub fn content(&self) -> &[u8] {
        self.bytes.as_deref().unwrap_or(self.text.as_bytes())
    }
}

pub fn base_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// `name` if it is free, and otherwise that name with a number before its extension.
pub fn free_name(name: &str, files: &[File]) -> String {
    let name = if name.is_empty() { UNTITLED } else { name };
    // In the name of a kubeadm patch, the type after `+` must stay next to the extension.
    let (stem, ending) = name.split_at(name.rfind('+').or(name.rfind('.')).unwrap_or(name.len()));
    let mut free = name.to_owned();
    for number in 2.. {
        if files.iter().all(|file| file.name != free) {
            break;
        }
        free = format!("{stem}-{number}{ending}");
    }
    free
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_taken_name_gets_a_number() {
        let files = ["a.yaml", "a-2.yaml", "etcd+json.yaml", UNTITLED].map(|name| File::new(name, ""));
        let names = ["a.yaml", "b.yaml", "etcd+json.yaml", ""].map(|name| free_name(name, &files));
        assert_eq!(names, ["a-3.yaml", "b.yaml", "etcd-2+json.yaml", "untitled-2"]);
    }

    #[test]
    fn an_edit_keeps_the_line_endings() {
        let mut file = File::opened("a", "a: 1\r\n", &[0xff]);
        file.set_text_from_editor("a: 1\nb: 2\n");
        assert_eq!(file.content(), b"a: 1\r\nb: 2\r\n");
    }
}
