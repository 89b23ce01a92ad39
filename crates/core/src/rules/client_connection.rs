//! The settings of a component's client for the API server, whether flags or a configuration file set them.

const CONTENT_TYPES: [&str; 4] =
    ["application/json", "application/vnd.kubernetes.protobuf", "application/yaml", "application/cbor"];

/// Whether the client can be built. A rate of zero means the client's default, and a negative one means no limit.
pub fn is_usable_burst(qps: f64, burst: i128) -> bool {
    burst > 0 || qps <= 0.0
}

/// Whether the client can encode its requests in this content type. If it can't, it starts and every write fails.
pub fn can_encode(content_type: &str) -> bool {
    content_type.is_empty() || CONTENT_TYPES.contains(&content_type)
}
