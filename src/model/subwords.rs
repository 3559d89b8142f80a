//! The vocabulary of a tokenizer, and the two usual ways of cutting a word into its entries.
//!
//! The tokenizers crate does all else. Its own WordPiece and Unigram take most of a second and hundreds of megabytes to
//! load a multilingual vocabulary, and so these stand in for them. They give the same subwords.

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde::de::{Error as _, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;
use tokenizers::models::TrainerWrapper;
use tokenizers::{Model, ModelWrapper, Result, Token};

use crate::counts::Names;

/// What SentencePiece takes off the lowest score for a character that it lacks.
const UNKNOWN_PENALTY: f64 = 10.0;
/// Estimates of the memory that an entry takes here, and in the crate's models.
const ENTRY_BYTES: [usize; 2] = [80, 1250];

#[expect(clippy::large_enum_variant, reason = "a model has only one")]
pub enum Subwords {
    Own(Vocabulary, Method),
    Other(Box<ModelWrapper>),
}

#[derive(Default)]
pub struct Vocabulary {
    names: Names,
    /// The id of each name, and the name of each id.
    ids: Vec<u32>,
    places: Vec<Option<u32>>,
    longest: usize,
}

pub enum Method {
    /// The longest entry that fits, again and again (Wu et al. 2016).
    WordPiece { unknown: String, prefix: String, most_characters: usize },
    /// The entries whose scores have the greatest sum (Kudo 2018).
    Unigram { unknown: u32, scores: Vec<f64>, unknown_score: f64 },
}

impl Vocabulary {
    /// Of two ids for one name, the later holds.
    fn add(&mut self, name: &str, id: u32) -> crate::Result<()> {
        let place = self.names.add(name)?;
        self.ids.resize(self.names.iter().len(), id);
        self.ids[place as usize] = id;
        self.places.try_reserve((id as usize + 1).saturating_sub(self.places.len()))?;
        self.places.resize(self.places.len().max(id as usize + 1), None);
        self.places[id as usize] = Some(place);
        self.longest = self.longest.max(name.len());
        Ok(())
    }

    fn id(&self, name: &str) -> Option<u32> {
        self.names.id(name).map(|place| self.ids[place as usize])
    }

    /// Where an entry that starts at `start` might end, nearest first.
    fn ends(&self, word: &str, start: usize) -> impl DoubleEndedIterator<Item = usize> {
        (start + 1..=word.len().min(start + self.longest)).filter(|&end| word.is_char_boundary(end))
    }

    fn longest_first(&self, word: &str, prefix: &str) -> Option<Vec<Token>> {
        let (mut tokens, mut start) = (Vec::new(), 0);
        while start < word.len() {
            let mut name = String::from(if start == 0 { "" } else { prefix });
            let before = name.len();
            name.push_str(&word[start..]);
            let (id, end) =
                self.ends(word, start).rev().find_map(|end| Some((self.id(&name[..before + end - start])?, end)))?;
            name.truncate(before + end - start);
            tokens.push(Token::new(id, name, (start, end)));
            start = end;
        }
        Some(tokens)
    }

    fn best_sum(&self, word: &str, scores: &[f64], unknown: u32, unknown_score: f64) -> Vec<Token> {
        // For the word up to each byte: the best sum, and its last entry's start and id.
        let mut best: Vec<Option<(f64, usize, u32)>> = vec![None; word.len() + 1];
        for (start, character) in word.char_indices() {
            let (so_far, next) = (best[start].map_or(0.0, |(sum, ..)| sum), start + character.len_utf8());
            let mut offer = |end: usize, id: u32, score: f64| {
                if best[end].is_none_or(|(sum, ..)| so_far + score > sum) {
                    best[end] = Some((so_far + score, start, id));
                }
            };
            for end in self.ends(word, start) {
                self.id(&word[start..end]).into_iter().for_each(|id| offer(end, id, scores[id as usize]));
            }
            if self.id(&word[start..next]).is_none() {
                offer(next, unknown, unknown_score);
            }
        }
        let (mut tokens, mut end) = (Vec::new(), word.len());
        while let Some((_, mut start, id)) = best[end] {
            // A run of unknown characters is one token.
            while let Some((_, earlier, _)) = best[start].filter(|before| id == unknown && before.2 == unknown) {
                start = earlier;
            }
            tokens.push(Token::new(self.id(&word[start..end]).unwrap_or(id), word[start..end].into(), (start, end)));
            end = start;
        }
        tokens.reverse();
        tokens
    }
}

impl Subwords {
    /// An estimate.
    pub fn bytes(&self) -> usize {
        self.get_vocab_size() * ENTRY_BYTES[usize::from(matches!(self, Self::Other(_)))]
    }
}

impl Model for Subwords {
    type Trainer = TrainerWrapper;

    fn tokenize(&self, word: &str) -> Result<Vec<Token>> {
        match self {
            Self::Own(vocabulary, Method::WordPiece { unknown, prefix, most_characters }) => {
                let fits = word.chars().count() <= *most_characters;
                if let Some(tokens) = fits.then(|| vocabulary.longest_first(word, prefix)).flatten() {
                    return Ok(tokens);
                }
                let id = vocabulary.id(unknown).ok_or_else(|| format!("the vocabulary lacks {unknown}"))?;
                Ok(vec![Token::new(id, unknown.clone(), (0, word.len()))])
            }
            Self::Own(vocabulary, Method::Unigram { unknown, scores, unknown_score }) => {
                Ok(vocabulary.best_sum(word, scores, *unknown, *unknown_score))
            }
            Self::Other(model) => model.tokenize(word),
        }
    }

    fn token_to_id(&self, token: &str) -> Option<u32> {
        match self {
            Self::Own(vocabulary, _) => vocabulary.id(token),
            Self::Other(model) => model.token_to_id(token),
        }
    }

    fn id_to_token(&self, id: u32) -> Option<String> {
        match self {
            Self::Own(Vocabulary { names, places, .. }, _) => Some(names.name((*places.get(id as usize)?)?).into()),
            Self::Other(model) => model.id_to_token(id),
        }
    }

    fn get_vocab(&self) -> HashMap<String, u32> {
        (0..self.get_vocab_size() as u32).filter_map(|id| Some((self.id_to_token(id)?, id))).collect()
    }

    fn get_vocab_size(&self) -> usize {
        match self {
            Self::Own(vocabulary, _) => vocabulary.places.len(),
            Self::Other(model) => model.get_vocab_size(),
        }
    }

    fn save(&self, _folder: &Path, _prefix: Option<&str>) -> Result<Vec<PathBuf>> {
        Err("libbli only reads tokenizers".into())
    }

    /// The trait asks for one. Nothing here trains.
    fn get_trainer(&self) -> TrainerWrapper {
        TrainerWrapper::BpeTrainer(Default::default())
    }
}

/// The `model` of a `tokenizer.json`. Old files give no type, so a method is known by its settings.
#[derive(Deserialize)]
struct Stored<'a> {
    #[serde(borrow)]
    vocab: &'a RawValue,
    unk_token: Option<String>,
    continuing_subword_prefix: Option<String>,
    max_input_chars_per_word: Option<usize>,
    unk_id: Option<u32>,
    #[serde(default)]
    byte_fallback: bool,
}

