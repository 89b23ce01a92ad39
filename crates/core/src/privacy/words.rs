//! Splits text into words, and knows the ones that give nothing away.

use std::collections::HashSet;
use std::net::IpAddr;
use std::sync::OnceLock;

use crate::base::{Component, go};
use crate::catalog;
use crate::pipeline::formats;

/// What the readers of pastes go by: shell, systemd, cloud-init, Markdown, templates and `kubectl describe`.
const STRUCTURE: &str = "true false null yaml yml json hcl terraform tf sh bash shell console text ini diff patch \
    sudo cat tee echo exec export env ssh kubeadm kubectl init join apply describe get pod ps grep systemctl \
    EOF EOT END FROM Unit Service Install Environment EnvironmentFile ExecStart ExecStartPre Description Restart \
    write_files runcmd bootcmd append b64 base64 gzip gz+b64 gzip+base64 !!binary !!str \
    if else end range with for endif endfor Containers Container ID Image Port Ports Host Command Args State Mounts \
    Volumes Type HostPath Path HostPathType Liveness Readiness Startup http-get from ro rw none \
    function local then fi do done curl wget cp mv ln chmod install sed yq select http https x \
    Error error panic unknown flag Usage \
    data stringData binaryData items op add remove replace List ConfigMap";

pub fn is_separator(character: char) -> bool {
    character.is_whitespace() || "\"'`{}[](),:;|<>&*=$@\\“”‘’\u{feff}".contains(character)
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    let parts = text.split(is_separator).map(|part| part.trim_start_matches(['-', '–', '—']));
    parts.filter(|word| word.contains(|next: char| next.is_alphanumeric() || next.is_control()))
}

/// Too small to be a credential.
pub fn is_trivial(text: &str) -> bool {
    const MOST_DIGITS: usize = 4;
    let is_switch =
        ["true", "false", "yes", "no", "on", "off"].iter().any(|word| word.eq_ignore_ascii_case(text));
    is_switch || text.len() <= MOST_DIGITS && !text.contains(char::is_alphabetic)
}

/// As in `curl -fsSL`. More letters after a dash may be an option with its value.
pub fn are_short_options(word: &str) -> bool {
    const MOST: usize = 4;
    word.len() <= MOST && word.bytes().all(|byte| byte.is_ascii_alphabetic())
}

/// A duration or a point in time.
pub fn is_time(text: &str) -> bool {
    go::duration(text).is_some() && text.len() <= 12 || go::text::is_time(text)
}

/// A range of addresses, such as `10.0.0.0/16`.
pub fn is_range(text: &str) -> bool {
    text.split_once('/')
        .is_some_and(|(address, bits)| address.parse::<IpAddr>().is_ok() && bits.parse::<u8>().is_ok())
}

pub fn is_structure(word: &str) -> bool {
    let of_kinds = formats::kinds().map(|kind| kind.script_words);
    of_kinds.chain([STRUCTURE]).flat_map(str::split_whitespace).any(|own| own == word)
        || Component::ALL.iter().any(|one| one.as_str() == word)
}

/// The name of a field, a kind or a flag.
pub fn is_known_name(word: &str) -> bool {
    static NAMES: OnceLock<HashSet<&str>> = OnceLock::new();
    let names = NAMES.get_or_init(|| {
        let fields =
            formats::kinds().filter_map(|kind| kind.schema).flat_map(|schema| schema.names().keys().copied());
        fields.chain(formats::kinds().map(|kind| kind.name)).collect()
    });
    names.contains(word) || catalog::is_flag(word) || is_structure(word)
}

/// The words of the values that are kept, which can't give anything away elsewhere.
#[derive(Default)]
pub struct Public(HashSet<String>);

impl Public {
    pub fn add(&mut self, text: &str) {
        self.0.extend(words(text).map(str::to_owned));
    }

    pub fn has(&self, word: &str) -> bool {
        self.0.contains(word)
    }

    pub fn has_all(&self, text: &str) -> bool {
        words(text).all(|word| self.has(word))
    }
}
