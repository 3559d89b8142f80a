//! What one side of a bitext shows of its words: their roles, their capitals, and whether they are used as nouns.

use foldhash::HashSet;
use xxhash_rust::xxh3::Xxh3Default;

use super::TermOptions;
use crate::counts::Names;
use crate::error::Result;
use crate::lexicon::{self, Aligned, roles};
use crate::model::Model;
use crate::storage::{Array, Memory};
use crate::text::grammar::{Grammar, is_unspaced};
use crate::text::{Words, fold, is_lexical};

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Role {
    Content,
    Function,
    /// Punctuation and numbers.
    #[default]
    Break,
}

/// One folded form.
#[derive(Clone, Copy, Default)]
pub struct Word {
    pub role: Role,
    pub is_determiner: bool,
    pub is_connector: bool,
    pub is_negation: bool,
    pub lemma: u32,
    /// How often it is written in lower case, and with a capital where no sentence starts.
    pub in_lower_case: u32,
    pub with_capital: u32,
}

/// A word in all its inflected forms.
#[derive(Clone, Copy, Default)]
pub struct Lemma {
    pub count: u32,
    /// How often it is the noun of a phrase that a determiner opens.
    pub as_noun: u32,
    /// How often a determiner follows, as after a verb.
    pub as_verb: u32,
    /// Its place in the encoder's vocabulary, which stands for its rank in general text. Zero if it has none.
    pub rank: u32,
}

pub struct Side {
    pub grammar: Grammar,
    pub words: Array<Word>,
    pub lemmas: Array<Lemma>,
    keys: Names,
    /// A word of rank one would occur this often in general text of this length. `None` where ranks say nothing.
    pub general_count: Option<f32>,
}

impl Word {
    pub fn is_content(&self) -> bool {
        self.role == Role::Content
    }

    pub fn is_capitalised(&self) -> bool {
        self.with_capital > self.in_lower_case
    }
}

fn hash_of<'a>(keys: impl Iterator<Item = &'a str>) -> u64 {
    let mut hasher = Xxh3Default::new();
    keys.for_each(|key| hasher.update(key.as_bytes()));
    // Zero stands for no term.
    hasher.digest().max(1)
}

impl Side {
    pub fn of(
        bitext: &Aligned,
        side: usize,
        options: &TermOptions,
        model: Option<&Model>,
        memory: &Memory,
    ) -> Result<Self> {
        let texts = (0..bitext.corpus.len()).map(|pair| bitext.written.texts(pair)[side]);
        let grammar = Grammar::of(options.languages[side].as_deref(), texts);
        let vocabulary = &bitext.corpus.vocabularies[side];
        let guessed = (!grammar.has_stop_words()).then(|| roles(bitext, side)).transpose()?;
        let stop_words = HashSet::from_iter(options.stop_words.iter().map(|word| fold(word)));
        let (mut words, mut keys) = (Array::new(memory), Names::new(memory));
        for word in vocabulary.words() {
            let folded = word.folded();
            let is_function = grammar.is_function_word(folded)
                || guessed.as_ref().is_some_and(|roles| roles[word.id as usize] == lexicon::Role::Function);
            let is_letter = folded.chars().count() == 1 && !folded.starts_with(is_unspaced);
            let role = match () {
                () if !is_lexical(folded) || !word.can_be_listed() => Role::Break,
                () if is_function || is_letter || stop_words.contains(folded) => Role::Function,
                () => Role::Content,
            };
            words.push(Word {
                role,
                is_determiner: grammar.is_determiner(folded),
                is_connector: role == Role::Function && grammar.is_connector(folded),
                is_negation: grammar.is_negation(folded),
                lemma: keys.add(&grammar.key(folded))?,
                ..Word::default()
            })?;
        }
        let lemmas = Array::filled(Lemma::default(), keys.iter().len(), memory)?;
        let mut this = Self { grammar, words, lemmas, keys, general_count: None };
        (0..bitext.corpus.len()).for_each(|pair| this.observe(bitext, pair, side));
        this.file_participles_under_verbs(bitext, side);
        if let Some(model) = model {
            this.rank_words(bitext, side, model);
        }
        Ok(this)
    }

    pub fn word(&self, id: u32) -> &Word {
        &self.words[id as usize]
    }

    pub fn lemma(&self, id: u32) -> &Lemma {
        &self.lemmas[self.word(id).lemma as usize]
    }

    /// The same for all inflected forms of these words, and for their spellings with and without spaces and hyphens.
    pub fn key(&self, ids: &[u32]) -> u64 {
        hash_of(ids.iter().map(|&id| self.keys.name(self.word(id).lemma)))
    }

