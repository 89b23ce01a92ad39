use serde::Deserialize;

use super::{Budget, Failure, check, render};
use crate::base::limits;
use crate::diagnostic::Problems;
use crate::syntax::{Excerpt, Node, yaml};

const VARIABLES: &str = include_str!("testdata/variables.json");

/// What Go's `text/template` and sprig did with a template. `testdata/record.go` records these.
#[derive(Deserialize)]
struct Case {
    template: String,
    output: Option<String>,
    fails: Option<Stage>,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Stage {
    Parse,
    Execute,
}

fn cases() -> impl Iterator<Item = Case> {
    include_str!("testdata/cases.jsonl").lines().map(|line| serde_json::from_str(line).unwrap())
}

fn variables(text: &str) -> Node {
    let excerpt = Excerpt::standing_for(text.to_owned(), Node::MISSING.key);
    yaml::parse(&excerpt, &mut Problems::default()).documents.remove(0)
}

fn run(template: &str, data: &str) -> Result<String, Failure> {
    render(template, &super::Data::new(variables(data)), &Budget::default())
}

#[test]
fn agrees_with_go() {
    let mut differences = Vec::new();
    for Case { template, output, fails } in cases() {
        let result = run(&template, VARIABLES);
        let agrees = match &result {
            Ok(text) => output.as_ref() == Some(text),
            Err(Failure::Broken(_)) => fails.is_some(),
            Err(_) => false,
        };
        if !agrees || check(&template).is_err() != (fails == Some(Stage::Parse)) {
            differences.push(format!("{template:?} gives {result:?}, but Go gives {output:?}"));
        }
    }
    assert!(differences.is_empty(), "\n{}", differences.join("\n"));
}

#[test]
fn a_truncated_template_does_not_panic() {
    let data = variables(VARIABLES);
    for Case { template, .. } in cases() {
        for (index, _) in template.char_indices() {
            for part in [&template[..index], &template[index..], &format!("{}}}}}", &template[..index])] {
                _ = render(part, &super::Data::new(data.clone()), &Budget::default());
            }
        }
    }
}

#[test]
fn only_real_references_make_the_result_unknown() {
    let data = "{region: '${REGION}', name: prod}";
    for template in [
        "{{ upper .region }}",
        r#"{{ print "}}" .region }}"#,
        r#"{{ index . "region" }}"#,
        "{{ index $ `region` }}",
        "{{ $root := . }}{{ len $root.region }}",
        r#"{{ define "a" }}{{ len .region }}{{ end }}{{ template "a" . }}"#,
    ] {
        assert!(matches!(run(template, data), Err(Failure::Unknown(_))), "{template}");
    }
    for (template, output) in [
        (r#"{{ "{{ .region }}" }}"#, "{{ .region }}"),
        ("{{/* .region */}}{{ upper .name }}", "PROD"),
        (r#"{{ upper "region" }}"#, "REGION"),
        ("a: {{- .region | quote }}", r#"a:"${REGION}""#),
    ] {
        assert_eq!(run(template, data), Ok(output.into()), "{template}");
    }
}

#[test]
fn missing_functions_are_errors_and_unsupported_ones_are_not() {
    assert!(matches!(check("{{ if false }}{{ toYaml . }}{{ end }}"), Err(Failure::Broken(_))));
    assert_eq!(check(r#"{{ sha256sum "a" }}"#), Ok(()));
    assert!(matches!(run(r#"{{ sha256sum "a" }}"#, "{}"), Err(Failure::Unsupported(_))));
    assert!(matches!(run(r#"{{ regexMatch `\pL` "a" }}"#, "{}"), Err(Failure::Unsupported(_))));
    assert!(matches!(run(r#"{{ len 1 "function \"a\" not defined" }}"#, "{}"), Err(Failure::Broken(_))));
}

#[test]
fn plain_text_does_not_count_as_actions() {
    let text = "if a; then b; else c; fi\n".repeat(40_000);
    assert_eq!(run(&format!("{text}{{{{ 1 }}}}"), "{}"), Ok(text + "1"));
}

#[test]
fn indents_by_any_width() {
    assert_eq!(run(r#"{{ indent 2 "a\nb" }}{{ nindent 1 "c" }}"#, "{}"), Ok("  a\n  b\n c".into()));
    assert_eq!(run(r#"{{ indent 300 "" | len }}"#, "{}"), Ok("300".into()));
}

#[test]
fn costly_templates_stop_within_a_small_stack() {
    let with_long_strings = |action: &str| {
        let set_up = r#"{{ $a := "x\n" }}{{ range 19 }}{{ $a = print $a $a }}{{ end }}{{ $b := print $a }}"#;
        [set_up, "{{ range 50000 }}", action, "{{ end }}"].concat()
    };
    let templates = [
        r#"{{ range 100000 }}{{ $a := "}}" }}{{ range 100000 }}{{ end }}{{ end }}"#.to_owned(),
        r#"{{ range (len "}}" | add 9999999) }}{{ end }}"#.to_owned(),
        r#"{{ define "}}" }}{{ template "}}" }}{{ end }}{{ template "}}" }}"#.to_owned(),
        r#"{{ block "{{" 40 }}{{ if . }}{{ range $_ := list . . }}{{ template "{{" sub . 1 }}{{ end }}{{ end }}{{ end }}"#
            .to_owned(),
        ["{{ range 50000 }}", &"{{ if 0 }}{{ end }}".repeat(1000), "{{ end }}"].concat(),
        ["{{ range 50000 }}{{ if $", &".a".repeat(1000), " }}{{ end }}{{ end }}"].concat(),
        ["{{ if 0 }}", &"{{ else if 0 }}".repeat(5000), "{{ end }}"].concat(),
        ["{{ if 1 }}".repeat(150), "{{ end }}".repeat(150)].concat(),
        ["{{ printf `", &"%65000[1]d%[1]65000d".repeat(5000), "` 1 }}"].concat(),
        ["{{ list", &" 1".repeat(limits::TEMPLATE_ACTION_BYTES), " }}"].concat(),
        r#"{{ indent 1000000000 "a" }}"#.to_owned(),
        with_long_strings("{{ if eq $a $b }}{{ end }}"),
        with_long_strings("{{ if substr 1 -1 $a }}{{ end }}"),
        r#"{{ repeat 1000000000000 "a" }}"#.to_owned(),
        "{{ until -1000000000000 }}".to_owned(),
        with_long_strings("{{ indent 200 $a }}"),
    ];
    let test = move || {
        for (index, template) in templates.iter().enumerate() {
            assert_eq!(run(template, "{}").err(), Some(Failure::TooMuchWork), "template {index}");
        }
        let branches = "{{ else if 0 }}".repeat(limits::TEMPLATE_NESTING - 1);
        let operand = ["(eq true ".repeat(90), "true".into(), ")".repeat(90)].concat();
        let deepest = ["{{ if 0 }}", &branches, "{{ else }}{{ ", &operand, " }}{{ end }}"].concat();
        assert_eq!(run(&deepest, "{}"), Ok("true".into()));
    };
    // 1 MiB is the stack of wasm.
    std::thread::Builder::new().stack_size(1 << 20).spawn(test).unwrap().join().unwrap();
}
