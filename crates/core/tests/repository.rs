//! Taking a file apart, or reading it as a template, never panics and never moves a line.

mod support;

use std::collections::HashSet;

use kubeargs_core::{Code, Options, Report, Scan, Source, check, input_sets};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

fn reports(files: &[(&str, &str)]) -> Vec<Report> {
    let options = Options::default();
    let scan = |(name, text): &(&str, &str)| {
        Scan::new(vec![Source::new(*name, *text)], &format!("/r/{name}"), &options)
    };
    let scans: Vec<Scan> = files.iter().map(scan).collect();
    input_sets(&scans, false)
        .iter()
        .map(|set| set.as_unrendered().unwrap_or_else(|| set.check(&options)))
        .collect()
}

#[test]
fn a_file_that_is_cut_keeps_each_document_and_each_unknown_field_in_its_place() {
    let cluster = |name| {
        format!("\n---\napiVersion: cluster.x-k8s.io/v1beta1\nkind: Cluster\nmetadata: {{name: {name}}}\n")
    };
    let places = |reports: &[Report]| -> HashSet<_> {
        let documents = reports.iter().flat_map(|report| &report.documents).map(|one| one.location.clone());
        let unknown = reports
            .iter()
            .flat_map(|report| &report.diagnostics)
            .filter(|one| one.code == Code::UnknownField);
        documents.chain(unknown.map(|one| one.location.clone())).collect()
    };
    let mut cut = 0;
    for (source, _) in support::core_inputs().into_iter().chain(support::bulk_inputs()) {
        // Two more clusters make it a file to cut.
        let text = [source.text().to_owned(), cluster("one"), cluster("two")].concat();
        let parts = reports(&[("a.yaml", &text)]);
        if parts.len() > 1 {
            cut += 1;
            let whole = check(&[Source::new("a.yaml", text)], &Options::default());
            assert_eq!(places(&parts), places(&[whole]), "{}", source.name());
        }
    }
    assert!(cut > 50, "only {cut} inputs were cut");
}

const SPLICES: &[&str] = &[
    "{% if a %}",
    "{%- else -%}",
    "{% endif %}",
    "{% for a in é %}\n",
    "{% endfor %}\n",
    "{% raw %}",
    "{% endraw %}",
    "{% set a %}",
    "{{ a }}",
    "{#",
    "#}",
    "{%",
    "%}",
    "{{",
    "\n---\n",
    "\r\n",
    "😀",
    "\u{feff}",
    "\nitems:\n- ",
];

proptest! {
    #![proptest_config(Config { cases: 1500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn every_location_in_a_mutated_template_is_inside_it(
        text in prop::sample::select(support::cases().into_iter().map(|case| case.text).collect::<Vec<_>>()),
        changes in prop::collection::vec((any::<prop::sample::Index>(), prop::sample::select(SPLICES)), 1..6),
    ) {
        let mut text = text;
        for (place, splice) in changes {
            text.insert_str(text.floor_char_boundary(place.index(text.len() + 1)), splice);
        }
        let lines = text.split(['\n', '\r']).count();
        for diagnostic in reports(&[("a.yaml.j2", &text), ("b.yaml", &text)]).iter().flat_map(|report| &report.diagnostics) {
            let place = &diagnostic.location;
            prop_assert!(1 <= place.line && place.line <= place.end_line && place.end_line <= lines, "{place:?}");
        }
    }
}
