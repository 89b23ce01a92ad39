//! An input in which nothing was checked.

use indoc::indoc;

use crate::base::{Component, Span};
use crate::diagnostic::{Code, Explanation, Problems, wording};
use crate::installers;

/// The first line of a log, and the component that wrote it, if that is known.
pub struct Log {
    pub span: Span,
    pub component: Option<Component>,
}

pub fn report_log(log: &Log, problems: &mut Problems) {
    let whose = log.component.map_or("a log".to_owned(), |component| format!("a log of {component}"));
    let config = match log.component {
        Some(Component::Kubelet) => {
            "/var/lib/kubelet/config.yaml and /var/lib/kubelet/kubeadm-flags.env".to_owned()
        }
        Some(Component::Proxy) => "the `kube-proxy` ConfigMap".to_owned(),
        Some(component) => {
            format!("its manifest, /etc/kubernetes/manifests/{component}.yaml, or its systemd unit")
        }
        None => "the component's manifest from /etc/kubernetes/manifests, or the installer's configuration"
            .to_owned(),
    };
    let problem = problems
        .add(
            Code::NothingRecognised,
            log.span,
            format!("nothing was checked: this is {whose}, not configuration"),
        )
        .help(format!("paste {config}, along with any file that the log complains about"));
    if log.component == Some(Component::Kubelet) {
        problem.note("if the kubelet only can't reach the API server, paste /etc/kubernetes/manifests/kube-apiserver.yaml");
    }
}

pub fn report(skipped: &[(String, Span)], problems: &mut Problems) {
    if problems.all.iter().any(|problem| problem.code == Code::NothingRecognised) {
        return;
    }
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
