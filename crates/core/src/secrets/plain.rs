//! Tells names from random text.

const LONGEST_NAME: usize = 200;
const LONGEST_WORD: usize = 60;
/// Such as `v1beta1` or `k8s`.
const LONGEST_ABBREVIATION: usize = 9;

/// Whether the text reads like a name, a path or a setting. A weak password can too, so this never decides
/// about a place where passwords are written.
pub fn looks_plain(text: &str) -> bool {
    text.len() <= LONGEST_NAME
        && !text.contains(|next: char| next.is_whitespace() || next.is_control() || "!#%&?^~".contains(next))
        && text.split(|next: char| !next.is_alphanumeric()).all(is_word)
}

fn is_word(word: &str) -> bool {
    let changes = |class: fn(&u8) -> bool| {
        word.as_bytes().windows(2).filter(|pair| !class(&pair[0]) && class(&pair[1])).count()
    };
    let (numbers, capitals) = (changes(u8::is_ascii_digit), changes(u8::is_ascii_uppercase));
    let digits = word.bytes().filter(u8::is_ascii_digit).count();
    let most_numbers = if word.len() <= LONGEST_ABBREVIATION { 2 } else { 1 };
    word.len() <= LONGEST_WORD && numbers <= most_numbers && digits <= 6 && capitals <= 1.max(word.len() / 4)
}
