//! Sentence pairs that show each entry in use.

use foldhash::HashMap;

use super::words::Words;
use super::{Aligned, CorpusWords, Example, Lexicon, Sample};
use crate::counts::{Vocabulary, folded_form};
use crate::error::Result;
use crate::job::{Job, Stop};
use crate::storage::{Array, Memory};
use crate::text::{Span, Texts};

/// The length of a sentence that gives context and is still read at a glance.
const BEST_WORDS: usize = 12;
const BEST_BYTES: usize = 80;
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
pub fn find(lexicon: &mut Lexicon, bitext: &Aligned, words: &[Words; 2], most: usize, stop: &Stop) -> Result<()> {
    bitext.memory.charge(lexicon.entries.len() * (most + 3) * size_of::<Example>(), WHAT)?;
    let id = |side: usize, word: &str| Some(words[side].find(&folded_form(word))?.id);
    let mut entries: HashMap<[u32; 2], &mut Vec<Example>> = (lexicon.entries.iter_mut())
        .filter_map(|entry| Some(([id(0, &entry.source)?, id(1, &entry.target)?], &mut entry.examples)))
        .collect();
    for (pair, links) in bitext.links.iter().enumerate() {
        stop.check()?;
        let (ids, spans) = (bitext.corpus.pair(pair), bitext.written.words(pair));
        for link in links {
            let linked = [0, 1].map(|side| words[side].id_of_bitext_word(ids[side][link.end(side)]));
            if let Some(examples) = entries.get_mut(&linked) {
                offer(examples, Example { pair, spans: [0, 1].map(|side| spans[side][link.end(side)]) }, most, bitext);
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
            add_sentences(&mut lexicon.sentences, bitext.written.shown(example.pair), &bitext.memory)?;
        }
        example.spans = [0, 1].map(|side| bitext.written.shown_span(example.pair, side, example.spans[side]));
        example.pair = place;
    }
    Ok(())
}

fn add_sentences(sentences: &mut Vec<[String; 2]>, texts: [&str; 2], memory: &Memory) -> Result<()> {
    memory.charge_more(3 * size_of::<[String; 2]>() + texts[0].len() + texts[1].len(), WHAT)?;
    sentences.push(texts.map(String::from));
    Ok(())
}

/// One sentence of a monolingual corpus for each of its commonest words.
pub struct Occurrences<'a> {
    vocabulary: &'a Vocabulary,
    best: Array<Option<(&'a str, Span)>>,
}

impl<'a> Occurrences<'a> {
    pub fn best(words: &'a CorpusWords, sample: &Sample, rows: &'a dyn Texts, job: &Job) -> Result<Self> {
        let mut best = Array::filled(None::<(&str, Span)>, words.vocabulary.words().len(), job.memory())?;
        let cost = |text: &str| text.len().abs_diff(BEST_BYTES);
        let mut sampled = sample.words.iter();
        for (row, spans) in sample.spans.iter().enumerate().filter(|(_, spans)| !spans.is_empty()) {
            let text = rows.get(row);
            for (&span, &word) in spans.iter().zip(&mut sampled) {
                let held = &mut best[word as usize];
                if held.is_none_or(|(held, _)| cost(text) < cost(held)) {
                    *held = Some((text, span));
                }
            }
            job.advance(0)?;
        }
        Ok(Self { vocabulary: &words.vocabulary, best })
    }

    fn of(&self, word: &str) -> Option<(&'a str, Span)> {
        self.best[self.vocabulary.find(word)?.id as usize]
    }
}

/// Gives each entry without links two sentences that hold its words, and do not translate each other.
pub fn quote_apart(lexicon: &mut Lexicon, [sources, targets]: &[Occurrences; 2], memory: &Memory) -> Result<()> {
    for entry in lexicon.entries.iter_mut().filter(|entry| entry.count == 0) {
        if let (Some(source), Some(target)) = (sources.of(&entry.source), targets.of(&entry.target)) {
            entry.examples.push(Example { pair: lexicon.sentences.len(), spans: [source.1, target.1] });
            add_sentences(&mut lexicon.sentences, [source.0, target.0], memory)?;
        }
    }
    Ok(())
}
