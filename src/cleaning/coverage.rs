//! What a pair's links leave out. The limits were chosen, not fitted, on news with planted faults.

use super::Reason;
use crate::align::Alignment;
use crate::text::is_punctuation;

/// A weaker link only attaches a function word.
const SURE_LINK: f32 = 0.4;

/// One side's words, by their letters.
struct Side {
    letters: f32,
    linked: f32,
    unlinked_words: usize,
    /// The most by which unlinked letters outweigh linked ones, in a stretch at either end or in the middle.
    bare: f32,
}

fn side(text: &str, alignment: &Alignment, side: usize) -> Side {
    let mut strengths = vec![0f32; alignment.words[side].len()];
    alignment.links.iter().for_each(|link| strengths[link.end(side)] = strengths[link.end(side)].max(link.score));
    let (mut found, mut stretch) = (Side { letters: 0.0, linked: 0.0, unlinked_words: 0, bare: 0.0 }, 0f32);
    for (word, strength) in alignment.words[side].iter().map(|word| word.of(text)).zip(strengths) {
        // Bytes make up for the scripts in which one character says more.
        let letters = if is_punctuation(word) { 0.0 } else { (word.len() as f32 * word.chars().count() as f32).sqrt() };
        let linked = if strength > SURE_LINK { strength.min(1.0) } else { 0.0 };
        stretch = (stretch + letters * (1.0 - 3.0 * linked)).max(0.0);
        found = Side {
            letters: found.letters + letters,
            linked: found.linked + letters * linked,
            unlinked_words: found.unlinked_words + usize::from(letters > 0.0 && linked == 0.0),
            bare: found.bare.max(stretch),
        };
    }
    found
}

pub fn fault(texts: [&str; 2], alignment: &Alignment, strictness: f32) -> Option<Reason> {
    let sides = [0, 1].map(|index| side(texts[index], alignment, index));
    if sides.iter().any(|side| side.letters == 0.0) {
        return None;
    }
    let shares = sides.each_ref().map(|side| side.linked / side.letters);
    let (least, most) = (shares[0].min(shares[1]), shares[0].max(shares[1]));
    let poorer = &sides[usize::from(shares[1] < shares[0])];
    // A few words give little evidence either way.
    let excess = (most - least) / most.max(1e-3) + poorer.bare / (poorer.letters + 10.0);
    match () {
        () if (least + most) / 2.0 < 0.23 + 0.4 * strictness => Some(Reason::Misaligned),
        // One word more is how languages differ.
        () if poorer.unlinked_words > 1 && excess > 1.07 - 0.9 * strictness => Some(Reason::Partial),
        () => None,
    }
}
