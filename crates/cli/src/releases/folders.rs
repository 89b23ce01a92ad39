//! Checks each cluster of a folder against every release, and merges the results by minor release.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;

use kubeargs_core::{Code, Location, Options, ReleaseResult, Version};
use serde::Serialize;

use super::{Outlook, breaks, fails_now, results};
use crate::error::{Error, Result};
use crate::parallel;
use crate::project::Project;
use crate::repository::{Findings, Fleet, Input, Repository};

#[derive(Serialize)]
pub struct ClusterReleases {
    pub name: String,
    pub file: String,
    /// The release that `check` uses.
    pub version: Version,
    /// From that release on, those that give an error, and those that can't be judged.
    pub breaks_on: Vec<Version>,
    pub not_known_on: Vec<Version>,
}

/// Also returns whether a cluster fails on its own release, and the files that can't be read.
pub fn check(paths: &[PathBuf], options: &Options, project: &Project) -> Result<(Outlook, bool, Vec<Error>)> {
    let mut repository = Repository::of_folders(paths, options, &|file| project.excludes(file));
    let errors = std::mem::take(&mut repository.errors);
    let inputs = repository.inputs();
    let fleet = Fleet::of(&inputs, options);
    if fleet.clusters.is_empty() && fleet.templates.is_empty() && errors.is_empty() {
        return Err(Error::NothingInFolder(paths[0].clone()));
    }
    let check = |input: &&Input| {
        let sources = input.set.sources();
        let report = kubeargs_core::analyze(&sources, options);
        // Such as a Cluster whose class is missing.
        let is_hollow =
            report.commands.is_empty() && report.diagnostics.iter().any(|one| one.code == Code::Unresolved);
        (results(&sources, options, project), is_hollow)
    };
    let (mut rows, mut clusters, mut fails) = (BTreeMap::new(), Vec::new(), false);
    for (input, (results, is_hollow)) in parallel::stream("Checked", &fleet.clusters, check) {
        fails |= fails_now(&results);
        clusters.extend(summarise(input, &results, is_hollow));
        for mut result in results {
            let (diagnostics, unchecked) =
                (std::mem::take(&mut result.diagnostics), std::mem::take(&mut result.unchecked));
            let (minor, is_current) = (minor_of(result.version), result.is_current);
            let (row, findings, seen) =
                rows.entry(minor.minor()).or_insert((result, Findings::default(), HashSet::new()));
            (row.version, row.is_current) = (minor, row.is_current || is_current);
            row.unchecked.extend(
                unchecked.into_iter().filter(|gap| seen.insert((gap.location.clone(), gap.what.clone()))),
            );
            findings.add_for(
                input.set.name(),
                |place: &Location| place.file != input.set.name(),
                diagnostics,
            );
        }
    }
    let finish = |(mut row, findings, _): (ReleaseResult, Findings, _)| {
        row.diagnostics = findings.into_diagnostics();
        row
    };
    let releases = rows.into_values().map(finish).collect();
    Ok((Outlook { releases, clusters, templates: fleet.templates }, fails, errors))
}

fn summarise(input: &Input, results: &[ReleaseResult], is_hollow: bool) -> Option<ClusterReleases> {
    let ahead = &results[results.iter().position(|result| result.is_current)?..];
    let versions = |has: &dyn Fn(&ReleaseResult) -> bool| {
        ahead.iter().filter(|one| has(one)).map(|one| one.version).collect()
    };
    let has_doubt = |result: &ReleaseResult| {
        is_hollow || result.diagnostics.iter().any(|one| one.code == Code::Unverified)
    };
    Some(ClusterReleases {
        name: input.set.name().to_owned(),
        file: input.file.to_owned(),
        version: ahead[0].version,
        breaks_on: versions(&breaks),
        not_known_on: versions(&|result| !breaks(result) && has_doubt(result)),
    })
}

fn minor_of(version: Version) -> Version {
    format!("1.{}", version.minor()).parse().unwrap_or(version)
}
