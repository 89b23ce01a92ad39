//! The open documents, and the files around them. A file is scanned again only when it changes.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use kubeargs_core::{InputSet, Options, Scan, Source, input_sets};
use rayon::prelude::*;

use super::protocol::{path_of, uri_for};
use crate::input;
use crate::project::Project;
use crate::repository::walk::{self, Job, Jobs, Origin};

/// An editor may have a home folder open.
const MAX_ENTRIES: usize = 100_000;
/// A shared file is checked for this many of its clusters on each keystroke.
const MAX_CLUSTERS: usize = 200;

pub struct Document {
    /// Absolute, or the URI itself if it is not a file. Sources have this name.
    pub path: PathBuf,
    pub text: String,
    pub version: Option<i64>,
    /// Counts the edits, because not every editor sends a version.
    pub edits: usize,
    /// It has had control-plane config since it was opened, so it stays of interest while it is half typed.
    pub was_related: bool,
    pub project: Project,
}

#[derive(Clone, PartialEq)]
enum Stamp {
    Open { edits: usize },
    Saved(Option<(SystemTime, u64)>),
}

#[derive(Default)]
pub struct Workspace {
    pub folders: Vec<PathBuf>,
    /// By URI.
    pub documents: BTreeMap<String, Document>,
    /// Each with the options of its own project file.
    jobs: Vec<(Options, Job)>,
    /// The state of each job's files when it was scanned.
    stamps: HashMap<Vec<PathBuf>, (Options, Vec<Stamp>)>,
    /// Only those that are open, or that matter to others.
    scans: Vec<Scan>,
}

/// The nearest project file of each folder, or what is wrong with it.
#[derive(Default)]
struct Projects(HashMap<PathBuf, Result<Project, String>>);

impl Projects {
    fn find(&mut self, file: &Path) -> &Result<Project, String> {
        let read = |folder: &PathBuf| match folder.is_absolute() {
            true => Project::find(folder).map_err(|error| error.to_string()),
            false => Ok(Project::default()),
        };
        self.0.entry(file.parent().unwrap_or(file).to_owned()).or_insert_with_key(read)
    }
}

impl Document {
    pub fn new(uri: &str, text: String, version: Option<i64>) -> Self {
        let path = path_of(uri).map_or(uri.into(), |path| Jobs::default().absolute(&path));
        Self { path, text, version, edits: 0, was_related: false, project: Project::default() }
    }

    pub fn name(&self) -> String {
        input::name_of(&self.path)
    }

    pub fn options(&self) -> Options {
        self.project.complete(Options::default())
    }
}

impl Workspace {
    /// Looks for new and deleted files, and notices those that have changed on disk.
    /// Returns what is wrong with the project file of an open document.
    pub fn walk(&mut self) -> Option<String> {
        let (mut jobs, mut projects, mut fault) = (Jobs::default(), Projects::default(), None);
        for folder in self.folders.iter().filter(|_| !self.documents.is_empty()) {
            let files = walk::entries(&input::real_folder(folder))
                .take(MAX_ENTRIES)
                .filter_map(|entry| entry.ok()?);
            jobs.add_folder(
                files
                    .filter(|file| !projects.find(file).as_ref().is_ok_and(|project| project.excludes(file)))
                    .collect(),
            );
        }
        for document in self.documents.values_mut() {
            // A document that was never saved belongs to the first folder.
            let unsaved = self
                .folders
                .first()
                .filter(|_| !document.path.is_absolute())
                .map(|folder| folder.join("untitled"));
            match projects.find(unsaved.as_ref().unwrap_or(&document.path)) {
                Ok(project) => document.project = project.clone(),
                Err(message) => (document.project, fault) = (Project::default(), Some(message.clone())),
            }
            if !document.project.excludes(&document.path) {
                jobs.add_file(&document.path, Origin::Named);
            }
        }
        let with_options = |job: Job| {
            let project = projects.find(&job.place).as_ref();
            (project.map(|project| project.complete(Options::default())).unwrap_or_default(), job)
        };
        self.jobs = jobs.finish().into_iter().map(with_options).collect();
        self.scan(true);
        fault
    }

