//! Text to subwords, a word at a time, with each distinct word worked out once.

use std::hash::BuildHasher;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{PoisonError, RwLock};

use foldhash::HashMap;
use foldhash::fast::RandomState;
use tokenizers::normalizers::{Lowercase, NFC, NormalizerWrapper, Sequence};
use tokenizers::{DecoderWrapper, Encoding, Model, PostProcessorWrapper, PreTokenizerWrapper, TokenizerImpl};

use super::subwords::Subwords;
use super::vocabulary::{VOCABULARY_FILE, described};
use crate::error::{Error, Result};
use crate::text::{Span, Token, split_at_spaces};

pub const TOKENIZER_FILE: &str = "tokenizer.json";

const SHARDS: usize = 64;
/// A full shard starts afresh.
const WORDS_PER_SHARD: usize = 7000;
/// An estimate of the memory that a cached word takes.
const WORD_BYTES: usize = 160;
const LONGEST_CACHED_WORD: usize = 64;

type Pipeline = TokenizerImpl<Subwords, NormalizerWrapper, PreTokenizerWrapper, PostProcessorWrapper, DecoderWrapper>;
type Shard = RwLock<HashMap<Box<str>, Box<[Token]>>>;

/// The special tokens around a sentence.
#[derive(Clone, Debug, PartialEq)]
pub struct Frame {
    pub before: Vec<u32>,
    pub after: Vec<u32>,
}

impl Frame {
    pub fn len(&self) -> usize {
        self.before.len() + self.after.len()
    }

    /// The ids that the model takes for these subwords.
    pub fn around(&self, tokens: &[Token]) -> impl Iterator<Item = u32> {
        self.before.iter().copied().chain(tokens.iter().map(|token| token.id)).chain(self.after.iter().copied())
    }
}

pub struct Tokenizer {
    inner: Pipeline,
    /// The one that `tokenizer.json` gives.
    pub frame: Frame,
    /// Special tokens that text must never become, even where it spells them.
    reserved: Vec<u32>,
    cache: Vec<Shard>,
    words_per_shard: AtomicUsize,
    hasher: RandomState,
}

impl Tokenizer {
    pub fn open(folder: &Path, vocabulary: usize, lower_case: bool) -> Result<Self> {
        let mut path = folder.join(TOKENIZER_FILE);
        let description = if path.symlink_metadata().is_ok() {
            std::fs::read_to_string(&path).map_err(|cause| Error::model(cause).at(path.display()))?
        } else {
            path = folder.join(VOCABULARY_FILE);
            described(folder)?
        };
        Self::read(description, vocabulary, lower_case).map_err(|cause| Error::model(cause).at(path.display()))
    }

    fn read(description: String, vocabulary: usize, lower_case: bool) -> tokenizers::Result<Self> {
        let mut inner = serde_json::from_str::<Pipeline>(&description)?;
        drop(description);
        inner.with_padding(None).with_truncation(None)?;
        inner.set_encode_special_tokens(true);
        let mut steps: Vec<NormalizerWrapper> = vec![NFC.into()];
        steps.extend(lower_case.then(|| Lowercase.into()));
        steps.extend(inner.get_normalizer().cloned());
        inner.with_normalizer(Some(Sequence::new(steps)))?;

        let added = inner.get_added_tokens_decoder();
        let size = added.keys().map(|&id| id as usize + 1).fold(inner.get_model().get_vocab_size(), usize::max);
        if size > vocabulary {
            return Err(format!("{size} tokens, but the model has only {vocabulary}").into());
        }
        let unknown = inner.encode_fast("\u{10ffd}\u{1d11e}", false)?;
        let reserved = added.iter().filter(|(id, token)| token.special && !unknown.get_ids().contains(id));
        let reserved = reserved.map(|(&id, _)| id).collect();

        let framed = inner.encode_fast("a the", true)?;
        let is_special = |special: &&u32| **special == 1;
        let before = framed.get_special_tokens_mask().iter().take_while(is_special).count();
        let after = framed.get_special_tokens_mask()[before..].iter().rev().take_while(is_special).count();
        let (start, rest) = framed.get_ids().split_at(before);
        let (words, end) = rest.split_at(rest.len() - after);

        let cache = (0..SHARDS).map(|_| Shard::default()).collect();
        let tokenizer = Self {
            inner,
            frame: Frame { before: start.into(), after: end.into() },
            reserved,
            cache,
            words_per_shard: WORDS_PER_SHARD.into(),
            hasher: RandomState::default(),
        };
        if !tokenizer.tokenize("a the", usize::MAX)?.iter().map(|token| &token.id).eq(words) {
            return Err("a tokenizer whose pieces depend on the spaces between words is not supported".into());
        }
        Ok(tokenizer)
    }

