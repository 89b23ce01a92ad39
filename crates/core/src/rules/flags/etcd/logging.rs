//! Where etcd logs, and how much.

use std::collections::BTreeSet;

use serde_json::Value;

use super::list;
use crate::base::Gather;
use crate::rules::flags::context::RuleContext;

const LEVELS: [&str; 7] = ["debug", "info", "warn", "error", "dpanic", "panic", "fatal"];

pub fn check(context: &mut RuleContext, minor: u32) {
    let line = context.line;
    if let Some(logger) = line.last("logger").filter(|one| one.is_known && one.value != "zap") {
        context.reject(&[Some(logger)], "`--logger` takes only `zap`");
    }
    let is_level = |text: &str| {
        let level = text.to_lowercase();
        LEVELS.contains(&&*level) || minor >= 7 && level == "warning"
    };
    context.require("log-level", is_level, "takes `debug`, `info`, `warn`, `error`, `panic` or `fatal`");

    let written = line.last("log-outputs");
    let outputs: BTreeSet<&str> = match list(line, "log-outputs") {
        Some((_, items)) => items.into_iter().gather(),
        None if written.is_none() && line.is_whole => ["default"].into_iter().gather(),
        None => return,
    };
    if let Some(alone) =
        ["default", "systemd/journal"].iter().find(|name| outputs.len() > 1 && outputs.contains(*name))
    {
        context.reject(&[written], &format!("`{alone}` must be the only item of `--log-outputs`"));
    } else if line.boolean("enable-log-rotation") == Some(true) {
        let files =
            outputs.iter().filter(|output| !matches!(**output, "default" | "stderr" | "stdout")).count();
        if files > 1 || files == 0 && outputs.len() == 1 {
            let reason = "`--enable-log-rotation` needs exactly one file in `--log-outputs`";
            context.reject(&[line.last("enable-log-rotation"), written], reason);
        }
        context.require(
            "log-rotation-config-json",
            is_rotation_config,
            "must be JSON such as `{\"maxsize\": 100, \"compress\": true}`",
        );
    }
}

fn is_rotation_config(text: &str) -> bool {
    let fits = |(name, value): (&String, &Value)| match &*name.to_lowercase() {
        _ if value.is_null() => true,
        "maxsize" | "maxage" | "maxbackups" => value.is_i64(),
        "localtime" | "compress" => value.is_boolean(),
        _ => true,
    };
    match serde_json::from_str(text) {
        Ok(Value::Object(fields)) => fields.iter().all(fits),
        other => matches!(other, Ok(Value::Null)),
    }
}
