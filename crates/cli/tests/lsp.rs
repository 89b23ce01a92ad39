mod support;

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout};

use serde_json::{Value, json};
use tempfile::TempDir;

const HEADER: &str =
    "apiVersion: kubeadm.k8s.io/v1beta4\nkind: ClusterConfiguration\nkubernetesVersion: v1.34.3\n";
const CLUSTER: &str = "apiVersion: cluster.x-k8s.io/v1beta1\nkind: Cluster\nmetadata: {name: orchard}\nspec:\n  topology: {class: standard, version: v1.33.4}\n";
const CLASS: &str = "\
apiVersion: cluster.x-k8s.io/v1beta1
kind: ClusterClass
metadata: {name: standard}
spec:
  infrastructure:
    ref: {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: DockerClusterTemplate, name: a}
  controlPlane:
    ref: {apiVersion: controlplane.cluster.x-k8s.io/v1beta1, kind: KubeadmControlPlaneTemplate, name: a}
---
apiVersion: controlplane.cluster.x-k8s.io/v1beta1
kind: KubeadmControlPlaneTemplate
metadata: {name: a}
spec: {template: {spec: {kubeadmConfigSpec: {clusterConfiguration: {apiServer: {extraArgs: {cloud-provider: external}}}}}}}
";

struct Editor {
    server: Child,
    replies: BufReader<ChildStdout>,
    folder: TempDir,
    notifications: Vec<Value>,
}

impl Editor {
    fn new(files: &[(&str, &str)]) -> Self {
        let mut server = support::command(&["lsp"]).spawn().unwrap();
        let replies = BufReader::new(server.stdout.take().unwrap());
        let mut editor = Self { server, replies, folder: TempDir::new().unwrap(), notifications: Vec::new() };
        files.iter().for_each(|(name, text)| editor.save(name, text));
        let capabilities = json!({ "workspace": { "workspaceEdit": { "resourceOperations": ["create"] } } });
        let result =
            editor.ask("initialize", json!({ "rootUri": editor.uri(""), "capabilities": capabilities }));
        assert_eq!(result["capabilities"]["positionEncoding"], "utf-16");
        editor.tell("initialized", json!({}));
        editor
    }

    fn uri(&self, name: &str) -> String {
        format!("file://{}/{}", self.folder.path().display(), name.replace(' ', "%20"))
    }

    fn save(&self, name: &str, text: &str) {
        let path = self.folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, text)).unwrap();
    }

    fn send_raw(&mut self, text: &str) {
        self.server.stdin.as_ref().unwrap().write_all(text.as_bytes()).unwrap();
    }

    fn send(&mut self, body: &str) {
        self.send_raw(&format!("Content-Length: {}\r\n\r\n{body}", body.len()));
    }

    fn tell(&mut self, method: &str, params: Value) {
        self.send(&json!({ "jsonrpc": "2.0", "method": method, "params": params }).to_string());
    }

    fn reply(&mut self) -> Value {
        loop {
            let mut header = String::new();
            (0..2).for_each(|_| _ = self.replies.read_line(&mut header).unwrap());
            let mut body = vec![0; header.trim().strip_prefix("Content-Length: ").unwrap().parse().unwrap()];
            self.replies.read_exact(&mut body).unwrap();
            let message: Value = serde_json::from_slice(&body).unwrap();
            if message["method"].is_null() {
                return message;
            }
            self.notifications.push(message);
        }
    }

    /// The result, or else the error.
    fn ask(&mut self, method: &str, params: Value) -> Value {
        self.send(&json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params }).to_string());
        let reply = self.reply();
        reply.get("result").unwrap_or(&reply["error"]).clone()
    }

    fn open(&mut self, name: &str, text: &str) {
        self.tell(
            "textDocument/didOpen",
            json!({ "textDocument": { "uri": self.uri(name), "version": 1, "text": text } }),
        );
    }

    fn change(&mut self, name: &str, change: Value) {
        let document = json!({ "uri": self.uri(name), "version": 2 });
        self.tell("textDocument/didChange", json!({ "textDocument": document, "contentChanges": [change] }));
    }

    fn at(&mut self, method: &str, name: &str, line: usize, character: usize) -> Value {
        let position = json!({ "line": line, "character": character });
        let range = json!({ "start": position, "end": position });
        let params =
            json!({ "textDocument": { "uri": self.uri(name) }, "position": position, "range": range });
        self.ask(&format!("textDocument/{method}"), params)
    }

    /// The latest that were published. A request makes sure that all earlier messages have been handled.
    fn diagnostics(&mut self, name: &str) -> Vec<Value> {
        self.ask("sync", Value::Null);
        let latest = self.notifications.iter().rfind(|one| one["params"]["uri"] == self.uri(name));
        latest.unwrap()["params"]["diagnostics"].as_array().unwrap().clone()
    }

    fn codes(&mut self, name: &str) -> Vec<String> {
        self.diagnostics(name).iter().map(|one| one["code"].as_str().unwrap().to_owned()).collect()
    }

    fn apply(&mut self, name: &str, edit: &Value) {
        self.change(name, json!({ "range": edit["range"], "text": edit["newText"] }));
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        drop(self.server.stdin.take());
        self.server.wait().unwrap();
    }
}

