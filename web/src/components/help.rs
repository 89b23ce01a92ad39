//! The Help button and its dialog.

use yew::prelude::*;

use super::widgets::{Dialog, prose};

pub const FORMATS: &str = "kubeadm, Cluster API, kind, k3s, RKE, RKE2, Talos or Terraform config, an encryption config or `ps` output";

const TOPICS: [(&str, &str); 8] = [
    (
        "What to paste",
        "A kubeadm, kind or Talos config, Cluster API objects, the `config.yaml` or install command of k3s or RKE2, an RKE \
         `cluster.yml`, a Rancher cluster in YAML or Terraform, an EncryptionConfiguration or another of the API server's \
         files, a static Pod, or `ps` output. Part of a file works too.",
    ),
    (
        "How the results are known",
        "kubeadm and the components were run from 1.29 to 1.34, and so were kind and `talosctl validate`. The flags of k3s, \
         RKE, RKE2 and Talos, and what Rancher and Cluster API add, are read from source: none was seen on a live node.",
    ),
    (
        "Several files",
        "Open or drop files, or add a tab. They are checked together, so a patch such as `kube-apiserver0+json.yaml` \
         applies to the config beside it. Only the tab's name makes it a patch.",
    ),
    (
        "Reading the result",
        "Flags are listed in the order that the component gets them, and a struck-out one never arrives. Select a \
         problem or a flag to go to its line. \"Not checked\" lists what the result says nothing about.",
    ),
    (
        "Upgrades",
        "The row of releases shows where the config has errors. Compare shows what changes, and what is at risk, on \
         another version or with another config.",
    ),
    (
        "Getting text back",
        "Undo and the browser's Back button take back an example, a link, a fix or a removed file. Earlier lists your \
         previous configs. All of them last until you close this browser tab.",
    ),
    (
        "Privacy",
        "Your text is never sent anywhere. Share puts it into the link itself, leaves out what may be secret, and shows you the result first.",
    ),
    (
        "Keys",
        "`Ctrl+Space` suggests fields, flags and values, and `Tab` accepts. `F8` goes to the next problem, and `Ctrl+F` \
         searches. On a file's tab, `F2` renames it and `Delete` removes it.",
    ),
];

#[function_component]
pub fn Help() -> Html {
    let is_open = use_state(|| false);
    let (open, close) = (is_open.setter(), is_open.setter());
    let topic =
        |(title, text): &(&'static str, &str)| html!(<div><h3>{*title}</h3><p>{prose(text)}</p></div>);
    html! {
        <>
            <button onclick={move |_| open.set(true)}>{"Help"}</button>
            if *is_open {
                <Dialog title="Help" on_close={move |()| close.set(false)}>{for TOPICS.iter().map(topic)}</Dialog>
            }
        </>
    }
}
