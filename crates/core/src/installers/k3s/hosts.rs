//! Sorts the input's files and commands into machines, and decides which program and role each has.

use super::kinds::{self, COMMAND};
use super::release::{Distribution, Role};
use super::settings::{self, Setting};
use super::{labels, options};
use crate::base::{Order, Sources};
use crate::model::{Document, Options, ReadAs};
use crate::syntax::{Node, placeholder};

/// How many machines back a file looks for the others of its folder.
const NEARBY: usize = 50;
/// How many keys, and how many options, decide a machine's program and role.
const TELLING: usize = 300;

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
    /// The document, or the part of it that a comment gives this file's name.
    pub root: Node,
    /// Its name in `config.yaml.d`. Empty for `config.yaml` itself.
    pub drop_in: String,
    /// It follows another document in the same file.
    pub is_unread: bool,
}

pub fn all<'a>(documents: &[&'a Document], sources: &Sources) -> Vec<Host<'a>> {
    let mut documents = documents.to_vec();
    documents.order_by_key(|document| document.root.span.start);
    let mut hosts: Vec<Host> = Vec::new();
    for (index, document) in documents.iter().enumerate() {
        if document.is(&COMMAND) {
            // A script that can install either role writes its files for the server.
            let has_role = |one: &Document, role| one.root.get("role").is(role) && one.is(&COMMAND);
            let leaves_files = has_role(document, "agent")
                && documents.get(index + 1).is_some_and(|next| has_role(next, "server"));
            let joins = hosts.last().is_some_and(|host| host.takes_command(document));
            match joins && leaves_files {
                true => hosts.insert(hosts.len() - 1, Host { commands: vec![document], ..Host::default() }),
                false if joins => hosts.last_mut().into_iter().for_each(|host| host.commands.push(document)),
                false => hosts.push(Host { commands: vec![document], ..Host::default() }),
            }
            continue;
        }
        for (root, label) in labels::files_in(document, sources) {
            let previous = hosts.last().and_then(|host| host.files.last()).map(|file| file.document);
            let is_unread =
                label.is_none() && previous.is_some_and(|previous| shares_file(previous, document));
            let (folder, drop_in) = label.or(document.path.as_deref()).and_then(kinds::split_path).unzip();
            add_file(
                &mut hosts,
                File { document, root, drop_in: drop_in.unwrap_or_default(), is_unread },
                folder,
            );
        }
    }
    hosts.retain(|host| {
        !host.files.is_empty() || host.commands.iter().any(|one| one.root.get("hint").is_null())
    });
    hosts.iter_mut().for_each(|host| host.files.order_by(|a, b| a.drop_in.cmp(&b.drop_in)));
    hosts
}

fn add_file<'a>(hosts: &mut Vec<Host<'a>>, file: File<'a>, folder: Option<String>) {
    let mut nearby = hosts.iter_mut().rev().take(NEARBY);
    match nearby.find(|host| folder.is_none() || host.folder.is_none() || host.folder == folder) {
        Some(host)
            if file.is_unread
                || host.takes_file(&file) && reads_folder(host.field("words"), folder.as_deref()) =>
        {
            host.folder = host.folder.take().or(folder);
            host.files.push(file);
        }
        _ => hosts.push(Host { files: vec![file], commands: Vec::new(), folder }),
    }
}

/// Whether a command with these words reads the files in a folder, and not one that its `--config` names.
fn reads_folder(words: &Node, folder: Option<&str>) -> bool {
    let words = words.items();
    let named = words.iter().enumerate().find_map(|(index, word)| match options::split(word.text()?)? {
        ("c" | "config", value) => value.or(words.get(index + 1)?.text()),
        _ => None,
    });
    let default = folder.filter(|folder| folder.starts_with("/etc/rancher/"));
    named
        .zip(default)
        .is_none_or(|(named, folder)| named == format!("{folder}config.yaml") || placeholder::is_in(named))
}

fn shares_file(one: &Document, other: &Document) -> bool {
    let stream = |document: &Document| document.stream.as_ref().map(|(roots, _)| roots.as_ptr());
    stream(one).is_some() && stream(one) == stream(other)
}

impl<'a> Host<'a> {
    pub fn of_file(document: &'a Document) -> Self {
        Self {
            files: vec![File {
                document,
                root: document.root.clone(),
                drop_in: String::new(),
                is_unread: false,
            }],
            ..Self::default()
        }
    }

    fn takes_command(&self, command: &Document) -> bool {
        let (own, new) = (|name| self.field(name), |name| command.root.get(name));
        let agrees = |name| own(name).text().zip(new(name).text()).is_none_or(|(own, new)| own == new);
        let lacks_options = new("words").items().is_empty() || own("words").items().is_empty();
        let adds_a_part =
            new("distribution").is("rke2") && lacks_options && agrees("distribution") && agrees("role");
        (self.commands.is_empty() || adds_a_part && self.commands.len() < NEARBY)
            && reads_folder(new("words"), self.folder.as_deref())
    }

    fn takes_file(&self, new: &File) -> bool {
        // `>>` continues a file.
        let continues = |file: &File| {
            new.document.partial && file.document.partial && file.document.path == new.document.path
        };
        self.files.len() < NEARBY * 4
            && self.files.iter().all(|file| file.drop_in != new.drop_in || continues(file))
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
        let keys = self.files.iter().filter(|file| !file.is_unread).flat_map(|file| file.root.entries());
        let options =
            self.field("words").items().iter().filter_map(|word| Some(options::split(word.text()?)?.0));
        // `kube-apiserver-args` is a common slip, and still shows that the file is a server's.
        let find = |name: &str| settings::find(name).or_else(|| settings::find(name.strip_suffix('s')?));
        keys.map(|entry| entry.name.trim_end_matches('+'))
            .take(TELLING)
            .chain(options.take(TELLING))
            .filter_map(find)
    }

    /// `named` is the program whose folder the input mentions. `None` if nothing tells.
    pub fn distribution(&self, options: &Options, named: Option<Distribution>) -> Option<Distribution> {
        let known = |distribution| self.settings().filter(|setting| setting.belongs_to(distribution)).count();
        let by_keys = || Distribution::ALL.into_iter().find(|one| known(*one) > known(one.other()));
        chosen(options)
            .or(self.field("distribution").text().and_then(Distribution::of_version))
            .or(self.folder.as_deref().and_then(kinds::owner_of))
            .or_else(by_keys)
            .or_else(|| kinds::owner_of(self.files.first()?.document.path.as_deref()?))
            .or(named)
            .or(self.joins_rke2().then_some(Distribution::Rke2))
    }

    /// Only RKE2's servers take new nodes on a port of their own.
    fn joins_rke2(&self) -> bool {
        self.files
            .iter()
            .any(|file| file.root.get("server").text_or("").trim_end_matches('/').ends_with(":9345"))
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
