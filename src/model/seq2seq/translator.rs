//! A loaded translator: text in, text out.

use std::path::Path;

use super::config::{Family, Shape};
use super::decoder::{Decoder, Generator, Plan};
use super::generation::{Generation, Search};
use super::languages::{end_token, prompt};
use crate::device::cpu::Arithmetic;
use crate::device::decoding::ChoiceRule;
use crate::device::{AnyBackend, Batch, Device, DeviceOptions, Needs};
use crate::error::{Error, Result};
use crate::job::{Job, Note, NoteKind, Pool, Progress, Stage, Stop};
use crate::model::batching::{TokenBudget, chunks};
use crate::model::config::Config;
use crate::model::identity::Identity;
use crate::model::locate::Cache;
use crate::model::tokenizer::{Frame, Tokenizer};
use crate::model::weights::TensorFile;
use crate::random::Random;
use crate::storage::spot_sample;
use crate::text::Token;
use crate::text::paragraphs::split_paragraph;

/// About how many times slower than encoding it is.
const DECODING_COST: usize = 16;

/// Any number of threads may use it at once.
pub struct Translator {
    network: Box<dyn Generator>,
    tokenizer: Tokenizer,
    shape: Shape,
    generation: Generation,
    budget: TokenBudget,
    identity: Identity,
    device: Device,
}

impl std::fmt::Debug for Translator {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.shape.fmt(formatter)
    }
}

/// From one language to another, in a translator's tokens.
#[derive(Debug)]
pub struct Direction {
    frame: Frame,
    start: Vec<u32>,
}

#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Translation {
    pub text: String,
    /// Those after the decoder's start token.
    pub tokens: Vec<u32>,
    /// Whether a limit on length ended it.
    pub is_cut: bool,
}

impl Translator {
    /// `name` is a folder, or a name on the Hugging Face hub.
    pub fn open(name: impl AsRef<Path>, options: DeviceOptions, job: &Job) -> Result<Self> {
        Self::open_with(name.as_ref(), options, &Cache::default(), job)
    }

    pub fn open_with(name: &Path, options: DeviceOptions, cache: &Cache, job: &Job) -> Result<Self> {
        options.check()?;
        let folder = cache.locate(name, job)?;
        let only_encodes = || Error::model("it has no decoder; mBART, NLLB and T5 can translate").at(name.display());
        let shape = Config::read(&folder)?.seq2seq.ok_or_else(only_encodes)?;
        let (generation, file) = (Generation::read(&folder, shape.vocabulary)?, TensorFile::open(&folder)?);
        let needs = Needs { cpu_arithmetic: Arithmetic::F32, footprint: shape.footprint(), runs_in_fp8: false };
        let load = |backend: &AnyBackend, _: &Pool| -> Result<Box<dyn Generator>> {
            Ok(match backend {
                AnyBackend::Cpu(cpu) => Box::new(Decoder::load(cpu.clone(), &shape, &file)?),
                AnyBackend::Cuda(cuda) => Box::new(Decoder::load(cuda.clone(), &shape, &file)?),
            })
        };
        job.begin(Stage::Load, 0)?;
        let tokenizer = || Tokenizer::open(&folder, shape.vocabulary, false);
        let (device, network, tokenizer) = Device::open_for(options, needs, job, load, tokenizer)?;
        let tokenizer = tokenizer?;
        let (budget, identity) =
            (TokenBudget::new(network.batch_tokens()), Identity::new(folder, network.batch_tokens() / DECODING_COST));
        Ok(Self { budget, identity, network, tokenizer, shape, generation, device })
    }

    pub fn device(&self) -> &Device {
        &self.device
    }

    /// For a T5 that lists no directions, and is given no prefix.
    pub fn note_on_assumed_prefix(&self, prefix: Option<&str>) -> Option<Note> {
        let text = "the model lists no tasks, so it is told \"translate X to Y:\"; `prefix` gives other words";
        let is_assumed = self.shape.family == Family::T5 && self.shape.prefixes.is_empty() && prefix.is_none();
        is_assumed.then(|| NoteKind::Warning.note(text))
    }

    /// Fails if the model does not offer it. `prefix` is what a T5 reads first, in place of what it lists.
    pub fn direction(&self, languages: [&str; 2], prefix: Option<&str>) -> Result<Direction> {
        let (frame, mut start) =
            prompt(&self.shape, &self.tokenizer, languages, prefix, self.generation.decoder_start_token_id)?;
        start.extend(self.generation.forced_bos_token_id.filter(|_| self.shape.family == Family::T5));
        match frame.len() < self.shape.positions {
            true => Ok(Direction { frame, start }),
            false => Err(Error::model("the model's length limit leaves no room for text")),
        }
    }

