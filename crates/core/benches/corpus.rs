//! Times the analysis of a folder of YAML files, and compares it with only parsing them.

use std::hint::black_box;
use std::mem::MaybeUninit;
use std::time::Instant;

use kubeargs_core::{Options, Source, analyze};

const ROUNDS: usize = 24;

fn main() {
    // `cargo bench` adds a flag, and `cargo test` passes no arguments.
    let Some(folder) = std::env::args().skip(1).find(|arg| !arg.starts_with('-')) else { return };
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let yaml = paths.filter(|path| path.extension().is_some_and(|extension| extension == "yaml"));
    let sources: Vec<Source> =
        yaml.map(|path| Source::from_bytes("", &std::fs::read(path).unwrap())).collect();
    let time = |work: &dyn Fn(&[Source])| {
        let start = Instant::now();
        sources.chunks(1).for_each(work);
        start.elapsed().as_secs_f64()
    };
    let (mut parse, mut whole) = (0.0, 0.0);
    // Alternate the two, so that background load affects both equally.
    for _ in 0..ROUNDS {
        parse += time(&|one| bare_events(one[0].text()));
        whole += time(&|one| _ = black_box(analyze(one, &Options::default())));
    }
    let bytes = ROUNDS * sources.iter().map(|source| source.text().len()).sum::<usize>();
    println!(
        "whole analysis: {:.2} times the bare event parse ({:.0} MB/s), target at most 3",
        whole / parse,
        bytes as f64 / 1e6 / parse
    );
}

/// Creates and frees the parser's events without copying anything out of them.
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