    /// Without `looks_at_disk`, only the open documents can have changed.
    pub fn scan(&mut self, looks_at_disk: bool) {
        let open: HashMap<&Path, &Document> = self.documents.values().map(|one| (&*one.path, one)).collect();
        let is_open = |job: &Job| job.paths.iter().any(|path| open.contains_key(&**path));
        let stamp = |path: &PathBuf| match open.get(&**path) {
            Some(document) => Stamp::Open { edits: document.edits },
            None => Stamp::Saved(path.metadata().and_then(|file| Ok((file.modified()?, file.len()))).ok()),
        };
        let read = |path: &PathBuf| match open.get(&**path) {
            Some(document) => Some(Source::new(document.name(), &*document.text)),
            None => input::read(path).ok(),
        };
        let rescan = |options: &Options, job: &Job| {
            let stamps = (options.clone(), job.paths.iter().map(stamp).collect());
            (self.stamps.get(&job.paths) != Some(&stamps)).then(|| {
                let sources: Vec<Source> = job.paths.iter().filter_map(read).collect();
                let scan =
                    (!sources.is_empty()).then(|| Scan::new(sources, &job.place.to_string_lossy(), options));
                (stamps, scan.filter(|scan| !scan.is_unrelated()))
            })
        };
        let results: Vec<_> = self
            .jobs
            .par_iter()
            .map(|(options, job)| (looks_at_disk || is_open(job)).then(|| rescan(options, job))?)
            .collect();

        let mut earlier: HashMap<String, Scan> =
            self.scans.drain(..).map(|scan| (scan.sources()[0].name().to_owned(), scan)).collect();
        for ((_, job), result) in self.jobs.iter().zip(results) {
            let Some((stamps, scan)) = result else {
                self.scans.extend(job.paths.iter().find_map(|path| earlier.remove(&input::name_of(path))));
                continue;
            };
            self.stamps.insert(job.paths.clone(), stamps);
            self.scans.extend(scan);
        }
        // A job that comes back later has lost its scan.
        if looks_at_disk {
            self.stamps =
                self.jobs.iter().filter_map(|(_, job)| self.stamps.remove_entry(&job.paths)).collect();
        }
    }

    /// Makes the next walk read this document's files again, which may be from disk.
    pub fn forget(&mut self, path: &Path) {
        self.stamps.retain(|paths, _| paths.iter().all(|own| own != path));
    }

    pub fn sets(&self) -> Vec<InputSet<'_>> {
        input_sets(&self.scans, false)
    }

    /// The first of the sets that have this document, and how many others do.
    pub fn sets_with<'s, 'a>(
        &self,
        document: &Document,
        all: &'s [InputSet<'a>],
    ) -> (Vec<&'s InputSet<'a>>, usize) {
        let name = document.name();
        let own =
            self.scans.iter().position(|scan| scan.sources().iter().any(|source| source.name() == name));
        let mut sets = all.iter().filter(|set| set.scans().any(|scan| Some(scan) == own));
        (sets.by_ref().take(MAX_CLUSTERS).collect(), sets.count())
    }

    pub fn first_file(&self, set: &InputSet) -> &str {
        set.scans().next().map_or("", |scan| self.scans[scan].sources()[0].name())
    }

    /// The whole file behind a source's name, and its URI.
    pub fn file(&self, name: &str) -> Option<(String, &Source)> {
        let source = self.scans.iter().flat_map(Scan::sources).find(|source| source.name() == name)?;
        let open = self.documents.iter().find(|(_, document)| document.name() == name);
        Some((open.map_or_else(|| uri_for(name.as_ref()), |(uri, _)| uri.clone()), source))
    }
}