    pub fn key_of_term(&self, term: &str) -> u64 {
        let whole = super::whole::words_of(term, &Words::Raw.spans(term).unwrap_or_default());
        let keys = Vec::from_iter(whole.iter().map(|word| self.grammar.key(&fold(word.of(term)))));
        hash_of(keys.iter().map(String::as_str))
    }

    /// Whether these words are the noun of a phrase that a determiner opens.
    pub fn stands_as_noun(&self, ids: &[u32], start: usize, end: usize) -> bool {
        let is_content = |id: &u32| self.word(*id).is_content();
        let modifiers = ids[..start].iter().rev().take_while(|id| is_content(id)).count();
        let opener = start.checked_sub(modifiers + 1).map(|place| self.word(ids[place]));
        match self.grammar.puts_head_first() {
            true => modifiers == 0 && opener.is_some_and(|word| word.is_determiner),
            false => {
                modifiers < 3
                    && opener.is_some_and(|word| word.is_determiner || word.is_connector)
                    && !ids.get(end).is_some_and(is_content)
            }
        }
    }

    fn observe(&mut self, bitext: &Aligned, pair: usize, side: usize) {
        let (ids, spans, text) =
            (bitext.corpus.pair(pair)[side], bitext.written.words(pair)[side], bitext.written.texts(pair)[side]);
        for (place, &id) in ids.iter().enumerate() {
            let is_inside = place > 0 && self.word(ids[place - 1]).role != Role::Break;
            let precedes_determiner =
                ids.get(place + 1).is_some_and(|&next| self.word(next).is_determiner && !self.word(next).is_connector);
            let is_noun =
                !precedes_determiner && self.word(id).is_content() && self.stands_as_noun(ids, place, place + 1);
            let word = &mut self.words[id as usize];
            word.in_lower_case += u32::from(spans[place].of(text).starts_with(char::is_lowercase));
            word.with_capital += u32::from(is_inside && spans[place].of(text).starts_with(char::is_uppercase));
            let lemma = &mut self.lemmas[word.lemma as usize];
            lemma.count += 1;
            lemma.as_noun += u32::from(is_noun);
            lemma.as_verb += u32::from(precedes_determiner);
        }
    }

    /// `selected` is a form of `select`, but `setting` is no form of `set`, nor `segmented` of the noun `segment`.
    fn file_participles_under_verbs(&mut self, bitext: &Aligned, side: usize) {
        let is_noun = |lemma: &Lemma| 10 * lemma.as_noun > lemma.count;
        for word in bitext.corpus.vocabularies[side].words().filter(|_| self.grammar.code == "en") {
            let is_participle = ["ed", "ing"].iter().any(|ending| word.folded().ends_with(ending));
            let verb = is_participle.then(|| self.keys.id(&self.grammar.stem(word.folded()))).flatten();
            let own = self.lemmas[self.words[word.id as usize].lemma as usize];
            if let Some(verb) = verb.filter(|&verb| !is_noun(&own) && !is_noun(&self.lemmas[verb as usize])) {
                self.words[word.id as usize].lemma = verb;
                self.lemmas[verb as usize].count += word.frequency() as u32;
            }
        }
    }

    /// By Zipf's law, count times rank is constant. Function words give that constant, as they are alike in all texts.
    fn rank_words(&mut self, bitext: &Aligned, side: usize, model: &Model) {
        let vocabulary = &bitext.corpus.vocabularies[side];
        // Single characters have a block of their own.
        let words = vocabulary
            .words()
            .filter(|word| self.words[word.id as usize].role != Role::Break && word.folded().chars().count() > 1);
        let id_of = |word: crate::counts::Word| {
            let spellings = [word.commonest_spelling(), word.folded()];
            Some((
                word.id,
                spellings.into_iter().filter_map(|spelled| model.id_of_word(spelled)).min()?,
                word.frequency(),
            ))
        };
        let known = Vec::from_iter(words.filter_map(id_of));
        let first = known.iter().map(|&(_, id, _)| id).min().unwrap_or(0);
        let mut products = Vec::new();
        for (word, id, count) in known {
            let (word, rank) = (self.words[word as usize], id - first + 1);
            let held = &mut self.lemmas[word.lemma as usize].rank;
            *held = if *held == 0 { rank } else { rank.min(*held) };
            products.extend((word.role == Role::Function).then_some(count as f32 * rank as f32));
        }
        products.sort_by(f32::total_cmp);
        self.general_count = (products.len() >= 10).then(|| products[products.len() / 2]);
    }
}
