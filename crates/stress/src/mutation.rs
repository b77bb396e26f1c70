//! Damages a text in small ways. Most changes keep it readable, so that they reach the analyses.

use crate::one_of;

#[rustfmt::skip]
const NUMBERS: &[&str] = &[
    "0", "1", "2", "3", "7", "8", "31", "32", "63", "64", "65", "128", "255", "4096", "4097", "65536",
    "2147483647", "2147483648", "4294967295", "4294967296", "9223372036854775807", "9223372036854775808",
    "18446744073709551615", "340282366920938463463374607431768211456",
];

#[rustfmt::skip]
const SCRAPS: &[&str] = &[
    "undef", "poison", "null", "zeroinitializer", "ptr", "void", "i1", "i128", "<2 x i8>", "<vscale x 1 x i1>",
    "{}", "[0 x i8]", "$noreg", "%0", "%bb.0", "nsw", "-", "\"", "\\", "(", ")", "{", "}", "[", "<", ",", ":",
    "=", "!", "#", "@", "%", ";", "\n", "\t", "\r", "\0", "é", "😀", "\u{a0}", "\u{feff}", "```", "---", "...",
];

/// The text after one to three changes.
pub fn mutant(text: &str, seed: u64) -> String {
    let mut dice = fastrand::Rng::with_seed(seed);
    (0..dice.u8(1..4)).fold(text.to_owned(), |text, _| match dice.u8(..10) {
        0..=1 => change_lines(&text, &mut dice),
        _ => change_word(&text, &mut dice),
    })
}

fn place(dice: &mut fastrand::Rng, count: usize) -> usize {
    dice.u32(..count as u32) as usize
}

fn change_lines(text: &str, dice: &mut fastrand::Rng) -> String {
    let mut lines: Vec<&str> = text.split('\n').collect();
    let (one, other) = (place(dice, lines.len()), place(dice, lines.len()));
    match dice.u8(..8) {
        0..=2 => drop(lines.remove(one)),
        3..=4 => lines.insert(one, lines[other]),
        5 => lines.swap(one, other),
        6 => lines.truncate(one),
        _ => drop(lines.drain(..one)),
    }
    lines.join("\n")
}

fn change_word(text: &str, dice: &mut fastrand::Rng) -> String {
    let is_in_word = |character: char| character.is_alphanumeric() || "%@$!._".contains(character);
    let words: Vec<&str> =
        text.split(|character| !is_in_word(character)).filter(|word| !word.is_empty()).collect();
    let Some(&word) = one_of(dice, &words) else { return text.into() };
    let kind = |word: &str| word.chars().next().map(|first| if first.is_uppercase() { 'A' } else { first });
    let alike: Vec<&str> = words.iter().copied().filter(|other| kind(other) == kind(word)).collect();
    let stem = word.trim_end_matches(|character: char| character.is_ascii_digit());
    let mut pick = |choices: &[&str]| one_of(dice, choices).copied().unwrap_or_default().to_owned();
    let [number, similar, any, scrap] = [pick(NUMBERS), pick(&alike), pick(&words), pick(SCRAPS)];
    let replacement = match dice.u8(..10) {
        0..=6 if stem.is_empty() => format!("{}{number}", if dice.u8(..4) == 0 { "-" } else { "" }),
        0..=2 if stem != word => format!("{stem}{number}"),
        0..=6 => similar,
        7 => any,
        8 => scrap,
        _ => format!("{word}{scrap}"),
    };
    // A type that changes everywhere leaves the text well typed.
    if stem != word && !stem.is_empty() && dice.bool() {
        return text.replace(word, &replacement);
    }
    let start = word.as_ptr().addr() - text.as_ptr().addr();
    format!("{}{replacement}{}", &text[..start], &text[start + word.len()..])
}
