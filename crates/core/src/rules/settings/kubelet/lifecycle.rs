//! How the node shuts down, and how containers restart.

use crate::base::go;
use crate::rules::settings::{Setting, Settings};

pub fn check(settings: &mut Settings) {
    check_shutdown(settings);
    let restart = settings.get("crashLoopBackOff.maxContainerRestartPeriod");
    if restart.is_present() && settings.needs_gate(&restart, "KubeletCrashLoopBackOffMax") {
        settings.duration_within(&restart, "1s", "300s");
    }
    let once = settings.get("runOnce");
    if settings.minor() >= 32 && once.boolean() == Some(true) {
        settings.reject_with(&[&once], &format!("{once} must be false from 1.32"), "remove it");
    }
}

fn check_shutdown(settings: &mut Settings) {
    let (total, critical) =
        (settings.get("shutdownGracePeriod"), settings.get("shutdownGracePeriodCriticalPods"));
    let in_use =
        [&total, &critical].into_iter().find(|period| period.duration().is_some_and(|time| time > 0));
    let is_checked = match in_use {
        Some(period) => settings.needs_gate(period, "GracefulNodeShutdown"),
        None => settings.gate("GracefulNodeShutdown") != Some(false),
    };
    if is_checked {
        for period in [&total, &critical] {
            settings.require(period, period.duration().map(is_period), "must be zero, or at least 1s");
        }
        let valid = |period: &Setting| period.duration().filter(|time| is_period(*time));
        settings.ordered([&critical, &total], valid, |part, whole| part <= whole, "no longer than");
    }
    let by_priority = settings.get("shutdownGracePeriodByPodPriority");
    if by_priority.is_set() == Some(true)
        && settings.needs_gate(&by_priority, "GracefulNodeShutdownBasedOnPodPriority")
        && let Some(period) = in_use
    {
        let reason = format!("{by_priority} and {period} are mutually exclusive");
        settings.reject_with(&[&by_priority, period], &reason, "keep only one way of setting the periods");
    }
}

fn is_period(time: i128) -> bool {
    time == 0 || Some(time) >= go::duration("1s")
}
