//! Reads the files that the user opens or drops, and joins them into the editor's text.

use gloo::file::futures::read_as_text;
use gloo::file::{Blob, File};
use kubeargs_core::Source;

/// Reading stops here. That is enough for the core to report a file over its size limit, even in UTF-16.
const MAX_BYTES: u64 = 21 << 20;

/// Skips what can't be read, such as a folder.
pub async fn read(files: &[File]) -> Vec<Source> {
    let mut sources = Vec::new();
    for file in files {
        // The browser decodes by the byte order mark, like `Source::from_bytes`, whose tables the page is spared.
        if let Ok(text) = read_as_text(&Blob::slice(file, 0, MAX_BYTES)).await {
            sources.push(Source::new(file.name(), text));
        }
    }
    sources
}

/// A mix of YAML and HCL files is wrapped in Markdown code fences, as no separator works for both.
pub fn join(sources: &[Source]) -> String {
    if let [source] = sources {
        return source.text().to_owned();
    }
    let (before, after) = match sources.iter().filter(|source| source.name().ends_with(".tf")).count() {
        0 => ("---\n", ""),
        terraform_files if terraform_files == sources.len() => ("", "\n"),
        _ => ("````\n", "````\n"),
    };
    let section = |source: &Source| {
        let name = source.name().replace(char::is_control, " ");
        format!("{before}# {name}\n{}\n{after}", source.text().trim_end())
    };
    sources.iter().map(section).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_name_cannot_add_a_line() {
        let sources = [Source::new("a\nkind: Pod", "a: 1"), Source::new("b.yaml", "b: 2\n")];
        assert_eq!(join(&sources), "---\n# a kind: Pod\na: 1\n---\n# b.yaml\nb: 2\n");
    }
}
