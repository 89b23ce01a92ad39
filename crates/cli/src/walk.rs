//! Turns the paths of a call into sets of files that are checked together.

use std::path::{Path, PathBuf};

use ignore::WalkBuilder;

pub struct Job {
    pub paths: Vec<PathBuf>,
    /// It was found in a folder, so it may well be about something else.
    pub was_found: bool,
}

const EXTENSIONS: [&str; 4] = ["yaml", "yml", "json", "tf"];

/// In a stable order. The second list says what could not be read.
pub fn jobs(paths: &[PathBuf], together: bool) -> (Vec<Job>, Vec<String>) {
    let (mut jobs, mut troubles) = (Vec::<Job>::new(), Vec::new());
    for path in paths {
        if !path.is_dir() {
            jobs.push(Job { paths: vec![path.clone()], was_found: false });
            continue;
        }
        let mut files = Vec::new();
        for entry in WalkBuilder::new(path).require_git(false).build() {
            match entry.map(ignore::DirEntry::into_path) {
                Ok(file)
                    if EXTENSIONS.iter().any(|own| has_extension(&file, own))
                        && (file.is_file() || !file.exists()) =>
                {
                    files.push(file)
                }
                Ok(_) => {}
                Err(error) => troubles.push(error.to_string()),
            }
        }
        files.sort_by(|a, b| {
            (a.parent(), has_extension(a, "tf"), a).cmp(&(b.parent(), has_extension(b, "tf"), b))
        });
        // The Terraform files of one folder are one module, and share their variables.
        let same_module = |a: &PathBuf, b: &PathBuf| {
            has_extension(a, "tf") && has_extension(b, "tf") && a.parent() == b.parent()
        };
        jobs.extend(files.chunk_by(same_module).map(|paths| Job { paths: paths.to_vec(), was_found: true }));
    }
    if together {
        jobs = vec![Job { paths: jobs.into_iter().flat_map(|job| job.paths).collect(), was_found: false }];
    }
    (jobs, troubles)
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}
