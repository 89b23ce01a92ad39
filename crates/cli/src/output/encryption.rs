//! Each resource's providers as text.

use kubeargs_core::{Chain, Encryption};

use super::{BOLD, DIM, RED, escape_controls};

pub fn render(encryption: &Encryption) -> String {
    let location = format!("{}:{}", escape_controls(&encryption.location.file), encryption.location.line);
    if !encryption.loads {
        return format!(
            "{BOLD}# encryption{BOLD:#} ({location}): {RED}kube-apiserver rejects this file{RED:#}\n\n"
        );
    }
    format!(
        "{BOLD}# encryption{BOLD:#} ({location})\n\n{}\n",
        encryption.chains.iter().map(chain).collect::<String>()
    )
}

fn chain(chain: &Chain) -> String {
    let rule = match &chain.rule {
        Some(rule) if *rule == chain.resource => String::new(),
        Some(rule) => format!("  {DIM}# matched by {}{DIM:#}", escape_controls(rule)),
        None => format!("  {DIM}# not matched by any entry{DIM:#}"),
    };
    let keys: Vec<String> = chain
        .providers
        .iter()
        .filter(|provider| provider.kind != "identity")
        .map(|provider| escape_controls(&provider.to_string()).into_owned())
        .collect();
    let writes = keys
        .first()
        .filter(|_| !chain.writes_plain)
        .cloned()
        .unwrap_or_else(|| format!("{RED}plain text{RED:#}"));
    let reads = if keys.is_empty() { "no encrypted data".to_owned() } else { keys.join(", ") };
    let plain = if chain.reads_plain { "readable" } else { "not readable" };
    format!(
        "{BOLD}{}{BOLD:#}{rule}\n  writes      {writes}\n  reads       {reads}\n  plain text  {plain}\n",
        escape_controls(&chain.resource)
    )
}
