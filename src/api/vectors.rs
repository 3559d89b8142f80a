//! Static word vectors: training them, mapping them, and a lexicon from them.

use std::path::Path;

use super::call::Call;
use super::context::Need;
use super::files::Files;
use super::lexicon_outputs::LexiconOutputs;
use super::options::Step::{
    self, Columns, Cut, Device, Joint, LexiconFile, Mapping, Random, Seed, SideFiles, Training,
};
use super::spec::{BITEXT, Input, MainOutput, Spec, Spelling, TEXT};
use crate::counts::Tokens;
use crate::error::{Error, Result};
use crate::formats::output::{Complete, OutputFile, name_together};
use crate::formats::source::extension;
use crate::formats::word2vec;
use crate::induce::Induced;
use crate::job::{Pool, Stage};
use crate::lexicon::LexiconOptions;
use crate::text::{Sentences, counted};
use crate::vectors::{self, JointMethod, MapOptions, Supervision, WordVectors};

const VECTORS: &[Input] =
    &[Input::new("SOURCE", "The source language's word vectors"), Input::new("TARGET", "The target language's")];
const EXTENSIONS: &[&str] = &["vec", "txt", "bin"];

pub const TRAIN: Spec = Spec {
    command: "vectors train",
    inputs: &[TEXT],
    output: MainOutput::File,
    steps: &[&[Random, Step::Words, Training]],
    spellings: &[],
    run: train,
};

pub const MAP: Spec = Spec {
    command: "vectors map",
    inputs: VECTORS,
    output: MainOutput::None,
    steps: &[&[Random, SideFiles, Step::Vocabulary, Seed, Mapping, Step::Supervision, Device]],
    spellings: &[("source_output", Spelling::Argument), ("target_output", Spelling::Argument)],
    run: map,
};

pub const JOINT: Spec = Spec {
    command: "vectors joint",
    inputs: BITEXT,
    output: MainOutput::None,
    steps: &[&[Random, SideFiles, Columns, Step::Words, Training, Joint]],
    spellings: &[("joint_method", Spelling::Flag("method"))],
    run: train_jointly,
};

pub const LEXICON: Spec = Spec {
    command: "vectors lexicon",
    inputs: VECTORS,
    output: MainOutput::Lexicon,
    steps: &[&[LexiconFile, Step::Vocabulary, Cut, Step::VectorRetrieval, Device]],
    spellings: &[],
    run: lexicon,
};

/// In word2vec's text form or, by the extension, its binary one.
struct VectorOutput {
    file: OutputFile,
    is_binary: bool,
}

impl VectorOutput {
    fn new(file: OutputFile, path: Option<&Path>) -> Self {
        Self { file, is_binary: path.is_some_and(|path| extension(path) == "bin") }
    }

    fn open_both(call: &Call, files: &Files) -> Result<[Self; 2]> {
        let (Some(source), Some(target)) = (&call.options.source_output, &call.options.target_output) else {
            return Err(Error::argument("name the results with `source_output` and `target_output`"));
        };
        let open = |path| Ok::<_, Error>(Self::new(files.open(path, EXTENSIONS)?, Some(path)));
        Ok([open(source)?, open(target)?])
    }

    fn complete(self, vectors: &WordVectors) -> Result<Complete> {
        self.file.complete_with(|out| word2vec::write(out, vectors, self.is_binary))
    }

    fn write<const N: usize>(call: &Call, outputs: [Self; N], vectors: &[WordVectors; N]) -> Result<()> {
        call.job.begin(Stage::Write, 0)?;
        let complete = outputs.into_iter().zip(vectors).map(|(output, vectors)| output.complete(vectors));
        name_together(complete.collect::<Result<_>>()?)
    }
}

pub(super) fn tokens_of(call: &Call, text: &Sentences, pool: &Pool) -> Result<Tokens> {
    Tokens::of(&text.to_vec(), call.options.is_tokenised(), pool, &call.job)
}

fn read_both(call: &Call, files: &Files) -> Result<[WordVectors; 2]> {
    let most = call.options.vocabulary_limit().unwrap_or(usize::MAX);
    Ok([word2vec::read(&files.input(0), most, &call.job)?, word2vec::read(&files.input(1), most, &call.job)?])
}