/// Borrowed from the file, unless it has escapes.
#[derive(Deserialize)]
struct Name<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'de> Visitor<'de> for Vocabulary {
    type Value = Self;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("a map of subwords to ids")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut entries: A) -> std::result::Result<Self, A::Error> {
        while let Some((Name(name), id)) = entries.next_entry()? {
            self.add(&name, id).map_err(A::Error::custom)?;
        }
        Ok(self)
    }
}

fn read(model: &str) -> Result<Subwords> {
    let mut vocabulary = Vocabulary::default();
    Ok(match serde_json::from_str(model)? {
        Stored {
            vocab,
            unk_token: Some(unknown),
            continuing_subword_prefix: Some(prefix),
            max_input_chars_per_word: Some(most_characters),
            ..
        } => Subwords::Own(vocab.deserialize_map(vocabulary)?, Method::WordPiece { unknown, prefix, most_characters }),
        Stored { vocab, unk_id: Some(unknown), byte_fallback: false, .. } => {
            let entries = Vec::<(Name, f64)>::deserialize(vocab)?;
            if unknown as usize >= entries.len() {
                return Err("unk_id lies outside the vocabulary".into());
            }
            entries.iter().zip(0..).try_for_each(|((name, _), id)| vocabulary.add(&name.0, id))?;
            let scores = Vec::from_iter(entries.iter().map(|entry| entry.1));
            let unknown_score = scores.iter().copied().fold(f64::INFINITY, f64::min) - UNKNOWN_PENALTY;
            Subwords::Own(vocabulary, Method::Unigram { unknown, scores, unknown_score })
        }
        _ => Subwords::Other(serde_json::from_str(model)?),
    })
}

impl<'de> Deserialize<'de> for Subwords {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        read(<&RawValue>::deserialize(deserializer)?.get()).map_err(D::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::random::Random;

    /// Of few letters, so that entries overlap and tie. The last two letters are in no entry.
    fn word(random: &mut Random, letters: usize, longest: usize) -> String {
        (0..=random.below(longest)).map(|_| ['a', 'b', 'é', '語', '"', 'x', '𝄞'][random.below(letters)]).collect()
    }

    #[test]
    fn subwords_are_those_of_the_crate() {
        for seed in 0..60 {
            let random = &mut Random(seed);
            let mut names = Vec::from_iter((0..5 + 2 * seed).map(|_| word(random, 5, 4)));
            names.insert(3, "<unk>".into());
            let scored = Vec::from_iter(names.iter().map(|name| (name, -(random.below(4) as f64))));
            let marked = names.iter().flat_map(|name| [name.clone(), format!("##{name}")]);
            let marked =
                std::collections::BTreeSet::from_iter(marked.filter(|name| name == "<unk>" || random.below(4) > 0));
            let numbered = HashMap::<_, u32>::from_iter(marked.into_iter().zip(0..));
            let models = [
                json!({"unk_id": 3, "vocab": scored}),
                json!({"type": "WordPiece", "unk_token": "<unk>", "continuing_subword_prefix": "##",
                    "max_input_chars_per_word": 9, "vocab": numbered}),
            ];
            for model in models.map(|model| model.to_string()) {
                let (ours, theirs): (_, ModelWrapper) = (read(&model).unwrap(), serde_json::from_str(&model).unwrap());
                assert!(matches!(ours, Subwords::Own(..)));
                assert_eq!((ours.get_vocab(), ours.get_vocab_size()), (theirs.get_vocab(), theirs.get_vocab_size()));
                let odd = ["", "<unk>", "x<unk>a"].map(String::from);
                for word in (0..300).map(|number| word(random, 5 + number % 3, 12)).chain(odd) {
                    assert_eq!(ours.tokenize(&word).unwrap(), theirs.tokenize(&word).unwrap(), "{word} in {model}");
                }
            }
        }
    }
}
