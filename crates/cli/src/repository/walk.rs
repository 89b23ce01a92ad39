//! Turns the paths on the command line into the files to read.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use ignore::WalkBuilder;

use crate::error::Error;
use crate::input;

/// One file, or several that are always read together.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Job {
    pub paths: Vec<PathBuf>,
    /// The absolute path of the first.
    pub place: PathBuf,
    pub origin: Origin,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Origin {
    Named,
    /// The user named its folder, so it may be unrelated.
    InFolder,
    /// It is read only for what it says about the others.
    Neighbour,
}

const EXTENSIONS: [&str; 5] = ["yaml", "yml", "json", "tf", "j2"];
pub const KUSTOMIZATIONS: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

/// The files of a folder that may have config, except hidden ones and those in `.gitignore`.
pub fn entries(folder: &Path) -> impl Iterator<Item = Result<Option<PathBuf>, Error>> + use<> {
    let config_file = |entry: ignore::DirEntry| {
        let is_plain_file = entry.file_type().is_some_and(|kind| kind.is_file());
        let path = entry.into_path();
        let has_known_extension = EXTENSIONS.iter().any(|extension| has_extension(&path, extension));
        // A broken link is kept, so that it is reported.
        (has_known_extension && (is_plain_file || path.is_file() || !path.exists())).then_some(path)
    };
    WalkBuilder::new(folder).require_git(false).build().map(move |entry| Ok(config_file(entry?)))
}

/// Collects jobs in a stable order, and each file once.
#[derive(Default)]
pub struct Jobs {
    jobs: Vec<Job>,
    /// By each file's absolute path.
    positions: HashMap<PathBuf, usize>,
    real_folders: HashMap<PathBuf, PathBuf>,
}

impl Jobs {
    /// Symlinks are resolved in the folder only, because a file's own name and place decide what it is for.
    pub fn absolute(&mut self, file: &Path) -> PathBuf {
        let folder = file.parent().unwrap_or(file);
        let real = self.real_folders.entry(folder.into()).or_insert_with(|| input::real_folder(folder));
        real.join(file.file_name().unwrap_or_default())
    }

    pub fn add_file(&mut self, file: &Path, origin: Origin) {
        self.add(std::slice::from_ref(&file.to_owned()), origin);
    }

    pub fn add_folder(&mut self, mut files: Vec<PathBuf>) {
        files.sort_by_cached_key(|file| {
            (file.parent().map(Path::to_owned), has_extension(file, "tf"), file.clone())
        });
        // The Terraform files of one folder are one module, and share their variables.
        let same_module = |a: &PathBuf, b: &PathBuf| {
            has_extension(a, "tf") && has_extension(b, "tf") && a.parent() == b.parent()
        };
        files.chunk_by(same_module).for_each(|paths| self.add(paths, Origin::InFolder));
    }

    fn add(&mut self, paths: &[PathBuf], origin: Origin) {
        let mut job = Job { paths: Vec::new(), place: self.absolute(&paths[0]), origin };
        for path in paths {
            let (place, next) = (self.absolute(path), self.jobs.len());
            match self.jobs.get_mut(*self.positions.entry(place).or_insert(next)) {
                Some(earlier) if origin == Origin::Named => earlier.origin = origin,
                Some(_) => {}
                None => job.paths.push(path.clone()),
            }
        }
        self.jobs.extend((!job.paths.is_empty()).then_some(job));
    }

    /// Adds the kustomizations in each file's folder and in the one above it, and the chart of each template.
    pub fn finish(mut self) -> Vec<Job> {
        let files = self.jobs.iter().filter(|job| !input::is_stdin(&job.paths[0]));
        let parents: BTreeSet<&Path> = files.filter_map(|job| job.place.parent()).collect();
        let near: BTreeSet<&Path> = parents.iter().flat_map(|parent| parent.ancestors().take(2)).collect();
        let kustomizations = near.into_iter().flat_map(|folder| KUSTOMIZATIONS.map(|name| folder.join(name)));
        let templates = parents
            .iter()
            .flat_map(|parent| parent.ancestors())
            .filter(|folder| folder.ends_with("templates"));
        let charts = templates.map(|folder| folder.with_file_name("Chart.yaml"));
        let neighbours: Vec<PathBuf> = kustomizations.chain(charts).filter(|file| file.is_file()).collect();
        neighbours.iter().for_each(|file| self.add_file(file, Origin::Neighbour));
        with_drop_ins(self.jobs)
    }
}

/// A file such as `config.yaml` and the drop-ins in `config.yaml.d` are one configuration.
fn with_drop_ins(jobs: Vec<Job>) -> Vec<Job> {
    let (mut merged, mut positions) = (Vec::<Job>::new(), HashMap::new());
    let main_file = |path: &Path| {
        let folder = path.parent().filter(|folder| has_extension(folder, "d"));
        folder.map(|folder| folder.with_extension("")).filter(|file| has_extension(file, "yaml"))
    };
    let with_folder: HashSet<PathBuf> = jobs.iter().filter_map(|job| main_file(&job.place)).collect();
    for job in jobs {
        let output =
            if has_extension(&job.place, "j2") { job.place.with_extension("") } else { job.place.clone() };
        let file = main_file(&job.place).unwrap_or(output);
        let position = match with_folder.contains(&file) {
            true => *positions.entry(file).or_insert(merged.len()),
            false => merged.len(),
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