    pub fn limit_cache(&self, bytes: usize) {
        self.words_per_shard.store(WORDS_PER_SHARD.min(bytes / SHARDS / WORD_BYTES), Relaxed);
    }

    /// An estimate, without the cache.
    pub fn bytes(&self) -> usize {
        self.inner.get_model().bytes()
    }

    pub fn id_of(&self, token: &str) -> Option<u32> {
        self.inner.token_to_id(token)
    }

    pub fn added_tokens(&self) -> impl Iterator<Item = (String, u32)> + use<> {
        self.inner.get_added_tokens_decoder().into_iter().map(|(id, token)| (token.content, id))
    }

    /// Without special tokens.
    pub fn text_of(&self, ids: &[u32]) -> Result<String> {
        self.inner.decode(ids, true).map_err(|cause| Error::model(cause).at("tokenizer"))
    }

    /// Stops at the first word that takes the count past `limit`.
    pub fn tokenize(&self, text: &str, limit: usize) -> Result<Vec<Token>> {
        self.tokenize_words(text, split_at_spaces(text), limit)
    }

    pub fn tokenize_words(&self, text: &str, words: impl Iterator<Item = Span>, limit: usize) -> Result<Vec<Token>> {
        let mut tokens = Vec::with_capacity(limit.min(text.len() / 3));
        for span in words {
            let mut append = |pieces: &[Token]| {
                tokens.extend(pieces.iter().map(|piece| Token { anchor: span.start + piece.anchor, ..*piece }));
            };
            let word = span.of(text);
            let shard = &self.cache[self.hasher.hash_one(word) as usize % SHARDS];
            let known = shard.read().unwrap_or_else(PoisonError::into_inner).get(word).map(|pieces| append(pieces));
            if known.is_none() {
                let pieces = self.split(word, limit)?;
                append(&pieces);
                if word.len() <= LONGEST_CACHED_WORD {
                    let mut shard = shard.write().unwrap_or_else(PoisonError::into_inner);
                    if shard.len() >= self.words_per_shard.load(Relaxed) {
                        shard.clear();
                    }
                    shard.insert(word.into(), pieces.into());
                }
            }
            if tokens.len() > limit {
                break;
            }
        }
        Ok(tokens)
    }

    fn encode(&self, text: &str) -> Result<Encoding> {
        self.inner.encode(text, false).map_err(|cause| Error::model(cause).at("tokenizer"))
    }

    fn split(&self, word: &str, limit: usize) -> Result<Vec<Token>> {
        // Text without spaces can be one huge word, and no subword is anywhere near this long.
        let word = &word[..word.floor_char_boundary(limit.saturating_add(1).saturating_mul(LONGEST_CACHED_WORD))];
        let encoding = self.encode(word)?;
        let mut pieces = Vec::with_capacity(encoding.len());
        for ((&id, &(_, end)), spelled) in
            encoding.get_ids().iter().zip(encoding.get_offsets()).zip(encoding.get_tokens())
        {
            let anchor = end.saturating_sub(1) as u32;
            if self.reserved.contains(&id) {
                let letters = spelled.chars().filter_map(|letter| self.inner.token_to_id(&letter.to_string()));
                pieces.extend(letters.map(|id| Token { id, anchor }));
            } else {
                pieces.push(Token { id, anchor });
            }
        }
        Ok(pieces)
    }
}
