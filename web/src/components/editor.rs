//! A CodeMirror editor with marks, completion and hover.

use std::cell::RefCell;
use std::rc::Rc;

use js_sys::Function;
use kubeargs_core::{Location, Options, Report, Snapshot, Suggestions};
use wasm_bindgen::prelude::{Closure, JsValue};
use web_sys::Element;
use yew::prelude::*;

use super::Dispatch;
use crate::language::Language;
use crate::protocol::{Task, to_json};
use crate::shared::Shared;
use crate::state::{Action, Typed};
use crate::workspace::File;
use crate::{engine, host};

/// More marks than this only slow the editor down.
const MAX_MARKS: usize = 1000;

#[derive(Clone, PartialEq, Properties)]
pub struct EditorProps {
    pub label: &'static str,
    pub placeholder: &'static str,
    /// The editor owns the text. It takes this one only for another file, or for a new `generation`.
    pub file: File,
    pub generation: u32,
    pub report: Option<Shared<Report>>,
    /// The releases to complete for.
    pub options: Options,
    /// See `State::focus`.
    pub focus: Option<Shared<Option<Location>>>,
    /// See `State::is_just_replaced`.
    pub undoes_step: bool,
    pub dispatch: Dispatch,
}

pub struct Editor {
    parent: NodeRef,
    editor: Option<host::Editor>,
    /// What the editor was last given. Its callbacks read this too.
    shown: Rc<RefCell<EditorProps>>,
}

impl Component for Editor {
    type Message = ();
    type Properties = EditorProps;

    fn create(context: &Context<Self>) -> Self {
        Self { parent: NodeRef::default(), editor: None, shown: Rc::new(context.props().clone().into()) }
    }

    fn view(&self, _: &Context<Self>) -> Html {
        html!(<div class="editor" ref={self.parent.clone()} />)
    }

    fn rendered(&mut self, context: &Context<Self>, is_first: bool) {
        let (Some(parent), new) = (self.parent.cast::<Element>(), context.props()) else { return };
        let editor = self.editor.get_or_insert_with(|| start(&parent, &self.shown));
        let (old, file) = (self.shown.replace(new.clone()), &new.file);

        let has_new_text = is_first || (old.file.id, old.generation) != (file.id, new.generation);
        if has_new_text {
            editor.show(file.id, &file.text);
        }
        if has_new_text || old.report != new.report {
            editor.set_language(Language::of(&file.name, new.report.as_deref()).name());
            let all = new.report.iter().flat_map(|report| &report.diagnostics);
            let marks = Vec::from_iter(all.take(if file.is_blank() { 0 } else { MAX_MARKS }));
            editor.set_diagnostics(&to_json(&marks), &file.name);
        }
        if let Some(location) = new.focus.as_ref().filter(|_| old.focus != new.focus) {
            editor.focus(&to_json(&**location));
        }
    }

    fn destroy(&mut self, _: &Context<Self>) {
        self.editor.iter().for_each(host::Editor::destroy);
    }
}

fn start(parent: &Element, shown: &Rc<RefCell<EditorProps>>) -> host::Editor {
    let EditorProps { label, placeholder, dispatch, .. } = shown.borrow().clone();
    let (edits, moves, latest, shown) = (dispatch.clone(), dispatch.clone(), shown.clone(), shown.clone());
    let on_edit =
        Closure::<dyn Fn(u32, String, bool, String)>::new(move |file_id, text, replaces_all, pasted| {
            edits.emit(Action::Edit(Typed { file_id, text, replaces_all, pasted }))
        });
    let on_cursor = Closure::<dyn Fn(usize)>::new(move |line| moves.emit(Action::MoveCursor(line)));
    let on_undo = Closure::<dyn Fn() -> bool>::new(move || {
        let undoes_step = latest.borrow().undoes_step;
        if undoes_step {
            dispatch.emit(Action::Undo);
        }
        undoes_step
    });
    let suggest = Closure::<dyn Fn(String, usize, usize, Function)>::new(move |text, line, column, reply| {
        let mut input = Snapshot::default();
        (input.name, input.text) = (shown.borrow().file.name.clone(), text);
        input.options = shown.borrow().options.clone();
        request_suggestions(input, line, column, reply);
    });
    host::Editor::new(
        parent,
        label,
        placeholder,
        on_edit.into_js_value(),
        on_cursor.into_js_value(),
        on_undo.into_js_value(),
        suggest.into_js_value(),
    )
}

fn request_suggestions(input: Snapshot, line: usize, column: usize, reply: Function) {
    engine::request_json(Task::Suggest(line, column), Shared::new(input), move |response| {
        // If the worker failed, there are just no suggestions.
        let json = response.unwrap_or_else(|_| to_json(&Suggestions::default()));
        let _ = reply.call1(&JsValue::NULL, &json.into());
    });
}
