//! The configurations of the Examples menu. Each shows one real mistake.

pub struct Example {
    pub title: &'static str,
    pub lesson: &'static str,
    pub text: &'static str,
}

macro_rules! example {
    ($file:literal, $title:literal, $lesson:literal) => {
        Example { title: $title, lesson: $lesson, text: include_str!(concat!("../examples/", $file)) }
    };
}

/// The first one greets a new visitor.
pub const EXAMPLES: &[Example] = &[
    example!(
        "duplicate-issuer.yaml",
        "Cluster API: an issuer twice",
        "A map holds each name once, and kubectl keeps the last without a word."
    ),
    example!(
        "issuer-by-patch.yaml",
        "Cluster API: a patch only on the first node",
        "Init and join inherit nothing from each other, so later nodes lack the second issuer."
    ),
    example!(
        "misplaced-args.yaml",
        "kubeadm: a wrong indent",
        "kubeadm warns, drops the field, and builds the cluster without your flags."
    ),
];