#[test]
fn a_file_is_opened_changed_fixed_and_completed() {
    for line_break in ["\n", "\r\n"] {
        let (mut editor, name) = (Editor::new(&[]), "my cluster.yaml");
        editor.open(name, &HEADER.replace('\n', line_break));
        assert!(editor.diagnostics(name).is_empty());

        let line = "apiServer: {certSANs: [], extraArgs: [{value: \"😀\", name: oidc-groups-clam}]}\n";
        editor.change(name, json!({ "text": format!("{HEADER}{line}").replace('\n', line_break) }));
        let found = editor.diagnostics(name);
        let start = line[..line.find("oidc").unwrap()].encode_utf16().count();
        assert_eq!((&found[0]["code"], &found[0]["severity"]), (&json!("unknown-flag"), &json!(1)));
        assert_eq!(found[0]["range"]["start"], json!({ "line": 3, "character": start }));

        let action = editor.at("codeAction", name, 3, start)[0].clone();
        assert_eq!(action["kind"], "quickfix");
        editor.apply(name, &action["edit"]["changes"][editor.uri(name)][0]);
        assert!(!editor.codes(name).contains(&"unknown-flag".to_owned()));

        editor.change(
            name,
            json!({ "text": format!("{HEADER}clusterName: 😀\nimageRepo\n").replace('\n', line_break) }),
        );
        let items = editor.at("completion", name, 4, 9);
        let item = items["items"]
            .as_array()
            .unwrap()
            .iter()
            .find(|item| item["label"] == "imageRepository")
            .unwrap();
        editor.apply(name, &item["textEdit"]);
        assert!(editor.diagnostics(name).is_empty(), "{item}");

        assert_eq!(editor.ask("shutdown", Value::Null), Value::Null);
        editor.tell("exit", Value::Null);
        assert!(editor.server.wait().unwrap().success());
    }
}

#[test]
fn hover_gives_the_effective_value_and_no_secret() {
    let mut editor = Editor::new(&[(".kubeargs.yaml", "variables: {LOGIN: 'root:pl4nted-s3cret'}\n")]);
    let flags = "  - {name: event-ttl, value: 2h}\n  - {name: event-ttl, value: 3h}\n  - {name: etcd-servers, value: 'https://${LOGIN}@10.0.0.1:2379'}\n";
    editor.open("a.yaml", &format!("{HEADER}apiServer:\n  extraArgs:\n{flags}"));
    let mut hover =
        |line| editor.at("hover", "a.yaml", line, 13)["contents"]["value"].as_str().unwrap().to_owned();
    let (repeated, secret) = (hover(5), hover(7));
    assert!(
        repeated.contains("Effective value: `3h`") && repeated.contains("[reference](https://"),
        "{repeated}"
    );
    assert!(secret.contains("`--etcd-servers=***`") && !secret.contains("pl4nted"), "{secret}");
}

#[test]
fn a_class_is_checked_for_the_clusters_of_the_workspace() {
    let mut editor = Editor::new(&[("classes/c.yaml", CLASS), ("clusters/a.yaml", CLUSTER)]);
    editor.open("classes/c.yaml", CLASS);
    let found = editor.diagnostics("classes/c.yaml");
    assert!(
        found[0]["severity"] == 1 && found[0]["message"].as_str().unwrap().contains("affects orchard"),
        "{found:?}"
    );

    editor.open("clusters/a.yaml", CLUSTER);
    editor.change("clusters/a.yaml", json!({ "text": CLUSTER.replace("1.33.4", "1.31.4") }));
    assert_eq!(editor.codes("classes/c.yaml"), ["deprecated-flag"]);
    assert!(editor.diagnostics("clusters/a.yaml").is_empty());

    editor.tell("textDocument/didClose", json!({ "textDocument": { "uri": editor.uri("clusters/a.yaml") } }));
    assert_eq!(editor.diagnostics("classes/c.yaml")[0]["severity"], 1);

    editor.change(
        "classes/c.yaml",
        json!({ "text": CLASS.replace("cloud-provider: external", "profilng: \"false\"") }),
    );
    let action = editor.at("codeAction", "classes/c.yaml", 12, 0)[0].clone();
    editor.apply("classes/c.yaml", &action["edit"]["changes"][editor.uri("classes/c.yaml")][0]);
    assert!(editor.diagnostics("classes/c.yaml").is_empty());
}

