//! The requests that go from files to files.

use std::path::PathBuf;

use super::call::Call;
use super::files::{Files, Output};
use super::spec::{MainOutput, Spec};
use super::{
    align, check, convert, documents, embed, eval, filter, induce, lexicon, mine, models, project, score, smt, terms,
    translate, vectors,
};
use crate::choice::choice;
use crate::error::{Error, Result};
use crate::induce::Induced;

choice! {
    /// A job from files to files. Each is the command of that name.
    pub enum Request as "request" {
        /// A lexicon from two monolingual files: source, target, score and count.
        Induce = 1,
        /// A lexicon from sentence pairs of raw text: source, target, score and count.
        Lexicon = 2,
        /// One line of zero-based i-j word links per sentence pair, with words split at spaces.
        Align = 3,
        /// The sentences of two files that translate each other, best first: score, source and target.
        Mine = 4,
        /// How well given pairs translate each other, in input order: score, source and target.
        Score = 5,
        /// One unit-length f32 vector per line, as a NumPy .npy file.
        Embed = 6,
        /// One translation per line, by an mBART, NLLB or T5 model.
        Translate = 7,
        /// fastText's skip-gram word vectors with subwords.
        VectorsTrain = 8,
        /// Two languages' word vectors mapped into one space, by VecMap.
        VectorsMap = 9,
        /// Both languages' word vectors trained in one space, on sentence pairs.
        VectorsJoint = 10,
        /// A lexicon from word vectors that share a space.
        VectorsLexicon = 11,
        /// A folder with a phrase table and a language model for each direction, from monolingual text.
        SmtTrain = 12,
        /// One phrase-based translation per line, as tokens between spaces.
        SmtTranslate = 13,
        /// Each line's log probability, to base 10, under an ARPA language model.
        SmtScore = 14,
        /// Alignment error rate, precision and recall. In gold, i-j is a sure link and ipj a possible one.
        EvalAlign = 15,
        /// Precision, recall and F1 of pairs mined with line numbers. Gold has two tab-separated line numbers.
        EvalMine = 16,
        /// P@1, P@5, P@10, F1 and coverage over every source word of the gold lexicon.
        EvalLexicon = 17,
        /// Accuracy and coverage of word vectors on lines of four words: a is to b as c is to d.
        EvalAnalogy = 18,
        /// Corpus BLEU of translations, on the tokens between spaces.
        EvalBleu = 19,
        /// A model in the cache, with every file checked. The output is the path of its folder.
        ModelFetch = 20,
        /// A model as a small folder that needs no network.
        ModelExport = 21,
        /// A termbase from memories, bitexts or two monolingual files: best terms first, with their variants.
        Terms = 22,
        /// Lexicons and termbases merged, or in another format.
        Convert = 23,
        /// The segments whose translation lacks a glossary's term: line, term, translation, source and target.
        Check = 24,
        /// The sentence pairs of a document and its translation, in order: score, source and target.
        AlignSentences = 25,
        /// The good pairs of a corpus or memory, unchanged and in order.
        Filter = 26,
        /// From a tagged source and a plain target, the target with the source's tags, a line each.
        Project = 27,
    }
}

impl Request {
    pub fn spec(self) -> &'static Spec {
        match self {
            Self::Induce => &induce::SPEC,
            Self::Lexicon => &lexicon::SPEC,
            Self::Align => &align::SPEC,
            Self::Mine => &mine::SPEC,
            Self::Score => &score::SPEC,
            Self::Embed => &embed::SPEC,
            Self::Translate => &translate::SPEC,
            Self::VectorsTrain => &vectors::TRAIN,
            Self::VectorsMap => &vectors::MAP,
            Self::VectorsJoint => &vectors::JOINT,
            Self::VectorsLexicon => &vectors::LEXICON,
            Self::SmtTrain => &smt::TRAIN,
            Self::SmtTranslate => &smt::TRANSLATE,
            Self::SmtScore => &smt::SCORE,
            Self::EvalAlign => &eval::ALIGN,
            Self::EvalMine => &eval::MINE,
            Self::EvalLexicon => &eval::LEXICON,
            Self::EvalAnalogy => &eval::ANALOGY,
            Self::EvalBleu => &eval::BLEU,
            Self::ModelFetch => &models::FETCH,
            Self::ModelExport => &models::EXPORT,
            Self::Terms => &terms::SPEC,
            Self::Convert => &convert::SPEC,
            Self::Check => &check::SPEC,
            Self::AlignSentences => &documents::SPEC,
            Self::Filter => &filter::SPEC,
            Self::Project => &project::SPEC,
        }
    }

    /// Returns the lexicon, if the output is [`Output::Memory`].
    pub fn run(self, call: &Call, inputs: &[PathBuf], output: &Output) -> Result<Option<Induced>> {
        let spec = self.spec();
        let needed = spec.inputs.iter().filter(|input| !input.is_optional).count();
        let most = if spec.inputs.iter().any(|input| input.is_repeated) { usize::MAX } else { spec.inputs.len() };
        if !(needed..=most).contains(&inputs.len()) {
            let names = Vec::from_iter(spec.inputs.iter().map(|input| input.name)).join(" and ");
            return Err(Error::argument(format!("{} reads {names}, but has {} inputs", spec.command, inputs.len())));
        }
        let misfit = match (spec.output, output) {
            (MainOutput::Lexicon, _) => None,
            (_, Output::Memory) => Some("makes no lexicon"),
            (MainOutput::None, Output::Path(_)) => Some("has no output but `source_output` and `target_output`"),
            _ => None,
        };
        if let Some(misfit) = misfit {
            return Err(Error::argument(format!("{} {misfit}", spec.command)));
        }
        call.refuse_if(|option| !spec.takes(option), &format!("{} does not take it", spec.command))?;
        let files = Files::new(call, inputs, output)?;
        (spec.run)(call, &files)?;
        Ok(files.lexicon.take())
    }
}
