//! Reads files and folders, and has the core sort them into one input for each cluster.

mod findings;
mod fleet;
pub mod walk;

use std::path::{Path, PathBuf};

use kubeargs_core::{InputSet, Options, Report, Scan, Source, input_sets};

pub use findings::Findings;
pub use fleet::Fleet;
use walk::{Job, Jobs, Origin};

use crate::error::Error;
use crate::{input, parallel};

pub struct Request<'a> {
    pub paths: &'a [PathBuf],
    pub options: &'a Options,
    /// Takes an absolute path.
    pub is_excluded: &'a dyn Fn(&Path) -> bool,
    pub together: bool,
    /// Named files are treated like those in a folder.
    pub skips_unrelated: bool,
}

#[derive(Default)]
pub struct Repository {
    scans: Vec<Scan>,
    /// One for each scan.
    origins: Vec<Origin>,
    together: bool,
    skips_unrelated: bool,
    /// How many files were read, without the neighbours.
    pub files: usize,
    pub errors: Vec<Error>,
}

/// A set, and what the command line says about it.
pub struct Input<'a> {
    pub set: InputSet<'a>,
    /// The name of its first file.
    pub file: &'a str,
    is_skippable: bool,
}

impl Repository {
    pub fn load(request: &Request) -> Self {
        let Request { together, skips_unrelated, .. } = *request;
        let mut repository = Self { together, skips_unrelated, ..Self::default() };
        let jobs = repository.find_jobs(request);
        let options = request.options;
        let read = |job: &Job| {
            let (mut sources, mut errors) = (Vec::new(), Vec::new());
            for path in &job.paths {
                input::read(path).map_or_else(|error| errors.push(error), |source| sources.push(source));
            }
            let files = sources.len();
            let scan = (files > 0).then(|| Scan::new(sources, &job.place.to_string_lossy(), options));
            let is_needed = together || job.origin == Origin::Named && !skips_unrelated;
            (job.origin, scan.filter(|scan| is_needed || !scan.is_unrelated()), files, errors)
        };
        for (origin, scan, files, errors) in parallel::map("Read", &jobs, read) {
            repository.origins.extend(scan.as_ref().map(|_| origin));
            repository.scans.extend(scan);
            if origin != Origin::Neighbour {
                repository.files += files;
                repository.errors.extend(errors);
            }
        }
        // A file that is named alone gives the same result as it does on the page.
        let mut own = jobs.iter().filter(|job| job.origin != Origin::Neighbour);
        repository.together |=
            own.next().is_some_and(|job| job.origin == Origin::Named) && own.next().is_none();
        repository
    }

    pub fn of_folders(paths: &[PathBuf], options: &Options, is_excluded: &dyn Fn(&Path) -> bool) -> Self {
        Self::load(&Request { paths, options, is_excluded, together: false, skips_unrelated: false })
    }

    fn find_jobs(&mut self, request: &Request) -> Vec<Job> {
        let mut jobs = Jobs::default();
        for path in request.paths {
            if path.is_dir() {
                let entries = walk::entries(path)
                    .filter_map(|entry| entry.map_err(|error| self.errors.push(error)).ok()?);
                let files = entries.filter(|file| !(request.is_excluded)(&jobs.absolute(file))).collect();
                jobs.add_folder(files);
            } else if !(request.skips_unrelated && (request.is_excluded)(&jobs.absolute(path))) {
                jobs.add_file(path, Origin::Named);
            }
        }
        jobs.finish()
    }

    pub fn inputs(&self) -> Vec<Input<'_>> {
        let input = |(position, set): (usize, _)| {
            let first = InputSet::scans(&set).next()?;
            let is_asked_for =
                if self.together { position == 0 } else { self.origins[first] == Origin::Named };
            let is_skippable = self.skips_unrelated || !is_asked_for || !set.has_whole_file();
            let file = self.scans[first].sources()[0].name();
            (self.origins[first] != Origin::Neighbour).then_some(Input { set, file, is_skippable })
        };
        input_sets(&self.scans, self.together).into_iter().enumerate().filter_map(input).collect()
    }

    pub fn sources_of(&self, scan: usize) -> &[Source] {
        self.scans[scan].sources()
    }

    /// Every file that was kept, in order, and whether the user named it.
    pub fn sources(&self) -> impl Iterator<Item = (&Source, bool)> {
        let scans = self.scans.iter().zip(&self.origins);
        scans
            .flat_map(|(scan, origin)| scan.sources().iter().map(|source| (source, *origin == Origin::Named)))
    }
}

pub enum Outcome {
    Checked(Report),
    /// The report only names a template as not checked.
    Unrendered(Report),
    Unrelated,
}

impl Input<'_> {
    /// Calls `check` unless the set is a template that may be skipped.
    pub fn outcome(&self, check: impl FnOnce(&InputSet) -> Report) -> Outcome {
        if let Some(report) = self.set.as_unrendered().filter(|_| self.is_skippable) {
            return Outcome::Unrendered(report);
        }
        match check(&self.set) {
            report if report.is_unrelated && self.is_skippable => Outcome::Unrelated,
            report => Outcome::Checked(report),
        }
    }
}