fn train(call: &Call, files: &Files) -> Result<()> {
    let (options, context) = (call.recipe()?.vectors.train, call.context(Need::Threads)?);
    let output = VectorOutput::new(files.open_output(EXTENSIONS)?, files.output_path());
    let (corpus, pool) = (files.input(0).read_corpus(&call.job)?, context.engine().pool());
    call.job.plan(&[(Stage::Train, 1.0)]);
    let vectors = vectors::train(&tokens_of(call, &corpus.sentences, pool)?, &options, pool, &call.job)?;
    call.job.count("words", vectors.words.len());
    call.job.summarise(counted(vectors.words.len(), "word"));
    VectorOutput::write(call, [output], &[vectors])
}

fn map(call: &Call, files: &Files) -> Result<()> {
    let (options, seed) = (call.options, call.recipe()?.lexicon.seed);
    let supervision = match &seed {
        Some(seed) if options.self_learning => Supervision::Start(seed),
        Some(seed) => {
            call.refuse_steps(&[Mapping], "the seed lexicon alone gives the mapping, unless `self_learning` is on")?;
            Supervision::Only(seed)
        }
        None => {
            call.refuse_named(&["self_learning"], "it starts from `seed_lexicon_file`")?;
            if options.identical { Supervision::Identical } else { Supervision::None }
        }
    };
    let (outputs, context) = (VectorOutput::open_both(call, files)?, call.context(Need::Device)?);
    let options = MapOptions { supervision, vocabulary: options.map_vocabulary, random_seed: options.seed() };
    call.job.plan(&[(Stage::Map, 1.0)]);
    let mapped = vectors::map(context.engine().device()?, read_both(call, files)?, &options, &call.job)?;
    let (iterations, agreement) = (counted(mapped.iterations, "iteration"), 100.0 * f64::from(mapped.agreement));
    call.job.count("iterations", mapped.iterations);
    call.job.record(|report| report.counts.push(("agreement", agreement)));
    call.job.summarise(format!("{iterations}, {agreement:.0}% of neighbours agree"));
    VectorOutput::write(call, outputs, &mapped.vectors)
}

fn train_jointly(call: &Call, files: &Files) -> Result<()> {
    let (options, context) = (call.recipe()?.vectors, call.context(Need::Threads)?);
    if options.joint == JointMethod::Sentid {
        call.refuse_named(&["window"], "sentid has no context of words")?;
    }
    let outputs = VectorOutput::open_both(call, files)?;
    let ([sources, targets], pool) = (files.bitext()?.read_sides(&call.job)?, context.engine().pool());
    let tokens = [tokens_of(call, &sources, pool)?, tokens_of(call, &targets, pool)?];
    let vectors = vectors::train_jointly(&tokens, options.joint, &options.train, pool, &call.job)?;
    let [source_words, target_words] = vectors.each_ref().map(|side| side.words.len());
    call.job.count("source_words", source_words);
    call.job.count("target_words", target_words);
    call.job.summarise(format!("{source_words} and {}", counted(target_words, "word")));
    VectorOutput::write(call, outputs, &vectors)
}

fn lexicon(call: &Call, files: &Files) -> Result<()> {
    let outputs = LexiconOutputs::open(call, files)?;
    if outputs.has_table() {
        return Err(Error::argument("word vectors give no lexical table"));
    }
    let context = call.context(Need::Device)?;
    let options = LexiconOptions { top: Some(call.options.top.unwrap_or(1)), ..call.recipe()?.lexicon };
    let retrieval = call.options.vector_retrieval.unwrap_or_default();
    let mut lexicon =
        vectors::lexicon(context.engine().device()?, read_both(call, files)?, retrieval, &options, &call.job)?;
    lexicon.languages = call.options.languages();
    call.job.count("entries", lexicon.entries.len());
    call.job.summarise(counted(lexicon.entries.len(), "entry"));
    outputs.write(call, files, Induced { lexicon, ..Induced::default() })
}
