//! An input in which nothing was checked.

use crate::base::Span;
use crate::diagnostic::{Code, Problems};

pub fn report(skipped: &[(String, Span)], problems: &mut Problems) {
    let span = skipped.first().map_or(Span::NONE, |(_, span)| *span);
    let message = match skipped.len() {
        0 => "nothing was checked: this is no control-plane configuration that kubeargs knows".to_owned(),
        1 => "nothing was checked: the only document is of another kind".to_owned(),
        count => format!("nothing was checked: all {count} documents are of other kinds"),
    };
    problems
            .add(Code::NothingRecognised, span, message)
            .help("give it a kubeadm configuration, Cluster API objects, an RKE cluster, a static Pod or a file of the API server");
}
