//! Shows all that a link contains, with a mark on each item that is left out or put back.

use kubeargs_core::{Replaced, Source};
use yew::prelude::*;

use crate::protocol::SharedLink;

/// More would make the dialog slow. Later stand-ins are shown without a mark.
const MAX_MARKS: usize = 2000;

struct Preview<'a> {
    shared: &'a SharedLink,
    toggle: &'a Callback<Vec<usize>>,
}

pub fn preview(shared: &SharedLink, toggle: &Callback<Vec<usize>>) -> Html {
    let (preview, snapshot) = (Preview { shared, toggle }, &shared.snapshot);
    let second = snapshot.comparison.as_ref().map(|side| &side.text).filter(|text| !text.trim().is_empty());
    let settings = preview.settings();
    let file = |(position, source): (usize, &Source)| {
        html! {
            <>
                if !source.name().is_empty() { <h3>{preview.name(source.name(), position)}</h3> }
                <pre>{for preview.text(source.text(), Some(position))}</pre>
            </>
        }
    };
    html! {
        <div class="preview" role="group" aria-label="Text in the link" tabindex="0">
            {for snapshot.sources().iter().enumerate().map(file)}
            if let Some(text) = second { <h3>{"New config"}</h3><pre>{for preview.text(text, None)}</pre> }
            if !settings.is_empty() { <h3>{"Options"}</h3><pre>{for settings}</pre> }
        </div>
    }
}

impl Preview<'_> {
    fn items(&self) -> impl Iterator<Item = (usize, &Replaced)> {
        self.shared.replaced.iter().enumerate()
    }

    fn name(&self, name: &str, file: usize) -> Html {
        let is_name =
            |item: &Replaced| item.file == file && item.ranges.is_empty() && item.variable.is_none();
        let item = self.items().find(|(_, item)| is_name(item));
        item.map_or_else(|| Html::from(name), |(index, _)| self.mark(index, name, true))
    }

    /// `file` is the position of a file, or `None` for the comparison's second text.
    fn text(&self, text: &str, file: Option<usize>) -> Vec<Html> {
        let items = self.items().filter(|(_, item)| (!item.is_in_comparison).then_some(item.file) == file);
        let pieces = items.flat_map(|(index, item)| {
            item.ranges.iter().enumerate().map(move |(nth, range)| (index, nth == 0, range))
        });
        let (mut parts, mut done) = (Vec::new(), 0);
        for (index, is_first, range) in pieces.take(MAX_MARKS) {
            parts.extend([
                Html::from(&text[done..range.start]),
                self.mark(index, &text[range.clone()], is_first),
            ]);
            done = range.end;
        }
        parts.push(Html::from(&text[done..]));
        parts
    }

    fn settings(&self) -> Vec<Html> {
        let options = &self.shared.snapshot.options;
        let node = [("Node IP", &options.node_ip), ("Hostname", &options.node_name)];
        let node =
            node.into_iter().filter_map(|(name, value)| Some(format!("{name}: {}\n", value.as_ref()?)));
        let mut parts: Vec<Html> = node.map(Html::from).collect();
        for (name, value) in &options.variables {
            let item = self.items().find(|(_, item)| item.variable.as_ref() == Some(name));
            let value = item.map_or_else(|| Html::from(value), |(index, _)| self.mark(index, value, true));
            parts.extend([Html::from(format!("{name}=")), value, Html::from("\n")]);
        }
        parts
    }

    /// An item can have several marks, such as one on each line of a script. Only the first is a tab stop.
    fn mark(&self, index: usize, text: &str, is_first: bool) -> Html {
        let (item, is_put_back) = (&self.shared.replaced[index], self.shared.included.has_all(&[index]));
        let action = if is_put_back { "Leave out" } else { "Put back" };
        let title = format!("{action} {}: {}", item.place.replace('`', ""), item.what);
        html! {
            <button
                class={if is_put_back { "mark error" } else { "mark note" }}
                aria-label={title.clone()}
                {title}
                tabindex={if is_first { "0" } else { "-1" }}
                onclick={self.toggle.reform(move |_| vec![index])}
            >{text}</button>
        }
    }
}
