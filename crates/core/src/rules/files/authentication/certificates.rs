//! An issuer's `certificateAuthority`, which holds PEM text.

use crate::base::go::text::decode_base64;
use crate::diagnostic::UncheckedKind;
use crate::rules::files::{FileValidator, text_of};
use crate::syntax::Node;

const BEGIN: &str = "-----BEGIN CERTIFICATE-----";
const END: &str = "-----END CERTIFICATE-----";

pub fn validate(validator: &mut FileValidator, field: &Node) {
    let Some(text) = text_of(field) else { return };
    let bodies = bodies(text);
    // No certificate is this short, so the user has cut it out.
    let is_cut = |body: &String| body.len() < 200 || body.contains(['.', '…', '*']);
    if bodies.iter().any(is_cut) || bodies.is_empty() && (text.contains("...") || text.contains('…')) {
        validator.problems.not_checked(UncheckedKind::Value, field.key, "a certificate that was shortened");
        return;
    }
    // Go skips a block that is not base64, and fails on one that is not a certificate.
    let decoded: Vec<Vec<u8>> = bodies.iter().filter_map(|body| decode_base64(body)).collect();
    if !decoded.is_empty() && decoded.iter().all(|bytes| is_whole(bytes)) {
        return;
    }
    let is_encoded = decode_base64(text).is_some_and(|bytes| bytes.starts_with(BEGIN.as_bytes()));
    let (reason, help) = match () {
        () if !bodies.is_empty() => ("has a damaged certificate", "copy the whole certificate again"),
        () if is_encoded => ("is encoded in base64", "decode it, and put the PEM text here"),
        () if text.contains(BEGIN) => (
            "has lost the layout of PEM",
            "write `certificateAuthority: |`, and indent all its lines equally",
        ),
        () => ("contains no PEM certificate", "put the certificate's text here, not the name of its file"),
    };
    validator.reject(field, &format!("`certificateAuthority` {reason}")).help(help);
}

/// The text between each pair of markers. A marker must start its line.
fn bodies(text: &str) -> Vec<String> {
    let (mut bodies, mut open) = (Vec::new(), None);
    for line in text.lines().map(str::trim_end) {
        match line {
            BEGIN => open = Some(String::new()),
            END => bodies.extend(open.take()),
            _ => open.iter_mut().for_each(|body| body.extend(line.split_whitespace())),
        }
    }
    bodies
}

/// Whether the bytes are a DER sequence of the length that it declares.
fn is_whole(bytes: &[u8]) -> bool {
    match bytes {
        [0x30, 0x81, length, rest @ ..] => rest.len() == usize::from(*length),
        [0x30, 0x82, high, low, rest @ ..] => rest.len() == usize::from(u16::from_be_bytes([*high, *low])),
        _ => bytes.starts_with(&[0x30, 0x83]),
    }
}
