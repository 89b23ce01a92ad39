//! Sorts the input's files and commands into machines, and decides which program and role each has.

use super::kinds::{self, COMMAND};
use super::options;
use super::release::{Distribution, Role};
use super::settings::{self, Setting};
use crate::base::{Order, Sources};
use crate::model::{Document, Options, ReadAs};
use crate::syntax::Node;

/// How many machines back a file looks for the others of its folder.
const NEARBY: usize = 50;

/// What the input has of one machine.
#[derive(Default)]
pub struct Host<'a> {
    /// In the order in which the program reads them.
    pub files: Vec<File<'a>>,
    /// RKE2's install script, its binary and its unit each tell a part.
    pub commands: Vec<&'a Document>,
    /// The folder that has its `config.yaml`, if the input names it.
    folder: Option<String>,
}

pub struct File<'a> {
    pub document: &'a Document,
    /// Its name in `config.yaml.d`. Empty for `config.yaml` itself.
    pub drop_in: String,
    /// It follows another document in the same file.
    pub is_unread: bool,
}

pub fn all<'a>(documents: &[&'a Document], sources: &Sources) -> Vec<Host<'a>> {
    let mut documents = documents.to_vec();
    documents.order_by_key(|document| document.root.span.start);
    let mut hosts: Vec<Host> = Vec::new();
    for document in documents {
        let label = (!document.is(&COMMAND)).then(|| label_above(document, sources)).flatten();
        let path = label.or(document.path.as_deref()).and_then(kinds::split_path);
        let (folder, drop_in) = (path.as_ref().map(|path| &path.0), path.as_ref().map_or("", |path| &path.1));
        let previous = hosts.last().and_then(|host| host.files.last()).map(|file| file.document);
        let is_unread = label.is_none() && previous.is_some_and(|previous| shares_file(previous, document));
        let mut nearby = hosts.iter().enumerate().rev().take(NEARBY);
        let candidate = nearby
            .find(|(_, host)| folder.is_none() || host.folder.is_none() || host.folder.as_ref() == folder);
        let index = match candidate {
            Some((index, host)) if is_unread || host.has_room_for(document, drop_in) => index,
            _ => hosts.len(),
        };
        hosts.resize_with(hosts.len().max(index + 1), Host::default);
        let host = &mut hosts[index];
        host.folder = host.folder.take().or(folder.cloned());
        match document.is(&COMMAND) {
            true => host.commands.push(document),
            false => host.files.push(File { document, drop_in: drop_in.to_owned(), is_unread }),
        }
    }
    hosts.retain(|host| {
        !host.files.is_empty() || host.commands.iter().any(|one| one.root.get("hint").is_null())
    });
    hosts.iter_mut().for_each(|host| host.files.order_by(|a, b| a.drop_in.cmp(&b.drop_in)));
    hosts
}

fn shares_file(one: &Document, other: &Document) -> bool {
    let stream = |document: &Document| document.stream.as_ref().map(|(roots, _)| roots.as_ptr());
    stream(one).is_some() && stream(one) == stream(other)
}

/// The path in the lines just above a document, as in `# config.yaml.d/10-audit.yaml` or `$ cat config.yaml`.
fn label_above<'a>(document: &Document, sources: &Sources<'a>) -> Option<&'a str> {
    let file = sources.file_at(document.root.key.start)?;
    let text: &'a str = file.source.text().get(..document.root.key.start - file.start)?;
    if document.path.as_deref().and_then(kinds::split_path).is_some() {
        return None;
    }
    let mut lines =
        text.lines().rev().filter(|line| !line.trim().is_empty() && !line.starts_with(['`', '-']));
    let line = lines.next()?;
    // A link keeps only the last word of a comment.
    let words = line.trim_end().rsplit([' ', '`', '"', '\'', '*']).take(if line.starts_with('#') {
        1
    } else {
        usize::MAX
    });
    words.map(|word| word.trim_end_matches(':')).find(|word| kinds::split_path(word).is_some())
}

impl<'a> Host<'a> {
    pub fn of_file(document: &'a Document) -> Self {
        Self { files: vec![File { document, drop_in: String::new(), is_unread: false }], ..Self::default() }
    }

    fn has_room_for(&self, document: &Document, drop_in: &str) -> bool {
        if document.is(&COMMAND) {
            let (own, new) = (|name| self.field(name), |name| document.root.get(name));
            let agrees = |name| own(name).text().zip(new(name).text()).is_none_or(|(own, new)| own == new);
            let adds_a_part = new("distribution").is("rke2")
                && new("words").items().is_empty() | own("words").items().is_empty();
            return self.commands.is_empty()
                || adds_a_part && agrees("distribution") && agrees("role") && self.commands.len() < NEARBY;
        }
        // `>>` continues a file.
        let continues =
            |file: &File| document.partial && file.document.partial && file.document.path == document.path;
        self.files.len() < NEARBY * 4
            && self.files.iter().all(|file| file.drop_in != drop_in || continues(file))
    }

    pub fn documents(&self) -> impl Iterator<Item = &'a Document> {
        self.files.iter().map(|file| file.document).chain(self.commands.iter().copied())
    }

    /// A field of its commands.
    pub fn field(&self, name: &str) -> &'a Node {
        let mut fields = self.commands.iter().map(|command| command.root.get(name));
        fields
            .rfind(|field| field.text().is_some() || field.children().next().is_some())
            .unwrap_or(Node::MISSING)
    }

    fn settings(&self) -> impl Iterator<Item = &'static Setting> {
        let keys =
            self.files.iter().filter(|file| !file.is_unread).flat_map(|file| file.document.root.entries());
        let options =
            self.field("words").items().iter().filter_map(|word| Some(options::split(word.text()?)?.0));
        keys.map(|entry| entry.name.trim_end_matches('+')).chain(options).filter_map(settings::find)
    }

    /// `named` is the program whose folder the input mentions. `None` if nothing tells.
    pub fn distribution(&self, options: &Options, named: Option<Distribution>) -> Option<Distribution> {
        let known = |distribution| self.settings().filter(|setting| setting.belongs_to(distribution)).count();
        let by_keys = || Distribution::ALL.into_iter().find(|one| known(*one) > known(one.other()));
        chosen(options)
            .or(self.field("distribution").text().and_then(Distribution::of_version))
            .or(self.folder.as_deref().and_then(kinds::owner_of))
            .or_else(by_keys)
            .or(named)
            .or(self.joins_rke2().then_some(Distribution::Rke2))
    }

    /// Only RKE2's servers take new nodes on a port of their own.
    fn joins_rke2(&self) -> bool {
        self.files
            .iter()
            .any(|file| file.document.root.get("server").text_or("").trim_end_matches('/').ends_with(":9345"))
    }

    pub fn role(&self, distribution: Distribution) -> Role {
        let is_for_servers = |setting: &Setting| {
            setting.was_ever_in(distribution, Role::Server) && !setting.was_ever_in(distribution, Role::Agent)
        };
        let joins = self.settings().any(|setting| setting.name == "server")
            || self.field("variables").get("K3S_URL").is_written();
        let guess = if joins && !self.settings().any(is_for_servers) { Role::Agent } else { Role::Server };
        self.field("role").text().and_then(Role::of_command).unwrap_or(guess)
    }
}

pub fn chosen(options: &Options) -> Option<Distribution> {
    match options.read_as? {
        ReadAs::K3s => Some(Distribution::K3s),
        ReadAs::Rke2 => Some(Distribution::Rke2),
        _ => None,
    }
}
