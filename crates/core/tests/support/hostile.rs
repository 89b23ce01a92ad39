//! Reads `tests/cases/hostile.txt`.

/// Each input's name, expected outcome and text.
pub fn inputs() -> impl Iterator<Item = (&'static str, &'static str, String)> {
    include_str!("../../../../tests/cases/hostile.txt").split("=== ").skip(1).map(|block| {
        let (title, pattern) = block.split_once('\n').unwrap();
        let (name, outcome) = title.split_once(": ").unwrap();
        (name, outcome, expand(pattern))
    })
}

pub fn expand(pattern: &str) -> String {
    let mut text = String::new();
    for (index, part) in pattern.split(['«', '»']).enumerate() {
        match part.split_once(':').filter(|_| index % 2 == 1) {
            Some((count, body)) if body.contains(['§', '¶']) => {
                let rounds = 0..count.parse::<usize>().unwrap();
                text.extend(rounds.map(|round| {
                    body.replace('§', &round.to_string()).replace('¶', &(round + 1).to_string())
                }));
            }
            Some((count, body)) => text += &body.repeat(count.parse().unwrap()),
            None => text += part,
        }
    }
    text
}
