//! The logging and metrics settings that the kubelet and kube-proxy share.

use super::Settings;
use super::field::Field;

pub const FIELDS: &[Field] = &[
    Field::new("logging.format", "logging-format").if_zero("text"),
    Field::new("logging.flushFrequency", "log-flush-frequency").if_zero("5s"),
    Field::new("logging.vmodule", "vmodule"),
    Field::new("logging.options.json.splitStream", "log-json-split-stream"),
    Field::new("logging.options.json.infoBufferSize", "log-json-info-buffer-size"),
    Field::new("logging.options.text.splitStream", "log-text-split-stream"),
    Field::new("logging.options.text.infoBufferSize", "log-text-info-buffer-size"),
];
const HIGHEST_VERBOSITY: i128 = i32::MAX as i128;

pub fn check(settings: &mut Settings) {
    let (format, modules) = (settings.get("logging.format"), settings.get("logging.vmodule"));
    if format.is("json") {
        settings.needs_gate(&format, "LoggingBetaOptions");
        if modules.is_set() == Some(true) {
            settings
                .reject(&[&modules, &format], &format!("{modules} works only with the text logging format"));
        }
    }
    if settings.minor() >= 35 {
        settings.positive_duration(&settings.get("logging.flushFrequency"));
    }
    settings.within(&settings.get("logging.verbosity"), 0..=HIGHEST_VERBOSITY);
    for module in modules.items().iter().filter(|module| !module.is_flag) {
        let pattern = settings.required(module, "filePattern");
        settings.require_text(&pattern, |text| !text.contains(['=', ',']), "must not contain `=` or `,`");
        settings.within(&module.get("verbosity"), 0..=HIGHEST_VERBOSITY);
    }
    for format in ["json", "text"] {
        let [split, buffer] = ["splitStream", "infoBufferSize"]
            .map(|name| settings.get(&format!("logging.options.{format}.{name}")));
        if split.boolean() == Some(true) {
            settings.needs_gate(&split, "LoggingAlphaOptions");
        }
        if buffer.quantity().is_some_and(|size| size != 0.0) {
            settings.needs_gate(&buffer, "LoggingAlphaOptions");
        }
    }
}

pub fn check_hidden_metrics(settings: &mut Settings) {
    let previous = format!("1.{}", settings.minor().saturating_sub(1));
    settings.require_text(
        &settings.get("showHiddenMetricsForVersion"),
        |text| text.is_empty() || text == previous,
        &format!("must be the previous minor version, `{previous}`"),
    );
}
