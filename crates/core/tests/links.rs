use base64::prelude::Engine;
use kubeargs_core::{LinkError, Snapshot};

fn snapshot(text: &str) -> Snapshot {
    let mut snapshot = Snapshot::default();
    snapshot.text = text.to_owned();
    snapshot
}

#[test]
fn a_bad_link_says_what_is_wrong_with_it() {
    let shared = snapshot("kind: ClusterConfiguration # é\n");
    let link = shared.to_fragment().unwrap();
    assert_eq!(Snapshot::from_fragment(&format!("#{link}).")), Ok(shared));
    for length in 2..link.len() {
        assert_eq!(Snapshot::from_fragment(&link[..length]), Err(LinkError::CutOff), "{length}");
    }
    assert_eq!(
        Snapshot::from_fragment(&format!("{}AAAA{}", &link[..link.len() - 6], &link[link.len() - 2..])),
        Err(LinkError::Damaged)
    );
    assert_eq!(Snapshot::from_fragment("section-2"), Err(LinkError::Damaged));
    assert_eq!(Snapshot::from_fragment(&link.replacen("v1", "v2", 1)), Err(LinkError::Newer));
    let bomb = miniz_oxide::deflate::compress_to_vec_zlib(&vec![b' '; 17 << 20], 1);
    assert_eq!(
        Snapshot::from_fragment(&format!("v1.{}", base64::prelude::BASE64_URL_SAFE_NO_PAD.encode(bomb))),
        Err(LinkError::TooLarge)
    );
}

/// Each line has a link, and the content that it must still decode to.
#[test]
fn frozen_links_still_open() {
    fn contains(wanted: &serde_json::Value, got: &serde_json::Value) -> bool {
        wanted
            .as_object()
            .map_or(wanted == got, |fields| fields.iter().all(|(name, value)| contains(value, &got[name])))
    }
    let frozen = include_str!("../../../tests/cases/links.txt");
    assert!(frozen.lines().count() >= 3);
    for (link, wanted) in frozen.lines().map(|line| line.split_once(' ').unwrap()) {
        let got = serde_json::to_value(Snapshot::from_fragment(link).unwrap()).unwrap();
        assert!(contains(&serde_json::from_str(wanted).unwrap(), &got), "{link}: {got}");
    }
}
