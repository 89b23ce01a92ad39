//! Time and memory of large and hostile inputs. Counting memory slows allocation, so this has its own process.

#[path = "../tests/support/hostile.rs"]
mod hostile;

use std::hint::black_box;
use std::time::Instant;

use kubeargs_core::{Options, Source, analyze, fix_all};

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
    // `cargo test` runs this too, without the flag.
    if !std::env::args().any(|arg| arg == "--bench") {
        return;
    }
    let documents = "«N:kind: KubeadmConfigTemplate\nmetadata: {name: w§}\nspec: {template: {spec: {joinConfiguration: {nodeRegistration: {kubeletExtraArgs: {v: \"2\"}}}}}}\n---\n»";
    growth("documents", documents);
    growth(
        "flags",
        &format!("{KUBEADM}apiServer:\n  extraArgs:\n«N:  - {{name: api-audiences, value: a§}}\n»"),
    );
    growth("duplicates", &format!("{KUBEADM}«N:clusterName: a§\n»"));
    growth("patches", CLASS);
    fixing();
    let costs = hostile::inputs().map(|(name, _, text)| (name, cost(&Source::new("", text))));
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

/// Returns the time in seconds, and the peak heap usage in bytes.
fn cost(source: &Source) -> (f64, usize) {
    MEMORY.reset_peak_usage();
    let before = MEMORY.current_usage();
    let start = Instant::now();
    black_box(analyze(std::slice::from_ref(source), &Options::default()));
    (start.elapsed().as_secs_f64(), MEMORY.peak_usage() - before)
}

/// Each document has a fault whose fix is safe, and one whose fix is not.
fn fixing() {
    let pattern = "«N:kind: KubeadmConfigTemplate\nmetadata: {name: w§}\nspec: {template: {spec: {joinConfiguration: {nodeRegistration: {kubeletExtraArgs: {v: 2, max-pod: \"9\"}}}}}}\n---\n»";
    let time = |count: usize| {
        let source = Source::new("", hostile::expand(&pattern.replace("«N", &format!("«{count}"))));
        let start = Instant::now();
        let fixed = fix_all(&source, &Options::default(), false);
        assert!(fixed.applied.len() >= count);
        (start.elapsed().as_secs_f64(), cost(&source).0)
    };
    let ((small, _), (large, check)) = (time(100), time(1000));
    println!(
        "fixing 1,000 documents: {large:.2} s, {:.1} times the time of 100, {:.1} times a check",
        large / small,
        large / check
    );
}

fn growth(what: &str, pattern: &str) {
    let sources = [1000, 10_000]
        .map(|count| Source::new("", hostile::expand(&pattern.replace("«N", &format!("«{count}")))));
    let mut rounds: Vec<_> = (0..31).map(|_| sources.each_ref().map(cost)).collect();
    #[expect(clippy::disallowed_methods, reason = "not part of the page")]
    rounds.sort_by(|a, b| (a[1].0 / a[0].0).total_cmp(&(b[1].0 / b[0].0)));
    let [small, large] = rounds[rounds.len() / 2];
    println!(
        "ten times the {what}: {:.1} times the time, {:.1} times the memory, target at most 12",
        large.0 / small.0,
        large.1 as f64 / small.1 as f64
    );
}
