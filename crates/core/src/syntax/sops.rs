//! Documents that SOPS has encrypted. Their keys can be checked, and so can the values that are left readable.

use super::{Entry, Node};

/// The document as it is once decrypted, with a placeholder for each encrypted value. `None` if it is not encrypted.
pub fn decrypted(root: &Node) -> Option<Node> {
    let is_encrypted = root.at("sops.mac").text().is_some_and(is_ciphertext);
    let own = root.entries().iter().filter(|entry| &*entry.name != "sops");
    is_encrypted.then(|| Node { key: root.key, ..Node::of_entries(root.span, own.map(entry).collect()) })
}

pub fn is_ciphertext(text: &str) -> bool {
    text.starts_with("ENC[")
}

fn entry(entry: &Entry) -> Entry {
    Entry { node: with_placeholders(&entry.node), ..entry.clone() }
}

fn with_placeholders(node: &Node) -> Node {
    // SOPS turns a comment in a list into an item.
    let is_value = |item: &&Node| {
        !item.text().is_some_and(|text| is_ciphertext(text) && text.ends_with("type:comment]"))
    };
    let opened = match node.text() {
        Some(text) if is_ciphertext(text) => Node::string(node.span, "<encrypted>"),
        None if node.is_map() => Node::of_entries(node.span, node.entries().iter().map(entry).collect()),
        None if node.is_list() => {
            Node::list(node.span, node.items().iter().filter(is_value).map(with_placeholders).collect())
        }
        _ => node.clone(),
    };
    Node { key: node.key, ..opened }
}
