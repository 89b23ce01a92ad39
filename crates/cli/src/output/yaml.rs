//! YAML with every string quoted. `serde_yaml` leaves `on` and `1_000` bare, which YAML 1.1 reads as other types.

use std::io;

use serde::Serialize;
use serde_yaml::Value;

pub fn yaml(value: &impl Serialize) -> io::Result<String> {
    Ok(block(&serde_yaml::to_value(value).map_err(io::Error::other)?, ""))
}

fn block(value: &Value, indent: &str) -> String {
    let inner = format!("{indent}  ");
    let entry = |(key, value): (&Value, &Value)| {
        let text = block(value, &inner);
        format!(
            "{indent}{}:{}{text}",
            key.as_str().unwrap_or_default(),
            if text.starts_with(' ') { "\n" } else { " " }
        )
    };
    match value {
        Value::Mapping(entries) if !entries.is_empty() => entries.iter().map(entry).collect(),
        Value::Sequence(items) if !items.is_empty() => {
            items.iter().map(|item| format!("{indent}- {}", block(item, &inner).trim_start())).collect()
        }
        scalar => format!("{}\n", super::escape_json(&serde_json::to_string(scalar).unwrap_or_default())),
    }
}
