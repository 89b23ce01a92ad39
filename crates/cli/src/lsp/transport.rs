//! Reads messages. `lsp-server`'s own reader gives up at the first malformed one, and trusts any length.

use std::io::{self, BufRead, Read, Write};

use lsp_server::{ErrorCode, Message};
use serde_json::{Value, json};

/// Enough for the largest text that the core reads, with every character escaped.
const MAX_BYTES: u64 = 64 << 20;
const LENGTH: &str = "content-length:";

pub enum Incoming {
    Message(Message),
    /// With the reply that it gets.
    Malformed(Value),
}

/// `None` at the end of the input.
pub fn read(input: &mut impl BufRead) -> Option<Incoming> {
    let length = read_header(input)?;
    let mut body = Vec::new();
    input.take(length.min(MAX_BYTES)).read_to_end(&mut body).ok()?;
    io::copy(&mut input.take(length.saturating_sub(MAX_BYTES)), &mut io::sink()).ok()?;
    let fault = |id: &Value, code: ErrorCode, message: &str| {
        Incoming::Malformed(
            json!({ "jsonrpc": "2.0", "id": id, "error": { "code": code as i32, "message": message } }),
        )
    };
    let Ok(value) = serde_json::from_slice::<Value>(&body) else {
        return Some(fault(&Value::Null, ErrorCode::ParseError, "the message is not JSON, or is too large"));
    };
    let id = value["id"].clone();
    Some(match serde_json::from_value(value) {
        Ok(message) if id.is_null() || !matches!(message, Message::Notification(_)) => {
            Incoming::Message(message)
        }
        _ => fault(&id, ErrorCode::InvalidRequest, "the message is not a valid request"),
    })
}

/// Skips anything before a length, such as the rest of a message whose own length was too short.
fn read_header(input: &mut impl BufRead) -> Option<u64> {
    let mut length = None;
    loop {
        let mut line = Vec::new();
        input.take(MAX_BYTES).read_until(b'\n', &mut line).ok().filter(|read| *read > 0)?;
        let line = String::from_utf8_lossy(&line).to_ascii_lowercase();
        match line.rsplit_once(LENGTH) {
            Some((_, value)) => length = value.trim().parse().ok(),
            None if line.trim().is_empty() && length.is_some() => return length,
            None => {}
        }
    }
}

/// For a reply without a valid id, which `Message` can't hold.
pub fn write_value(output: &mut impl Write, value: &Value) -> io::Result<()> {
    let text = value.to_string();
    write!(output, "Content-Length: {}\r\n\r\n{text}", text.len())?;
    output.flush()
}
