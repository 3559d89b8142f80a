//! Sentence pairs that show each entry in use.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use foldhash::HashMap;
use rayon::prelude::*;

use super::words::Words;
use super::{Aligned, CorpusWords, Entry, Example, Lexicon, Quoted, Sample};
use crate::counts::{Vocabulary, folded_form};
use crate::error::Result;
use crate::job::{Job, Pool, ranges};
use crate::storage::{Array, Memory};
use crate::text::{Span, Texts};

/// The length of a sentence that gives context and is still read at a glance.
const BEST_WORDS: usize = 12;
const BEST_BYTES: usize = 80;
const PAIRS_PER_TASK: usize = 512;
const WHAT: &str = "the lexicon's example sentences";

fn cost(pair: usize, bitext: &Aligned) -> usize {
    bitext.corpus.pair(pair)[0].len().abs_diff(BEST_WORDS)
}

/// Keeps the `most` best examples, of different sentences. `spans` is asked only if the pair is one.
pub fn offer(
    examples: &mut Vec<Example>,
    pair: usize,
    spans: impl FnOnce() -> [Span; 2],
    most: usize,
    bitext: &Aligned,
) {
    let (own, text) = (cost(pair, bitext), |pair: usize| bitext.written.texts(pair)[0]);
    let place = examples.iter().rposition(|held| cost(held.pair, bitext) <= own).map_or(0, |place| place + 1);
    if place < most && examples.iter().all(|held| text(held.pair) != text(pair)) {
        examples.insert(place, Example { pair, spans: spans() });
        examples.truncate(most);
    }
}

/// For the entries of single words.
pub fn find(
    lexicon: &mut Lexicon,
    bitext: &Aligned,
    words: &[Words; 2],
    most: usize,
    pool: &Pool,
    job: &Job,
) -> Result<()> {
    bitext.memory.charge(lexicon.entries.len() * (most + 3) * size_of::<Example>(), WHAT)?;
    let id = |side: usize, word: &str| Some(words[side].find(&folded_form(word))?.id);
    let ids = |(place, entry): (usize, &Entry)| Some(((id(0, &entry.source)?, id(1, &entry.target)?), place as u32));
    let listed: Vec<_> = pool.install(|| lexicon.entries.par_iter().enumerate().filter_map(ids).collect());
    let places: HashMap<(u32, u32), u32> = listed.into_iter().collect();
    // What a pair's cost must stay under. The threads may read an older, higher one, and then only offer more.
    let bars = Vec::from_iter(lexicon.entries.iter().map(|_| AtomicUsize::new(usize::MAX)));
    let hopeful = |pair: usize| {
        let (ids, own) = (bitext.corpus.pair(pair), cost(pair, bitext));
        let (places, bars) = (&places, &bars);
        bitext.links.get(pair).iter().filter_map(move |link| {
            let source = words[0].id_of_bitext_word(ids[0][link.end(0)]);
            let place = *places.get(&(source, words[1].id_of_bitext_word(ids[1][link.end(1)])))? as usize;
            (own < bars[place].load(Relaxed)).then_some((place, pair, link))
        })
    };
    pool.run(
        job,
        ranges(0..bitext.links.len(), PAIRS_PER_TASK).map(Ok),
        |pairs, _| Ok(Vec::from_iter(pairs.flat_map(hopeful))),
        |offers| {
            for (place, pair, link) in offers {
                let examples = &mut lexicon.entries[place].examples;
                let spans = || [0, 1].map(|side| bitext.written.words(pair)[side][link.end(side)]);
                offer(examples, pair, spans, most, bitext);
                examples.get(most - 1).inspect(|last| bars[place].store(cost(last.pair, bitext), Relaxed));
            }
            job.advance(0)
        },
    )
}

/// Copies the quoted pairs into the lexicon, and makes the examples index those.
pub fn quote(lexicon: &mut Lexicon, bitext: &Aligned) -> Result<()> {
    let mut places = HashMap::default();
    for example in lexicon.entries.iter_mut().flat_map(|entry| &mut entry.examples) {
        let place = *places.entry(example.pair).or_insert(lexicon.sentences.len());
        if place == lexicon.sentences.len() {
            let texts = bitext.written.shown(example.pair).map(String::from);
            let ids = bitext.written.ids(example.pair).map(String::from);
            add_sentences(&mut lexicon.sentences, Quoted { texts, ids }, &bitext.memory)?;
        }
        example.spans = [0, 1].map(|side| bitext.written.shown_span(example.pair, side, example.spans[side]));
        example.pair = place;
    }
    Ok(())
}

fn add_sentences(sentences: &mut Vec<Quoted>, quoted: Quoted, memory: &Memory) -> Result<()> {
    let text_bytes: usize = quoted.texts.iter().chain(&quoted.ids).map(String::len).sum();
    memory.charge_more(2 * size_of::<Quoted>() + text_bytes, WHAT)?;
    sentences.push(quoted);
    Ok(())
}

#[derive(Clone, Copy)]
struct Occurrence<'a> {
    row: usize,
    text: &'a str,
    span: Span,
}

/// One sentence of a monolingual corpus for each of its commonest words.
pub struct Occurrences<'a> {
    vocabulary: &'a Vocabulary,
    best: Array<Option<Occurrence<'a>>>,
}

impl<'a> Occurrences<'a> {
    pub fn best(words: &'a CorpusWords, sample: &Sample, rows: &'a dyn Texts, job: &Job) -> Result<Self> {
        let mut best = Array::filled(None::<Occurrence>, words.vocabulary.words().len(), job.memory())?;
        let cost = |text: &str| text.len().abs_diff(BEST_BYTES);
        let mut sampled = sample.words.iter();
        for (row, spans) in sample.spans.iter().enumerate().filter(|(_, spans)| !spans.is_empty()) {
            let text = rows.get(row);
            for (&span, &word) in spans.iter().zip(&mut sampled) {
                let held = &mut best[word as usize];
                if held.is_none_or(|held| cost(text) < cost(held.text)) {
                    *held = Some(Occurrence { row, text, span });
                }
            }
            job.advance(0)?;
        }
        Ok(Self { vocabulary: &words.vocabulary, best })
    }

    fn of(&self, word: &str) -> Option<Occurrence<'a>> {
        self.best[self.vocabulary.find(word)?.id as usize]
    }
}

/// Gives each entry without links two sentences that hold its words, and do not translate each other.
pub fn quote_apart(
    lexicon: &mut Lexicon,
    [sources, targets]: &[Occurrences; 2],
    id_of_row: impl Fn(usize, usize) -> String,
    memory: &Memory,
) -> Result<()> {
    for entry in lexicon.entries.iter_mut().filter(|entry| entry.count == 0) {
        if let (Some(source), Some(target)) = (sources.of(&entry.source), targets.of(&entry.target)) {
            entry.examples.push(Example { pair: lexicon.sentences.len(), spans: [source.span, target.span] });
            let ids = [id_of_row(0, source.row), id_of_row(1, target.row)];
            add_sentences(
                &mut lexicon.sentences,
                Quoted { texts: [source.text.into(), target.text.into()], ids },
                memory,
            )?;
        }
    }
    Ok(())
}
