//! The rows of `cargo xtask bench` that are measured inside one process. The argument is the corpus folder.

#[path = "../tests/support/hostile.rs"]
mod hostile;

use std::hint::black_box;
use std::mem::MaybeUninit;
use std::time::Instant;

use kubeargs_core::{Options, Source, analyze, check};

#[global_allocator]
static MEMORY: peak_alloc::PeakAlloc = peak_alloc::PeakAlloc;

const KUBEADM: &str = "apiVersion: kubeadm.k8s.io/v1beta4\nkind: ClusterConfiguration\n";
const CLASS: &str = "kind: KubeadmControlPlaneTemplate
metadata: {name: t}
spec: {template: {spec: {kubeadmConfigSpec: {clusterConfiguration: {apiServer: {extraArgs: {}}}, preKubeadmCommands: [a]}}}}
---
kind: ClusterClass
spec:
  controlPlane: {ref: {kind: KubeadmControlPlaneTemplate, name: t}}
  patches:
«N:  - name: p§
    definitions:
    - selector: {kind: KubeadmControlPlaneTemplate, matchResources: {controlPlane: true}}
      jsonPatches: [{op: add, path: /spec/template/spec/kubeadmConfigSpec/preKubeadmCommands/-, valueFrom: {template: '{{ upper \"a\" }}'}}]
»";

fn main() {
    // `cargo bench` adds a flag, and `cargo test` gives no argument at all.
    let Some(folder) = std::env::args().skip(1).find(|arg| !arg.starts_with('-')) else { return };
    corpus(&folder);
    let documents = "«N:kind: KubeadmConfigTemplate\nmetadata: {name: w§}\nspec: {template: {spec: {joinConfiguration: {nodeRegistration: {kubeletExtraArgs: {v: \"2\"}}}}}}\n---\n»";
    growth("documents", documents);
    growth(
        "flags",
        &format!("{KUBEADM}apiServer:\n  extraArgs:\n«N:  - {{name: api-audiences, value: a§}}\n»"),
    );
    growth("duplicates", &format!("{KUBEADM}«N:clusterName: a§\n»"));
    growth("patches", CLASS);
    let costs = hostile::inputs().map(|(name, _, text)| (name, cost(&Source::new("", text), 1)));
    let costs: Vec<_> = costs.collect();
    let slowest = costs.iter().max_by(|a, b| a.1.0.total_cmp(&b.1.0)).unwrap();
    let largest = costs.iter().max_by_key(|(_, (_, bytes))| *bytes).unwrap();
    println!(
        "{} hostile inputs: slowest {:.2} s ({}), most heap {} MB ({})",
        costs.len(),
        slowest.1.0,
        slowest.0,
        largest.1.1 >> 20,
        largest.0
    );
}

fn fastest(rounds: usize, mut work: impl FnMut()) -> f64 {
    let time = |_| {
        let start = Instant::now();
        work();
        start.elapsed().as_secs_f64()
    };
    (0..rounds).map(time).fold(f64::MAX, f64::min)
}

fn corpus(folder: &str) {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let yaml = paths.filter(|path| path.extension().is_some_and(|extension| extension == "yaml"));
    let sources: Vec<Source> =
        yaml.map(|path| Source::from_bytes("", &std::fs::read(path).unwrap())).collect();
    let parse = fastest(24, || sources.iter().for_each(|source| bare_events(source.text())));
    let [whole, checked] = [analyze, check].map(|run| {
        fastest(24, || sources.chunks(1).for_each(|one| _ = black_box(run(one, &Options::default()))))
    });
    let megabytes = sources.iter().map(|source| source.text().len()).sum::<usize>() as f64 / 1e6;
    println!(
        "whole analysis: {:.2} times the bare event parse ({:.0} MB/s), target at most 3; without flag lists {:.2}",
        whole / parse,
        megabytes / parse,
        checked / parse
    );
}

/// Seconds, and the most bytes on the heap.
fn cost(source: &Source, rounds: usize) -> (f64, usize) {
    MEMORY.reset_peak_usage();
    let before = MEMORY.current_usage();
    let seconds =
        fastest(rounds, || _ = black_box(analyze(std::slice::from_ref(source), &Options::default())));
    (seconds, MEMORY.peak_usage() - before)
}

fn growth(what: &str, pattern: &str) {
    let [small, large] = [1000, 10_000].map(|count| {
        cost(&Source::new("", hostile::expand(&pattern.replace("«N", &format!("«{count}")))), 15)
    });
    println!(
        "ten times the {what}: {:.1} times the time, {:.1} times the memory, target at most 12",
        large.0 / small.0,
        large.1 as f64 / small.1 as f64
    );
}

/// Events are made and freed, and nothing is copied out of them.
#[allow(unsafe_code)]
fn bare_events(text: &str) {
    use unsafe_libyaml::*;
    let (mut parser, mut event) =
        (MaybeUninit::<yaml_parser_t>::uninit(), MaybeUninit::<yaml_event_t>::uninit());
    // SAFETY: the parser is initialised first and stays in place, and each event is read and freed only after a successful parse.
    unsafe {
        let _ = yaml_parser_initialize(parser.as_mut_ptr());
        yaml_parser_set_input_string(parser.as_mut_ptr(), text.as_ptr(), text.len() as u64);
        while yaml_parser_parse(parser.as_mut_ptr(), event.as_mut_ptr()).ok
            && event.assume_init_ref().type_ != YAML_STREAM_END_EVENT
        {
            yaml_event_delete(event.as_mut_ptr());
        }
        yaml_parser_delete(parser.as_mut_ptr());
    }
}
