//! `kubeargs lsp`: a language server on standard input and output.

mod actions;
mod assist;
mod diagnostics;
mod protocol;
mod server;
mod text;
mod transport;
mod workspace;

use std::io;
use std::sync::mpsc;

use lsp_server::Message;

use crate::Status;
use crate::error::Result;
use server::Server;
use transport::Incoming;

pub fn run() -> Result<Status> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let mut input = io::stdin().lock();
        std::iter::from_fn(|| transport::read(&mut input)).try_for_each(|incoming| sender.send(incoming))
    });
    let (mut server, mut output) = (Server::default(), io::stdout().lock());
    let mut next = receiver.recv().ok();
    while let Some(incoming) = next {
        let opens = method_of(&incoming) == Some("textDocument/didOpen");
        match incoming {
            Incoming::Message(Message::Notification(notification)) if notification.method == "exit" => break,
            Incoming::Message(Message::Notification(notification)) => server.notice(notification),
            Incoming::Message(Message::Request(request)) => server.answer(request),
            Incoming::Message(Message::Response(_)) => {}
            Incoming::Malformed(reply) => transport::write_value(&mut output, &reply)?,
        }
        next = receiver.try_recv().ok();
        // While changes come faster than the checks run, only the latest state is checked.
        if opens || next.as_ref().and_then(method_of).is_none_or(|method| method == "exit") {
            server.publish();
        }
        server.outbox.drain(..).try_for_each(|message| message.write(&mut output))?;
        next = next.or_else(|| receiver.recv().ok());
    }
    // The protocol asks for the status 1 if the client leaves without a shutdown request.
    Ok(Status::of(!server.is_shut_down(), &[]))
}

/// `None` unless it is a notification.
fn method_of(incoming: &Incoming) -> Option<&str> {
    match incoming {
        Incoming::Message(Message::Notification(notification)) => Some(&notification.method),
        _ => None,
    }
}
