//! Each resource's providers as text.

use kubeargs_core::{Chain, Encryption};

use super::{BOLD, DIM, RED, visible};

pub fn render(encryption: &Encryption) -> String {
    let place = format!("{}:{}", visible(&encryption.location.file), encryption.location.line);
    if !encryption.loads {
        return format!(
            "{BOLD}# encryption{BOLD:#} ({place}): {RED}kube-apiserver refuses this file{RED:#}\n\n"
        );
    }
    format!(
        "{BOLD}# encryption{BOLD:#} ({place})\n\n{}\n",
        encryption.chains.iter().map(chain).collect::<String>()
    )
}

fn chain(chain: &Chain) -> String {
    let rule = match &chain.rule {
        Some(rule) if *rule == chain.resource => String::new(),
        Some(rule) => format!("  {DIM}# by {}{DIM:#}", visible(rule)),
        None => format!("  {DIM}# no entry covers it{DIM:#}"),
    };
    let keys: Vec<String> = chain
        .providers
        .iter()
        .filter(|one| one.kind != "identity")
        .map(|one| visible(&one.to_string()).into_owned())
        .collect();
    let writes = keys
        .first()
        .filter(|_| !chain.writes_plain)
        .cloned()
        .unwrap_or_else(|| format!("{RED}plain text{RED:#}"));
    let reads = if keys.is_empty() { "no encrypted data".to_owned() } else { keys.join(", ") };
    let plain = if chain.reads_plain { "readable" } else { "not readable" };
    format!(
        "{BOLD}{}{BOLD:#}{rule}\n  writes      {writes}\n  reads       {reads}\n  plain data  {plain}\n",
        visible(&chain.resource)
    )
}
