//! Sentence pairs that show each entry in use.

use foldhash::HashMap;

use super::{Aligned, Example, Lexicon};
use crate::counts::folded_form;
use crate::error::Result;
use crate::job::Stop;

/// The length of a sentence that gives context and is still read at a glance.
const BEST_WORDS: usize = 12;
const WHAT: &str = "the lexicon's example sentences";

/// Keeps the `most` best examples, of different sentences.
pub fn offer(examples: &mut Vec<Example>, example: Example, most: usize, bitext: &Aligned) {
    let cost = |example: &Example| bitext.written.words(example.pair)[0].len().abs_diff(BEST_WORDS);
    let text = |example: &Example| bitext.written.texts(example.pair)[0];
    let place = examples.partition_point(|held| cost(held) <= cost(&example));
    if place < most && examples.iter().all(|held| text(held) != text(&example)) {
        examples.insert(place, example);
        examples.truncate(most);
    }
}

/// For the entries of single words.
pub fn find(lexicon: &mut Lexicon, bitext: &Aligned, most: usize, stop: &Stop) -> Result<()> {
    bitext.memory.charge(lexicon.entries.len() * (most + 3) * size_of::<Example>(), WHAT)?;
    let [sources, targets] = &bitext.corpus.vocabularies;
    let mut entries: HashMap<[u32; 2], &mut Vec<Example>> = (lexicon.entries.iter_mut())
        .filter_map(|entry| {
            Some((
                [sources.id(&folded_form(&entry.source))?, targets.id(&folded_form(&entry.target))?],
                &mut entry.examples,
            ))
        })
        .collect();
    for (pair, links) in bitext.links.iter().enumerate() {
        stop.check()?;
        let (ids, words) = (bitext.corpus.pair(pair), bitext.written.words(pair));
        for link in links {
            if let Some(examples) = entries.get_mut(&[0, 1].map(|side| ids[side][link.end(side)])) {
                offer(examples, Example { pair, spans: [0, 1].map(|side| words[side][link.end(side)]) }, most, bitext);
            }
        }
    }
    Ok(())
}

/// Copies the quoted pairs into the lexicon, and makes the examples index those.
pub fn quote(lexicon: &mut Lexicon, bitext: &Aligned) -> Result<()> {
    let mut places = HashMap::default();
    for example in lexicon.entries.iter_mut().flat_map(|entry| &mut entry.examples) {
        let place = *places.entry(example.pair).or_insert(lexicon.sentences.len());
        if place == lexicon.sentences.len() {
            let texts = bitext.written.texts(example.pair);
            bitext.memory.charge_more(3 * size_of::<[String; 2]>() + texts[0].len() + texts[1].len(), WHAT)?;
            lexicon.sentences.push(texts.map(String::from));
        }
        example.pair = place;
    }
    Ok(())
}
