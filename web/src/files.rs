//! Reads the files that the user opens or drops.

use gloo::file::futures::{read_as_bytes, read_as_text};

use crate::workspace::{File, MAX_BYTES, Opened};

pub async fn read(chosen: &[gloo::file::File]) -> Opened {
    let (mut opened, mut bytes) = (Opened::default(), 0);
    for file in chosen {
        match read_one(file, bytes).await {
            Ok(file) => {
                bytes += file.text.len();
                opened.files.push(file);
            }
            Err(reason) => opened.refuse(&file.name(), &reason),
        }
    }
    opened
}

async fn read_one(file: &gloo::file::File, bytes_so_far: usize) -> Result<File, String> {
    let too_large = |what| format!("{what} larger than {} MiB", MAX_BYTES >> 20);
    // In UTF-16, a file is twice as large as its text.
    if file.size() > 2 * MAX_BYTES as u64 + 2 {
        return Err(too_large("it is"));
    }
    // The browser decodes by the byte order mark, like `Source::from_bytes`, whose tables the page is spared.
    let (Ok(text), Ok(bytes)) = (read_as_text(file).await, read_as_bytes(file).await) else {
        return Err("it can't be read. If it is a folder, drop the files in it instead".into());
    };
    if text.contains('\0') {
        Err("it is not a text file, or is UTF-16 without a byte order mark".into())
    } else if text.len() > MAX_BYTES {
        Err(too_large("it is"))
    } else if bytes_so_far + text.len() > MAX_BYTES {
        Err(too_large("the files together would be"))
    } else {
        Ok(File::opened(&file.name(), &text, &bytes))
    }
}
