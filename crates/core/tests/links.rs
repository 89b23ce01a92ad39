use base64::prelude::Engine;
use kubeargs_core::{LinkError, Snapshot, Source};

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
    assert_eq!(Snapshot::from_fragment(&link.replacen("v1", "v3", 1)), Err(LinkError::Newer));
    let bomb = miniz_oxide::deflate::compress_to_vec_zlib(&vec![b' '; 17 << 20], 1);
    assert_eq!(
        Snapshot::from_fragment(&format!("v1.{}", base64::prelude::BASE64_URL_SAFE_NO_PAD.encode(bomb))),
        Err(LinkError::TooLarge)
    );
}

#[test]
fn only_a_link_with_other_files_has_the_second_format() {
    let json = |snapshot: &Snapshot| serde_json::to_string(snapshot).unwrap();
    let mut shared = snapshot("a");
    assert!(json(&shared).starts_with(r#"{"text":"a","options":"#));
    shared.name = "a.yaml".into();
    assert!(shared.to_fragment().unwrap().starts_with("v1."));
    shared.other_files.push(Source::new("b.yaml", "b"));
    let link = shared.to_fragment().unwrap();
    assert!(link.starts_with("v2."));
    assert_eq!(shared.sources(), [Source::new("a.yaml", "a"), Source::new("b.yaml", "b")]);
    assert_eq!(Snapshot::from_fragment(&link), Ok(shared));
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