#[test]
fn the_project_file_applies_as_soon_as_it_is_saved() {
    let mut editor = Editor::new(&[]);
    editor.open("a.yaml", &format!("{HEADER}apiserver: {{}}\n"));
    for (settings, count) in
        [("", 1), ("ignore: [unknown-field]", 0), ("exclude: [a.*]", 0), ("ignor: []", 1)]
    {
        editor.save(".kubeargs.yaml", settings);
        editor.tell("workspace/didChangeWatchedFiles", json!({ "changes": [] }));
        assert_eq!(editor.diagnostics("a.yaml").len(), count, "{settings}");
    }
    assert_eq!(editor.notifications.iter().filter(|one| one["method"] == "window/showMessage").count(), 1);
    editor.open(".kubeargs.yaml", "\nignor: []");
    assert_eq!(editor.diagnostics(".kubeargs.yaml")[0]["range"]["start"]["line"], 1);
}

#[test]
fn each_file_has_the_settings_of_its_own_project() {
    let cluster = CLUSTER.replace("standard", "\"${CLASS}\"");
    let mut editor = Editor::new(&[
        (".kubeargs.yaml", "exclude: [b/]"),
        ("b/.kubeargs.yaml", "variables: {CLASS: standard}"),
        ("b/class.yaml", CLASS),
    ]);
    editor.open("b/cluster.yaml", &cluster);
    editor.open("a.yaml", HEADER);
    assert!(editor.diagnostics("b/cluster.yaml").is_empty());
}

#[test]
fn a_name_with_a_hyphen_is_completed_as_a_whole() {
    let mut editor = Editor::new(&[]);
    editor.open("a.yaml", &format!("{HEADER}apiServer:\n  extraArgs:\n  - name: audit-log-maxa\n"));
    let items = editor.at("completion", "a.yaml", 5, 24)["items"].clone();
    assert_eq!((&items[0]["label"], &items[1]), (&json!("audit-log-maxage"), &Value::Null));
}

#[test]
fn a_fix_creates_the_file_that_it_needs_and_replaces_none() {
    let flags = "  - {name: service-account-issuer, value: https://z.example.com}\n  - {name: service-account-issuer, value: https://a.example.com}\n";
    let mut editor = Editor::new(&[]);
    editor.open("a.yaml", &format!("{HEADER}apiServer:\n  extraArgs:\n{flags}"));
    let line = editor.diagnostics("a.yaml").iter().find(|one| one["code"] == "flag-reordered").unwrap()["range"]["start"]["line"].clone();
    let new_file = |editor: &mut Editor| {
        let actions = editor.at("codeAction", "a.yaml", line.as_u64().unwrap() as usize, 0);
        let uris = actions.as_array().unwrap().iter().map(|one| &one["edit"]["documentChanges"][0]["uri"]);
        uris.filter_map(Value::as_str).next().map(|uri| uri.rsplit('/').next().unwrap().replace("%2B", "+"))
    };
    let name = new_file(&mut editor).unwrap();
    editor.save(&name, "[]");
    assert_eq!(new_file(&mut editor), None);
}

#[test]
fn unrelated_yaml_gets_nothing() {
    let mut editor = Editor::new(&[]);
    for text in
        ["apiVersion: v1\nkind: Service\n", "a: [\nb: {\nc: 1\n", "apiServer:\n  extraArgs:\n    v: 3\n"]
    {
        editor.open("a.yaml", text);
        assert!(editor.diagnostics("a.yaml").is_empty());
        assert_eq!(editor.at("completion", "a.yaml", 1, 6), json!([]));
        assert_eq!(editor.at("hover", "a.yaml", 1, 6), Value::Null);
        assert_eq!(editor.at("codeAction", "a.yaml", 1, 6), json!([]));
    }
}

#[test]
fn malformed_messages_are_answered_and_stop_nothing() {
    let mut editor = Editor::new(&[]);
    editor.open("a.yaml", HEADER);
    for (body, code) in [
        ("{", -32700),
        ("[]", -32600),
        (r#"{"id": 7}"#, -32600),
        (r#"{"id": 1.5, "method": "shutdown"}"#, -32600),
    ] {
        editor.send(body);
        assert_eq!(editor.reply()["error"]["code"], code, "{body}");
    }
    editor.send_raw("no header\r\n\r\nContent-Length: 2\r\n\r\n{\"too\": \"long\"}");
    assert_eq!(editor.reply()["error"]["code"], -32700);
    assert_eq!(editor.ask("textDocument/hover", json!({ "position": "here" }))["code"], -32602);
    assert_eq!(editor.ask("textDocument/rename", json!({}))["code"], -32601);
    editor.tell("textDocument/didOpen", json!({ "textDocument": 3 }));
    for method in ["completion", "hover", "codeAction"] {
        for place in [99, usize::MAX] {
            assert!(editor.at(method, "a.yaml", place, place).get("code").is_none());
        }
        assert_eq!(editor.at(method, "closed.yaml", 0, 0), Value::Null);
    }
    let backwards = json!({ "start": { "line": 99, "character": 0 }, "end": { "line": 0, "character": 0 } });
    editor.change("a.yaml", json!({ "range": backwards, "text": "apiserver: {}\n" }));
    assert_eq!(editor.codes("a.yaml"), ["unknown-field"]);
}
