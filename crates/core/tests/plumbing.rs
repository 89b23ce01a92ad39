//! Bytes in, and shell words out.

use std::process::Command;

use kubeargs_core::{Code, InstallerVersion, Options, ReadAs, Report, Source, analyze};

const CONFIG: &str = "kind: ClusterConfiguration\napiVersion: kubeadm.k8s.io/v1beta4\nclusterName: café\n";

fn report(bytes: &[u8]) -> Report {
    analyze(&[Source::from_bytes("config", bytes)], &Options::default())
}

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(unit).collect()
}

#[test]
fn a_byte_order_mark_decides_the_encoding() {
    let marked = format!("\u{feff}{CONFIG}");
    for bytes in
        [marked.clone().into_bytes(), utf16(&marked, u16::to_le_bytes), utf16(&marked, u16::to_be_bytes)]
    {
        assert_eq!(report(&bytes), report(CONFIG.as_bytes()));
    }
}

#[test]
fn utf16_without_a_mark_gets_an_error_that_names_the_cause() {
    for unit in [u16::to_le_bytes, u16::to_be_bytes] {
        let report = report(&utf16(CONFIG, unit));
        let [diagnostic] = &report.diagnostics[..] else { panic!("{:?}", report.diagnostics) };
        assert_eq!(diagnostic.code, Code::Syntax);
        assert!(diagnostic.notes.concat().contains("UTF-16"));
        assert!(report.unreadable && !report.is_unrelated);
    }
}

#[test]
fn a_byte_appended_to_utf16_gets_an_error_that_names_the_cause() {
    let bytes = [utf16(&format!("\u{feff}{CONFIG}"), u16::to_le_bytes), vec![b'\n']].concat();
    assert!(report(&bytes).diagnostics[0].message.contains("encoding"));
}

#[test]
fn unreadable_text_is_masked() {
    let source = Source::from_bytes("config", &utf16("password: hunter2\n", u16::to_le_bytes));
    assert!(!source.masked().text().replace('\0', "").contains("hunter2"));
}

#[cfg(unix)]
#[test]
fn a_shell_reads_a_command_back_unchanged() {
    let values = ["a,b=c", "it's", "$HOME `id` $(id)", "a b\n\"c\"", "*", "~", "=", "", "é;#\\!"];
    let items = values.map(|value| format!("--vmodule={value}"));
    let pod = serde_json::json!({"kind": "Pod", "spec": {"containers": [{"command": ["kube-scheduler"], "args": items}]}});
    let shell = report(pod.to_string().as_bytes()).commands[0].to_shell();
    let script = shell.replacen("kube-scheduler", r"printf '%s\0'", 1);
    let printed = Command::new("sh").args(["-c", &script]).output().unwrap().stdout;
    assert_eq!(String::from_utf8(printed).unwrap().split_terminator('\0').collect::<Vec<_>>(), items);
}

#[test]
fn installer_versions_parse_as_people_write_them() {
    for text in ["0.32", "v0.32.0", " 0.32.0-alpha+abc "] {
        assert_eq!(text.parse::<InstallerVersion>().unwrap().to_string(), "0.32.0");
    }
    for text in ["", "32", "latest", "0.32.0.1"] {
        assert!(text.parse::<InstallerVersion>().is_err(), "{text}");
    }
}

#[test]
fn bare_args_go_to_the_chosen_component() {
    let forms = [
        "extraArgs:\n  log-level: a\n",
        "extraArgs:\n- {name: log-level, value: a}\n",
        "- {name: log-level, value: a}\n",
    ];
    for choice in [
        ReadAs::ApiServer,
        ReadAs::ControllerManager,
        ReadAs::Scheduler,
        ReadAs::Etcd,
        ReadAs::Kubelet,
        ReadAs::Proxy,
    ] {
        let mut options = Options::default();
        options.read_as = Some(choice);
        for text in forms {
            let commands = analyze(&[Source::new("", text)], &options).commands;
            let with_flag = commands.iter().filter(|one| one.args.iter().any(|arg| arg == "--log-level=a"));
            assert_eq!(
                Vec::from_iter(with_flag.map(|one| one.component.as_str())),
                [choice.as_str()],
                "{text}"
            );
        }
    }
}

#[test]
fn a_sentence_in_a_yaml_file_is_a_syntax_error() {
    let fragment = "apiServer:\n  certSANs: [a]\n\nThis comment lost its mark\n".to_owned();
    for text in [format!("This comment lost its mark\n{CONFIG}"), format!("{CONFIG}```\n"), fragment] {
        let first_code = |name| analyze(&[Source::new(name, &text)], &Options::default()).diagnostics[0].code;
        assert_eq!(
            (first_code("kubeadm.yaml"), first_code("notes.txt")),
            (Code::Syntax, Code::Fragment),
            "{text}"
        );
    }
}

#[test]
fn a_kubelet_file_named_as_a_patch_or_drop_in_is_not_faulted_for_what_it_lacks() {
    let text =
        "apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\ncpuManagerPolicy: static\n";
    let codes = |name: &str| -> Vec<Code> {
        let report = analyze(&[Source::new(name, text)], &Options::default());
        report.diagnostics.iter().map(|diagnostic| diagnostic.code).collect()
    };
    assert_eq!(codes("kubeletconfiguration/config.yaml"), [Code::InvalidValue]);
    for name in ["patches/kubeletconfiguration0+strategic.yaml", "kubeletconfiguration.yaml", "10-cpu.conf"] {
        assert_eq!(codes(name), [], "{name}");
    }
}
