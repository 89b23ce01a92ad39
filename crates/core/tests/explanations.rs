use kubeargs_core::{Code, Options, Report, Severity, Source, analyze};

fn report(text: &str) -> Report {
    analyze(&[Source::new("sample", text)], &Options::default())
}

#[test]
fn each_bad_sample_gets_its_code_and_each_good_one_is_clean() {
    for &code in Code::ALL {
        let explanation = code.explanation();
        let has_it = |report: &Report| report.diagnostics.iter().any(|one| one.code == code);
        let (bad, good) = (report(explanation.bad), report(explanation.good));
        assert!(!explanation.text.is_empty(), "{code} has no explanation");
        assert!(has_it(&bad), "{code}: {:#?}", bad.diagnostics);
        assert!(!has_it(&good) && good.count(Severity::Error) == 0, "{code}: {:#?}", good.diagnostics);
    }
}
