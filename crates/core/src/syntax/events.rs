//! A safe wrapper around libyaml's parser. All of the product's `unsafe` code is in this file.
//!
//! Kubernetes reads YAML with a port of libyaml, so this parser accepts what the cluster accepts.

#![allow(unsafe_code)]

use std::ffi::CStr;
use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::rc::Rc;

#[allow(clippy::unsafe_removed_from_name, reason = "each call is in an `unsafe` block")]
use unsafe_libyaml as sys;

pub struct Parser<'a> {
    /// libyaml keeps a pointer to its own state, so that must never move or be borrowed uniquely.
    state: *mut sys::yaml_parser_t,
    input: PhantomData<&'a str>,
}

/// `start` and `end` are byte offsets.
pub struct Event {
    pub kind: EventKind,
    pub anchor: Option<String>,
    pub start: usize,
    pub end: usize,
}

pub enum EventKind {
    Scalar {
        text: Rc<str>,
        plain: bool,
        tag: Option<String>,
    },
    /// The event's anchor is the one that it refers to.
    Alias,
    ListStart,
    MapStart,
    CollectionEnd,
    DocumentEnd,
    StreamEnd,
    Other,
}

pub struct SyntaxError {
    pub problem: String,
    pub offset: usize,
    /// Where the unfinished construct began.
    pub opened_at: Option<usize>,
}

impl<'a> Parser<'a> {
    pub fn new(input: &'a str) -> Self {
        let state: *mut sys::yaml_parser_t = Box::into_raw(Box::<sys::yaml_parser_t>::new_uninit()).cast();
        // SAFETY: `state` is a fresh allocation of the right type, and `input` outlives the parser.
        // Initialising can't fail, as this libyaml aborts when memory runs out.
        unsafe {
            let _ = sys::yaml_parser_initialize(state);
            sys::yaml_parser_set_encoding(state, sys::YAML_UTF8_ENCODING);
            sys::yaml_parser_set_input_string(state, input.as_ptr(), input.len() as u64);
        }
        Self { state, input: PhantomData }
    }

    /// After an error, every further call returns `EventKind::StreamEnd`.
    pub fn next_event(&mut self) -> Result<Event, SyntaxError> {
        let mut raw = MaybeUninit::<sys::yaml_event_t>::uninit();
        // SAFETY: the parser is initialised. On success libyaml has filled in the event, which is
        // copied out and then freed once.
        unsafe {
            if sys::yaml_parser_parse(self.state, raw.as_mut_ptr()).fail {
                return Err(self.error());
            }
            let event = copy_event(raw.assume_init_ref());
            sys::yaml_event_delete(raw.as_mut_ptr());
            Ok(event)
        }
    }

    fn error(&self) -> SyntaxError {
        // SAFETY: the parser is initialised and not running, and its messages are static C strings.
        let (state, problem) = unsafe { (&*self.state, c_text((&*self.state).problem.cast())) };
        let offset = if state.error == sys::YAML_READER_ERROR {
            state.problem_offset
        } else {
            state.problem_mark.index
        };
        SyntaxError {
            problem: problem.unwrap_or_default(),
            offset: offset as usize,
            opened_at: (!state.context.is_null()).then_some(state.context_mark.index as usize),
        }
    }
}

impl Drop for Parser<'_> {
    fn drop(&mut self) {
        // SAFETY: `state` came from `Box::into_raw` in `new`, and is not used again.
        unsafe {
            sys::yaml_parser_delete(self.state);
            drop(Box::from_raw(self.state.cast::<MaybeUninit<sys::yaml_parser_t>>()));
        }
    }
}

/// # Safety
/// `raw` must be an event that libyaml produced and has not freed.
unsafe fn copy_event(raw: &sys::yaml_event_t) -> Event {
    // SAFETY: the event's type says which member of the union is set, and its pointers are live.
    let (kind, anchor) = unsafe {
        match raw.type_ {
            sys::YAML_SCALAR_EVENT => {
                let scalar = raw.data.scalar;
                let bytes = std::slice::from_raw_parts(scalar.value, scalar.length as usize);
                let text = std::str::from_utf8(bytes).unwrap_or("\u{fffd}").into();
                let plain = scalar.style == sys::YAML_PLAIN_SCALAR_STYLE;
                (EventKind::Scalar { text, plain, tag: c_text(scalar.tag) }, c_text(scalar.anchor))
            }
            sys::YAML_ALIAS_EVENT => (EventKind::Alias, c_text(raw.data.alias.anchor)),
            sys::YAML_SEQUENCE_START_EVENT => (EventKind::ListStart, c_text(raw.data.sequence_start.anchor)),
            sys::YAML_MAPPING_START_EVENT => (EventKind::MapStart, c_text(raw.data.mapping_start.anchor)),
            sys::YAML_SEQUENCE_END_EVENT | sys::YAML_MAPPING_END_EVENT => (EventKind::CollectionEnd, None),
            sys::YAML_DOCUMENT_END_EVENT => (EventKind::DocumentEnd, None),
            sys::YAML_STREAM_END_EVENT | sys::YAML_NO_EVENT => (EventKind::StreamEnd, None),
            _ => (EventKind::Other, None),
        }
    };
    Event { kind, anchor, start: raw.start_mark.index as usize, end: raw.end_mark.index as usize }
}

/// # Safety
/// `pointer` must be null, or point at a live C string.
unsafe fn c_text(pointer: *const u8) -> Option<String> {
    // SAFETY: guaranteed by the caller.
    (!pointer.is_null()).then(|| unsafe { CStr::from_ptr(pointer.cast()) }.to_string_lossy().into_owned())
}
