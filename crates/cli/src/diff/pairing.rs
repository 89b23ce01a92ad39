//! Finds each cluster of the old folder in the new one.

use std::collections::HashMap;
use std::path::Path;

use crate::repository::Input;

/// The old input and the new one.
pub type Pair<'a> = [Option<&'a Input<'a>>; 2];

/// Makes a key of an input, given the start of the names of its files.
type Key = fn(&Input, &str) -> String;

/// From the surest to the least sure: the same place and name, a moved cluster, a renamed or broken one, a moved file.
const KEYS: [Key; 4] = [
    |input, folder| format!("{}\n{}", file(input, folder), name(input, folder)),
    name,
    file,
    |input, _| input.set.sources()[0].text().to_owned(),
];

fn file(input: &Input, folder: &str) -> String {
    input.file.strip_prefix(folder).unwrap_or(input.file).to_owned()
}

fn name(input: &Input, folder: &str) -> String {
    let name = input.set.name();
    let name = name.strip_suffix(&format!(" ({})", input.file)).unwrap_or(name);
    name.strip_prefix(folder).unwrap_or(name).to_owned()
}

/// In the order of the new folder, followed by what only the old one has. A key counts only if it is unique on both sides.
pub fn pairs<'a>(sides: [&[&'a Input<'a>]; 2], folders: [&Path; 2]) -> Vec<Pair<'a>> {
    let mut partners: [Vec<Option<usize>>; 2] = sides.map(|side| vec![None; side.len()]);
    for key in KEYS {
        let mut found: HashMap<String, [Vec<usize>; 2]> = HashMap::new();
        for age in 0..2 {
            let folder = folders[age].join("");
            for (index, input) in
                sides[age].iter().enumerate().filter(|(index, _)| partners[age][*index].is_none())
            {
                found.entry(key(input, &folder.to_string_lossy())).or_default()[age].push(index);
            }
        }
        for [old, new] in found.into_values() {
            if let (&[old], &[new]) = (old.as_slice(), new.as_slice()) {
                (partners[0][old], partners[1][new]) = (Some(new), Some(old));
            }
        }
    }
    let kept = sides[1].iter().zip(&partners[1]).map(|(new, old)| [old.map(|old| sides[0][old]), Some(*new)]);
    let removed = sides[0].iter().zip(&partners[0]).filter(|(_, new)| new.is_none());
    kept.chain(removed.map(|(old, _)| [Some(*old), None])).collect()
}
