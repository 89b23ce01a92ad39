//! Keeps the editor's state, and routes each message.

use std::collections::HashMap;

use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::protocol::{About, At, Changes, Client, Within, folders_in};
use super::text::Lines;
use super::workspace::{Document, Workspace};
use super::{actions, assist, diagnostics};

#[derive(Default)]
pub struct Server {
    pub outbox: Vec<Message>,
    phase: Phase,
    client: Client,
    workspace: Workspace,
    stale: Stale,
    /// By URI, the diagnostics that the editor has, and the document's count of edits then.
    published: HashMap<String, (Value, usize)>,
    /// The fault in a project file that the user was last told of.
    project_fault: Option<String>,
}

#[derive(Default, PartialEq)]
enum Phase {
    #[default]
    New,
    Running,
    ShutDown,
}

/// What has to be read again before the next answer.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Stale {
    #[default]
    Nothing,
    Documents,
    Files,
}

type Answer = Result<Value, (ErrorCode, &'static str)>;

impl Server {
    pub fn is_shut_down(&self) -> bool {
        self.phase == Phase::ShutDown
    }

    pub fn answer(&mut self, Request { id, method, params }: Request) {
        let answer = match (&self.phase, &*method) {
            (Phase::New, "initialize") => Ok(self.initialize(&params)),
            (Phase::New, _) => Err((ErrorCode::ServerNotInitialized, "`initialize` must come first")),
            (Phase::ShutDown, _) | (_, "initialize") => {
                Err((ErrorCode::InvalidRequest, "the request is out of order"))
            }
            (_, "shutdown") => {
                self.phase = Phase::ShutDown;
                Ok(Value::Null)
            }
            (_, "textDocument/completion") => self.about(params, |document, At { position }| {
                assist::completion(&self.workspace, document, position, self.client.takes_snippets)
            }),
            (_, "textDocument/hover") => self.about(params, |document, At { position }| {
                assist::hover(&self.workspace, document, position)
            }),
            (_, "textDocument/codeAction") => self.about(params, |document, Within { range }| {
                actions::quick_fixes(&self.workspace, document, range, self.client.creates_files)
            }),
            _ => Err((ErrorCode::MethodNotFound, "kubeargs does not have this method")),
        };
        self.outbox.push(Message::Response(match answer {
            Ok(result) => Response::new_ok(id, result),
            Err((code, message)) => Response::new_err(id, code as i32, message.to_owned()),
        }));
    }

    fn initialize(&mut self, params: &Value) -> Value {
        (self.phase, self.client) = (Phase::Running, Client::of(params));
        self.workspace.folders.clone_from(&self.client.folders);
        json!({
            "serverInfo": { "name": "kubeargs", "version": env!("CARGO_PKG_VERSION") },
            "capabilities": {
                "positionEncoding": "utf-16",
                "textDocumentSync": { "openClose": true, "change": 1, "save": true },
                "completionProvider": { "triggerCharacters": ["-", "=", ","] },
                "hoverProvider": true,
                "codeActionProvider": { "codeActionKinds": ["quickfix"] },
                "workspace": { "workspaceFolders": { "supported": true, "changeNotifications": true } },
            },
        })
    }

    /// A document that is not open has no answer.
    fn about<T: DeserializeOwned>(
        &self,
        params: Value,
        answer: impl FnOnce(&Document, T) -> Value,
    ) -> Answer {
        let About { text_document, own } = serde_json::from_value(params)
            .or(Err((ErrorCode::InvalidParams, "the parameters don't fit the method")))?;
        Ok(self
            .workspace
            .documents
            .get(&text_document.uri)
            .map_or(Value::Null, |document| answer(document, own)))
    }

    /// A notification can't be answered, so a malformed one is dropped.
    pub fn notice(&mut self, Notification { method, params }: Notification) {
        let stale = match &*method {
            _ if self.phase != Phase::Running => None,
            "initialized" => {
                self.watch_files();
                None
            }
            "textDocument/didSave" | "workspace/didChangeWatchedFiles" => Some(Stale::Files),
            "workspace/didChangeWorkspaceFolders" => {
                let removed = folders_in(&params["event"]["removed"]);
                self.workspace.folders.retain(|folder| !removed.contains(folder));
                self.workspace.folders.extend(folders_in(&params["event"]["added"]));
                Some(Stale::Files)
            }
            _ => serde_json::from_value(params).ok().and_then(|about| self.edit(&method, about)),
        };
        self.stale = self.stale.max(stale.unwrap_or_default());
    }

    fn watch_files(&mut self) {
        let watchers =
            json!([{ "globPattern": "**/*.{yaml,yml,json,tf,j2}" }, { "globPattern": "**/.kubeargs.yaml" }]);
        let registration = json!({ "id": "files", "method": "workspace/didChangeWatchedFiles", "registerOptions": { "watchers": watchers } });
        let request = Request::new(
            0.into(),
            "client/registerCapability".into(),
            json!({ "registrations": [registration] }),
        );
        self.outbox.extend(self.client.watches_files.then_some(request.into()));
    }

    fn edit(&mut self, method: &str, About { text_document: given, own }: About<Changes>) -> Option<Stale> {
        match method {
            "textDocument/didOpen" => {
                let document = Document::new(&given.uri, given.text?, given.version);
                self.workspace.forget(&document.path);
                self.published.remove(&given.uri);
                self.workspace.documents.insert(given.uri, document);
                Some(Stale::Files)
            }
            "textDocument/didChange" => {
                let document = self.workspace.documents.get_mut(&given.uri)?;
                for change in own.content_changes {
                    let (lines, end) = (Lines::of(&document.text), document.text.len());
                    let (start, end) = change
                        .range
                        .map_or((0, end), |range| (lines.offset(range.start), lines.offset(range.end)));
                    document.text.replace_range(start..end.max(start), &change.text);
                }
                (document.version, document.edits) = (given.version, document.edits + 1);
                Some(Stale::Documents)
            }
            "textDocument/didClose" => {
                self.workspace.documents.remove(&given.uri)?;
                self.published.remove(&given.uri);
                self.send("textDocument/publishDiagnostics", json!({ "uri": given.uri, "diagnostics": [] }));
                Some(Stale::Files)
            }
            _ => None,
        }
    }

    /// Sends the diagnostics of each open document that was edited, or whose neighbours changed its result.
    pub fn publish(&mut self) {
        match std::mem::take(&mut self.stale) {
            Stale::Nothing => return,
            Stale::Documents => self.workspace.scan(false),
            Stale::Files => {
                let fault = self.workspace.walk();
                self.report_project_fault(fault);
            }
        }
        let sets = self.workspace.sets();
        let check = |(uri, document): (&String, &Document)| {
            (uri.clone(), diagnostics::of(&self.workspace, document, &sets))
        };
        for (uri, found) in Vec::from_iter(self.workspace.documents.iter().map(check)) {
            let Some(document) = self.workspace.documents.get_mut(&uri) else { continue };
            document.was_related |= found.is_some();
            let (version, state) =
                (document.version, (Value::from(found.unwrap_or_default()), document.edits));
            if self.published.get(&uri) != Some(&state) {
                self.send(
                    "textDocument/publishDiagnostics",
                    json!({ "uri": uri, "version": version, "diagnostics": state.0 }),
                );
                self.published.insert(uri, state);
            }
        }
    }

    fn report_project_fault(&mut self, fault: Option<String>) {
        if let Some(fault) = fault.as_ref().filter(|_| fault != self.project_fault) {
            let message = format!("kubeargs runs without its project file: {fault}");
            self.send("window/showMessage", json!({ "type": 1, "message": message }));
        }
        self.project_fault = fault;
    }

    fn send(&mut self, method: &str, params: Value) {
        self.outbox.push(Notification::new(method.to_owned(), params).into());
    }
}
