//! An input in which nothing was checked.

use indoc::indoc;

use crate::base::Span;
use crate::diagnostic::{Code, Explanation, Problems, wording};
use crate::installers;

pub fn report(skipped: &[(String, Span)], problems: &mut Problems) {
    let span = skipped.first().map_or(Span::NONE, |(_, span)| *span);
    let message = match skipped.len() {
        0 => {
            "nothing was checked: kubeargs does not recognise this as control-plane configuration".to_owned()
        }
        1 => "nothing was checked: the only document is of a kind that kubeargs does not check".to_owned(),
        count => {
            format!("nothing was checked: all {count} documents are of kinds that kubeargs does not check")
        }
    };
    let inputs = installers::ALL
        .iter()
        .map(|installer| installer.about().input)
        .chain(["a component's configuration file"]);
    problems
        .add(Code::NothingRecognised, span, message)
        .help(format!("kubeargs reads {}", wording::list(inputs, "or")));
}

pub const EXPLANATION: Explanation = Explanation {
    text: "The input contains nothing that kubeargs checks. This is an error so that an unchecked file \
        never looks like a good one.",
    bad: indoc! {"
        apiVersion: v1
        kind: Service
    "},
    good: indoc! {"
        apiVersion: kubeadm.k8s.io/v1beta4
        kind: ClusterConfiguration
    "},
};
