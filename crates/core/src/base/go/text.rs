//! Paths, encodings and other textual forms.

use std::io::Read;

use base64::Engine;
use base64::engine::{GeneralPurpose, GeneralPurposeConfig};
use flate2::Compression;
use flate2::bufread::{GzEncoder, MultiGzDecoder};

/// `path.Clean`.
pub fn clean_path(path: &str) -> String {
    let absolute = path.starts_with('/');
    if absolute
        && path.as_bytes()[1..].split(|byte| *byte == b'/').all(|part| !matches!(part, b"" | b"." | b".."))
    {
        return path.to_owned();
    }
    let mut parts: Vec<&str> = Vec::new();
    for part in path.split('/').filter(|part| !matches!(*part, "" | ".")) {
        if part != ".." || !absolute && parts.last().is_none_or(|last| *last == "..") {
            parts.push(part);
        } else {
            parts.pop();
        }
    }
    [if absolute { "/" } else { "" }, &parts.join("/")].concat()
}

/// The part of `path` below `folder`: empty, or starting with a slash. Both must be clean paths.
pub fn below<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    path.strip_prefix(folder.trim_end_matches('/')).filter(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// Standard base64 with padding. Go skips line breaks, and ignores extra bits in the last digit.
pub fn decode_base64(text: &str) -> Option<Vec<u8>> {
    const ENGINE: GeneralPurpose = GeneralPurpose::new(
        &base64::alphabet::STANDARD,
        GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true),
    );
    ENGINE.decode(text.replace(['\r', '\n'], "")).ok()
}

#[derive(Debug, PartialEq, Eq)]
pub enum InflateError {
    Damaged,
    /// Part of the content was decompressed before the error.
    Incomplete,
    TooLarge,
}

pub fn gunzip(bytes: &[u8], limit: usize) -> Result<Vec<u8>, InflateError> {
    let mut content = Vec::new();
    let outcome = MultiGzDecoder::new(bytes).take(limit as u64 + 1).read_to_end(&mut content);
    match outcome {
        _ if content.len() > limit => Err(InflateError::TooLarge),
        Ok(_) => Ok(content),
        Err(_) if content.is_empty() => Err(InflateError::Damaged),
        Err(_) => Err(InflateError::Incomplete),
    }
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packed = Vec::new();
    GzEncoder::new(bytes, Compression::default()).read_to_end(&mut packed).expect("memory can be read");
    packed
}

pub fn is_bootstrap_token(text: &str) -> bool {
    let fits = |(index, byte): (usize, u8)| {
        if index == 6 { byte == b'.' } else { matches!(byte, b'a'..=b'z' | b'0'..=b'9') }
    };
    text.len() == 23 && text.bytes().enumerate().all(fits)
}

/// Whether the text has the format of an RFC 3339 time. The date itself is not validated.
pub fn is_time(text: &str) -> bool {
    let outline = b"0000-00-00T00:00:00";
    let fits = |(byte, wanted): (u8, &u8)| {
        if *wanted == b'0' { byte.is_ascii_digit() } else { byte.eq_ignore_ascii_case(wanted) }
    };
    text.len() > outline.len() && text.bytes().zip(outline).all(fits)
}
