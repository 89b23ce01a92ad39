//! Development tasks. `cargo xtask` lists them.

mod bench;
mod conformance;
mod data;
mod process;
mod site;
mod test;
mod tools;

use std::path::Path;

use anyhow::{Result, bail};

const USAGE: &str = "\
usage: cargo xtask TASK

  serve [TRUNK ARGS]       install what is missing, then serve the page on loopback
  test                     install what is missing, then run linters and all tests
  dist                     write the release site to dist/, and check its size
  setup                    only install what is missing
  bench SHARED DIR [KUBECONFORM]
                           measure the speed targets; DIR contains kubeadm
  bench-cli SHARED DIR [KUBECONFORM]
                           measure only those of the CLI
  conformance DIR...       compare generated configs with the real kubeadm or talosctl in each DIR
  talos DIR [SEED]         compare generated Talos configs and patches with the talosctl in DIR
  authentication DIR       compare OIDC flags with their conversion on the kube-apiserver in DIR; needs etcd
  measure [--check] DIR    regenerate one release's tables from the binaries in DIR
  import [--check] DIR     regenerate the tables that come from the reference files in DIR";

fn main() -> Result<()> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let args: Vec<&str> = args.iter().map(String::as_str).collect();
    match args.as_slice() {
        ["serve", trunk_args @ ..] => site::serve(trunk_args),
        ["test"] => test::run(),
        ["dist"] => site::dist(&tools::install()?).and_then(|()| site::check_size()),
        ["setup"] => tools::install().map(drop),
        ["bench", shared, binaries, peer @ ..] if peer.len() < 2 => {
            bench::all(shared, binaries, peer.first().copied())
        }
        ["bench-cli", shared, binaries, peer @ ..] if peer.len() < 2 => {
            bench::cli(shared, binaries, peer.first().copied())
        }
        ["conformance", folders @ ..] if !folders.is_empty() => conformance::run(folders),
        ["talos", folder] => conformance::talos::run(Path::new(folder), 0),
        ["talos", folder, seed] => conformance::talos::run(Path::new(folder), seed.parse()?),
        ["authentication", folder] => conformance::authentication::run(Path::new(folder)),
        ["measure", folder] => data::measure(Path::new(folder), data::Mode::Write),
        ["measure", "--check", folder] => data::measure(Path::new(folder), data::Mode::Check),
        ["import", folder] => data::import(Path::new(folder), data::Mode::Write),
        ["import", "--check", folder] => data::import(Path::new(folder), data::Mode::Check),
        [] | ["help" | "--help" | "-h"] => {
            println!("{USAGE}");
            Ok(())
        }
        _ => bail!("{USAGE}"),
    }
}
