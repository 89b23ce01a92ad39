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

/// To regenerate the page, run this test with `UPDATE_EXPECT=1`.
#[test]
fn the_diagnostics_page_is_current() {
    let mut page = "# Diagnostics\n\n\
        <!-- Generated from each rule's `EXPLANATION`. CONTRIBUTING.md says how to update it. -->\n\n\
        The web page and `kubeargs explain CODE` show the same text. Tests run every sample.\n"
        .to_owned();
    for &code in Code::ALL {
        let explanation = code.explanation();
        page += &format!("\n## {code}\n\n{}\n", explanation.text);
        for (heading, sample) in [("Bad", explanation.bad), ("Good", explanation.good)] {
            let language = if sample.starts_with("resource ") { "hcl" } else { "yaml" };
            page += &format!("\n{heading}:\n\n```{language}\n{sample}```\n");
        }
    }
    expect_test::expect_file!["../../../docs/diagnostics.md"].assert_eq(&page);
}
