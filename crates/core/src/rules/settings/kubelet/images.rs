//! Pulling images, and collecting the unused ones.

use crate::rules::settings::{Setting, Settings};

const ALLOWLIST_POLICY: &str = "NeverVerifyAllowlistedImages";
const POLICIES: [&str; 5] =
    ["", "NeverVerify", "NeverVerifyPreloadedImages", ALLOWLIST_POLICY, "AlwaysVerify"];

pub fn check(settings: &mut Settings) {
    check_collection(settings);
    check_credentials(settings);
    let (parallel, serial) = (settings.get("maxParallelImagePulls"), settings.get("serializeImagePulls"));
    settings.at_least(&parallel, 1);
    // If `serializeImagePulls` is unset, it follows from the other field.
    if parallel.integer().is_some_and(|pulls| pulls > 1) && serial.boolean() == Some(true) {
        let reason = format!("{parallel} can't be above 1 while {serial} is true");
        settings.reject_with(&[&parallel, &serial], &reason, &format!("set {serial} to false"));
    }
}

fn check_collection(settings: &mut Settings) {
    let [low, high] = ["Low", "High"].map(|end| settings.get(&format!("imageGC{end}ThresholdPercent")));
    settings.within(&low, 0..=100);
    settings.within(&high, 0..=100);
    let percent = |setting: &Setting| setting.integer().filter(|percent| (0..=100).contains(percent));
    settings.ordered([&low, &high], percent, |low, high| low < high, "less than");

    let (least, most) = (settings.get("imageMinimumGCAge"), settings.get("imageMaximumGCAge"));
    if settings.minor() >= 36 {
        settings.no_negative_duration(&least);
    }
    settings.no_negative_duration(&most);
    if most.duration().is_some_and(|age| age > 0) && settings.needs_gate(&most, "ImageMaximumGCAge") {
        settings.ordered([&most, &least], Setting::duration, |most, least| most > least, "longer than");
    }
}

fn check_credentials(settings: &mut Settings) {
    const GATE: &str = "KubeletEnsureSecretPulledImages";
    let policy = settings.get("imagePullCredentialsVerificationPolicy");
    let allowlist = settings.get("preloadedImagesVerificationAllowlist");
    let first_set = [&policy, &allowlist].into_iter().find(|setting| setting.is_set() == Some(true));
    if first_set.is_none_or(|setting| !settings.needs_gate(setting, GATE)) {
        return;
    }
    if settings.one_of(&policy, &POLICIES) && !policy.is(ALLOWLIST_POLICY) && allowlist.is_set() == Some(true)
    {
        settings.reject(
            &[&allowlist, &policy],
            &format!("{allowlist} needs {policy} to be `{ALLOWLIST_POLICY}`"),
        );
    }
    for pattern in allowlist.items() {
        settings.require_text(
            &pattern,
            is_image_pattern,
            "must be an image without a tag or a digest, or a path that ends in `/*`",
        );
    }
}

fn is_image_pattern(text: &str) -> bool {
    let has_version = |image: &str| image.rsplit('/').next().is_some_and(|name| name.contains([':', '@']));
    let stem = text.strip_suffix("/*");
    let name = stem.unwrap_or(text);
    text == text.trim() && !name.is_empty() && !name.contains('*') && (stem.is_some() || !has_version(text))
}