    /// Hands each line's translation to `consume`, in order. `total` is their number for progress reports, or zero. A
    /// line that is longer than the model's window is translated sentence by sentence.
    pub fn translate<T: AsRef<str> + Send>(
        &self,
        lines: impl Iterator<Item = Result<T>>,
        total: usize,
        (direction, search): (&Direction, &Search),
        job: &Job,
        mut consume: impl FnMut(Translation) -> Result<()>,
    ) -> Result<()> {
        search.check()?;
        job.begin(Stage::Translate, total as u64)?;
        let Some(folder) = job.folder() else {
            return self.translate_from(0, lines, (direction, search), job, consume);
        };
        let is_drawn = matches!(self.generation.rule(search).1, ChoiceRule::Sample { .. });
        let options = (direction, Search { random_seed: if is_drawn { search.random_seed } else { 0 }, ..*search });
        let (settings, mut done) = (self.identity.key(self.device.key(folder), job)?.and_options(&options), 0);
        let lines = lines.map(|line| line.map(|line| String::from(line.as_ref())));
        for piece in settings.pieces(lines, self.identity.piece_bytes, String::len) {
            let (key, lines) = piece?;
            let translate = |first: usize, lines: &[String], job: &Job| {
                let mut made = Vec::new();
                job.begin(Stage::Translate, 0)?;
                self.translate_from(done + first as u64, lines.iter().map(Ok), (direction, search), job, |found| {
                    made.push(found);
                    Ok(())
                })?;
                Ok(made)
            };
            let still_holds = |kept: Vec<Translation>| {
                // What is drawn for a line depends on its place, so that each then goes alone.
                for some in spot_sample(lines.iter()).chunks(if is_drawn { 1 } else { usize::MAX }) {
                    let texts = Vec::from_iter(some.iter().map(|&line| lines[line].clone()));
                    let fresh = translate(some[0], &texts, &job.within_stage())?;
                    if some.iter().zip(&fresh).any(|(&line, fresh)| kept.get(line) != Some(fresh)) {
                        return Ok(false);
                    }
                }
                Ok(true)
            };
            let key = key.and_options(&is_drawn.then_some(done));
            let translations =
                folder.find_or_make("translations", key, still_holds, || translate(0, &lines, &job.continued()))?;
            done += lines.len() as u64;
            job.report(Progress { done, ..job.progress() })?;
            translations.into_iter().try_for_each(&mut consume)?;
        }
        Ok(())
    }

    /// What is drawn for a line depends on its number, which counts from `first`.
    fn translate_from<T: AsRef<str> + Send>(
        &self,
        first: u64,
        lines: impl Iterator<Item = Result<T>>,
        (direction, search): (&Direction, &Search),
        job: &Job,
        mut consume: impl FnMut(Translation) -> Result<()>,
    ) -> Result<()> {
        let numbered = (first..).zip(lines).map(|(number, line)| Ok((number, line?)));
        self.device.pool().run(
            job,
            chunks(numbered, self.budget.chunk_bytes(), |(_, line): &(u64, T)| line.as_ref().len()),
            |chunk, stop| self.translate_chunk(&chunk, direction, search, stop),
            |translations| {
                let count = translations.len();
                translations.into_iter().try_for_each(&mut consume).and_then(|()| job.advance(count as u64))
            },
        )
    }

    fn pieces(&self, line: &str, room: usize) -> Result<Vec<Vec<Token>>> {
        let whole = self.tokenizer.tokenize(line, room)?;
        let sentences = match whole.len() > room {
            true => split_paragraph(line)
                .into_iter()
                .map(|sentence| self.tokenizer.tokenize(sentence, usize::MAX))
                .collect::<Result<_>>()?,
            false => vec![whole],
        };
        Ok(sentences.iter().flat_map(|tokens| tokens.chunks(room)).map(<[Token]>::to_vec).collect())
    }

    fn plan<'a>(&'a self, start: &'a [u32], search: &Search) -> Result<Plan<'a>> {
        let (width, rule) = self.generation.rule(search);
        Ok(Plan {
            start,
            end: end_token(&self.tokenizer)?,
            width,
            rule,
            generation: &self.generation,
            sentences: Vec::new(),
        })
    }

    fn translate_chunk(
        &self,
        lines: &[(u64, impl AsRef<str>)],
        direction: &Direction,
        search: &Search,
        stop: &Stop,
    ) -> Result<Vec<Translation>> {
        let (Direction { frame, start }, mut pieces) = (direction, Vec::new());
        for (place, (number, line)) in lines.iter().enumerate() {
            let mut seeds = Random(Random(search.random_seed).next_u64() ^ Random(*number).next_u64().rotate_left(32));
            let found = self.pieces(line.as_ref(), self.shape.positions - frame.len())?;
            pieces.extend(found.into_iter().map(|tokens| (place, seeds.next_u64(), tokens)));
        }
        let limit = |piece: usize| self.generation.limit(search, pieces[piece].2.len()).min(self.shape.positions);
        let (mut plan, mut generated) = (self.plan(start, search)?, vec![Vec::new(); pieces.len()]);
        let costs: Vec<usize> = pieces.iter().map(|(.., tokens)| (frame.len() + tokens.len()) * plan.width).collect();
        self.budget.pack(&costs, |members| {
            let mut batch = Batch::default();
            members.iter().for_each(|&piece| batch.push(frame.around(&pieces[piece].2)));
            plan.sentences = members.iter().map(|&piece| (limit(piece), pieces[piece].1)).collect();
            members
                .iter()
                .zip(self.network.generate(&batch, &plan, stop)?)
                .for_each(|(&piece, tokens)| generated[piece] = tokens);
            Ok(())
        })?;
        let mut translations = vec![Translation::default(); lines.len()];
        for (piece, tokens) in generated.into_iter().enumerate() {
            let whole = &mut translations[pieces[piece].0];
            whole.text.extend([if whole.text.is_empty() { "" } else { " " }, &self.tokenizer.text_of(&tokens)?]);
            whole.is_cut |= tokens.len() == limit(piece);
            whole.tokens.extend(tokens);
        }
        Ok(translations)
    }

    /// The logits of the token after `decoded`, which begins with the decoder's start token. It is for comparing
    /// the network with other implementations.
    pub fn logits(&self, source: &str, direction: &Direction, decoded: &[u32]) -> Result<Vec<f32>> {
        let mut batch = Batch::default();
        batch.push(direction.frame.around(&self.tokenizer.tokenize(source, usize::MAX)?));
        let plan = Plan { sentences: vec![(decoded.len() + 1, 0)], ..self.plan(decoded, &Search::default())? };
        self.network.logits(&batch, &plan)
    }
}
