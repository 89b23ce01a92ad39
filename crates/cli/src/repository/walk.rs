//! Turns the paths on the command line into sets of files that are checked together.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use ignore::WalkBuilder;

use crate::error::Error;

pub struct Job {
    pub paths: Vec<PathBuf>,
    /// The user named its folder, not the file, so it may be unrelated.
    pub is_from_folder: bool,
}

const EXTENSIONS: [&str; 4] = ["yaml", "yml", "json", "tf"];

/// Returns the jobs in a stable order, and an error for each folder that can't be read.
pub fn jobs(paths: &[PathBuf], together: bool) -> (Vec<Job>, Vec<Error>) {
    let (mut jobs, mut errors) = (Vec::<Job>::new(), Vec::new());
    for path in paths {
        if !path.is_dir() {
            jobs.push(Job { paths: vec![path.clone()], is_from_folder: false });
            continue;
        }
        let mut files = Vec::new();
        for entry in WalkBuilder::new(path).require_git(false).build() {
            match entry.map(ignore::DirEntry::into_path) {
                Ok(file)
                    if EXTENSIONS.iter().any(|extension| has_extension(&file, extension))
                        && (file.is_file() || !file.exists()) =>
                {
                    files.push(file)
                }
                Ok(_) => {}
                Err(error) => errors.push(error.into()),
            }
        }
        files.sort_by(|a, b| {
            (a.parent(), has_extension(a, "tf"), a).cmp(&(b.parent(), has_extension(b, "tf"), b))
        });
        // The Terraform files of one folder are one module, and share their variables.
        let same_module = |a: &PathBuf, b: &PathBuf| {
            has_extension(a, "tf") && has_extension(b, "tf") && a.parent() == b.parent()
        };
        jobs.extend(
            files.chunk_by(same_module).map(|paths| Job { paths: paths.to_vec(), is_from_folder: true }),
        );
    }
    if together {
        jobs =
            vec![Job { paths: jobs.into_iter().flat_map(|job| job.paths).collect(), is_from_folder: false }];
    }
    (with_drop_ins(jobs), errors)
}

/// A file such as `config.yaml` and the drop-ins in `config.yaml.d` are one configuration.
fn with_drop_ins(jobs: Vec<Job>) -> Vec<Job> {
    let (mut merged, mut positions) = (Vec::<Job>::new(), HashMap::new());
    let main_file = |path: &Path| {
        let folder = path.parent().filter(|folder| has_extension(folder, "d"));
        folder.map(|folder| folder.with_extension("")).filter(|file| has_extension(file, "yaml"))
    };
    let with_folder: HashSet<PathBuf> = jobs.iter().filter_map(|job| main_file(job.paths.first()?)).collect();
    for job in jobs {
        let file = job.paths.first().map(|path| main_file(path).unwrap_or(path.clone()));
        let position = match file.filter(|file| with_folder.contains(file)) {
            Some(file) => *positions.entry(file).or_insert(merged.len()),
            None => merged.len(),
        };
        match merged.get_mut(position) {
            Some(earlier) => earlier.paths.extend(job.paths),
            None => merged.push(job),
        }
    }
    merged
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|actual| actual.eq_ignore_ascii_case(extension))
}
