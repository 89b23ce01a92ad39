//! The timings of a leader election, whether flags or a configuration file set them.

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Timing {
    LeaseDuration,
    RenewDeadline,
    RetryPeriod,
}

/// Why a component that elects a leader will not start.
pub struct TimingFault {
    /// The settings that could be changed to cure it, the likeliest first.
    pub culprits: Vec<Timing>,
    pub reason: String,
}

/// `value` gives a timing in nanoseconds, if it is known. `name` gives its flag or field, without backticks.
pub fn timing_faults(
    value: impl Fn(Timing) -> Option<i128>,
    name: impl Fn(Timing) -> String,
) -> Vec<TimingFault> {
    use Timing::{LeaseDuration, RenewDeadline, RetryPeriod};

    let mut faults = Vec::new();
    let mut add = |culprits: &[Timing], requirement: String| {
        let reason = format!("`{}` must be {requirement}", name(culprits[0]));
        faults.push(TimingFault { culprits: culprits.to_vec(), reason });
    };
    for timing in [LeaseDuration, RenewDeadline, RetryPeriod] {
        if value(timing).is_some_and(|time| time <= 0) {
            add(&[timing], "longer than zero".to_owned());
        }
    }
    let positive = |timing| value(timing).filter(|time| *time > 0);
    let describe = |timing, time: i128| format!("`{}`, which is {}s", name(timing), time as f64 / 1e9);
    if let (Some(lease), Some(renew)) = (positive(LeaseDuration), positive(RenewDeadline))
        && lease <= renew
    {
        add(&[LeaseDuration, RenewDeadline], format!("longer than {}", describe(RenewDeadline, renew)));
    }
    // Each retry is delayed by up to a fifth, at random.
    if let (Some(renew), Some(retry)) = (positive(RenewDeadline), positive(RetryPeriod))
        && renew * 5 <= retry * 6
    {
        add(&[RenewDeadline, RetryPeriod], format!("more than 1.2 times {}", describe(RetryPeriod, retry)));
    }
    faults
}
