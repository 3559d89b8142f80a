//! The flags of alignment and of lexicons, and saving what those stages train.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;

use bli::align::{AlignOptions, Level, Method, Symmetrization, TrainedAligner};
use bli::formats::lexicon::LexiconFormat;
use bli::formats::lines::TextFile;
use bli::formats::output::OutputFile;
use bli::formats::source::Reading;
use bli::formats::{lexicon, trained};
use bli::induce::{InduceOptions, Induced, Preset};
use bli::lexicon::{Filter, LexiconOptions, Tables};
use bli::{Error, Result};

use crate::console::Console;
use crate::early::EarlyFiles;
use crate::output::{OutputFlag, OutputPath, open_if_named};

#[derive(clap::Args)]
#[command(next_help_heading = "Alignment")]
pub struct AlignFlags {
    /// The encoder layer to compare, or a range such as 5-7 to average [default: the model's best]
    #[arg(long, value_name = "N", value_parser = parse_layers)]
    layer: Option<RangeInclusive<usize>>,
    /// What is compared
    #[arg(long, value_enum, default_value_t)]
    level: Level,
    /// From 0 to 1: how much argmax, itermax and match prefer words at similar positions
    #[arg(long, value_name = "X", default_value_t = 0.0)]
    distortion: f32,
    /// From 0 to 1: what a context or softmax link must exceed [default: what suits the model]
    #[arg(long, value_name = "X")]
    link_threshold: Option<f32>,
    /// How fast-align combines its two directions
    #[arg(long, value_enum, value_name = "HEURISTIC", default_value_t)]
    symmetrize: Symmetrization,
    /// Save what mlp or fast-align learns
    #[arg(long, value_name = "FILE")]
    save_aligner: Option<OutputPath>,
    /// Use a saved aligner, and train none
    #[arg(long, value_name = "FILE", conflicts_with = "save_aligner")]
    load_aligner: Option<PathBuf>,
}

fn parse_layers(text: &str) -> Result<RangeInclusive<usize>> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    match (first.parse(), last.parse()) {
        (Ok(first), Ok(last)) if first <= last => Ok(first..=last),
        _ => Err(Error::argument("expected a number, or a range such as 5-7")),
    }
}

impl AlignFlags {
    pub fn options(&self, method: Option<Method>, random_seed: u64, preset: AlignOptions) -> Result<AlignOptions> {
        let trained =
            self.load_aligner.as_ref().map(|path| trained::load(path, TrainedAligner::restore)).transpose()?;
        let options = AlignOptions {
            method: method.or(trained.as_ref().map(TrainedAligner::method)).unwrap_or(preset.method),
            layers: self.layer.clone(),
            level: self.level,
            distortion: self.distortion,
            threshold: self.link_threshold,
            symmetrization: self.symmetrize,
            trained: trained.map(Arc::new),
            random_seed,
            ..preset
        };
        if self.save_aligner.is_some() && !options.method.is_trained() {
            return Err(Error::argument("only mlp and fast-align learn anything that --save-aligner could save"));
        }
        options.check().map(|()| options)
    }

    pub fn early_files(&self) -> Result<EarlyFiles> {
        Ok(EarlyFiles { aligner: open_if_named(&self.save_aligner, TRAINED)?, bitext: None })
    }
}

/// The extension of saved aligners and filters.
const TRAINED: &[&str] = &["safetensors"];
/// Example sentences of each entry, in the formats that show them.
const EXAMPLES: usize = 3;

/// What `induce` and `lexicon` share.
#[derive(clap::Args)]
pub struct RecipeFlags {
    #[command(flatten)]
    output: OutputFlag,
    /// [default: by the extension of --output, or else tsv]
    #[arg(long, value_enum)]
    format: Option<LexiconFormat>,
    /// Also write the lexical table of p(source | target)
    #[arg(long, value_name = "FILE")]
    reverse_table: Option<OutputPath>,
    /// Also write a page on which to search, check and export the entries
    #[arg(long, value_name = "FILE.html")]
    report: Option<OutputPath>,
    /// The defaults of the other options
    #[arg(long, value_enum, default_value_t)]
    preset: Preset,
    /// Makes training repeat, or differ
    #[arg(long, value_name = "N", default_value_t = 0)]
    random_seed: u64,
    /// Leave out entries that score below this, from 0 to 1 [default: 0.2 for a word's best, 0.3 for its others]
    #[arg(long, value_name = "SCORE", help_heading = "Lexicon")]
    min_score: Option<f32>,
    /// Leave out entries with fewer links; 1 keeps only words that were linked in sentence pairs
    #[arg(long, value_name = "N", help_heading = "Lexicon")]
    min_count: Option<u64>,
    /// Keep at most this many translations of a word
    #[arg(long, value_name = "N", help_heading = "Lexicon")]
    top: Option<std::num::NonZeroUsize>,
    /// Add terms of up to this many words on a side
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..=8), help_heading = "Lexicon")]
    max_words: u8,
    /// Known translations, a source and a target to a line, on which to train a filter
    #[arg(long, value_name = "FILE", help_heading = "Lexicon")]
    seed_lexicon: Option<PathBuf>,
    /// Save that filter
    #[arg(long, value_name = "FILE", requires = "seed_lexicon", help_heading = "Lexicon")]
    save_filter: Option<OutputPath>,
    /// Use a saved filter in place of a seed lexicon
    #[arg(long, value_name = "FILE", conflicts_with = "seed_lexicon", help_heading = "Lexicon")]
    load_filter: Option<PathBuf>,
    /// How words are linked [default: context]
    #[arg(long, value_enum, help_heading = "Alignment")]
    aligner: Option<Method>,
    #[command(flatten)]
    align: AlignFlags,
}

impl RecipeFlags {
    fn format(&self) -> Result<LexiconFormat> {
        self.format
            .map_or_else(|| self.output.path().map_or(Ok(LexiconFormat::default()), LexiconFormat::for_output), Ok)
    }

    pub fn options(&self, reading: &Reading) -> Result<InduceOptions> {
        let (preset, format) = (InduceOptions::from(self.preset), self.format()?);
        let seed = self
            .seed_lexicon
            .as_ref()
            .map(|path| lexicon::read_entries(&TextFile::new(path).with(reading)))
            .transpose()?;
        let filter = self.load_filter.as_ref().map(|path| trained::load(path, Filter::restore)).transpose()?;
        let lexicon = LexiconOptions {
            seed: seed.map(Arc::new),
            filter: filter.map(Arc::new),
            min_score: self.min_score,
            min_count: self.min_count.unwrap_or(0),
            top: self.top.map(usize::from),
            random_seed: self.random_seed,
            max_words: self.max_words.into(),
            examples: if format.shows_examples() || self.report.is_some() { EXAMPLES } else { 0 },
            tables: match (format.is_table(), &self.reverse_table) {
                (true, _) if self.report.is_none() && self.save_filter.is_none() => Tables::Only,
                (false, None) => Tables::No,
                _ => Tables::BesideEntries,
            },
            ..preset.lexicon
        };
        Ok(InduceOptions {
            align: self.align.options(self.aligner, self.random_seed, preset.align)?,
            lexicon,
            ..preset
        })
    }

    pub fn open_outputs(&self) -> Result<(Outputs, EarlyFiles)> {
        let format = self.format()?;
        let mut lexicons = vec![(self.output.open(format.extensions())?, format)];
        for (path, format) in [(&self.reverse_table, LexiconFormat::MarianReverse), (&self.report, LexiconFormat::Html)]
        {
            lexicons.extend(open_if_named(path, format.extensions())?.map(|file| (file, format)));
        }
        Ok((Outputs { lexicons, filter: open_if_named(&self.save_filter, TRAINED)? }, self.align.early_files()?))
    }
}

pub struct Outputs {
    lexicons: Vec<(OutputFile, LexiconFormat)>,
    filter: Option<OutputFile>,
}

impl Outputs {
    pub fn write(self, induced: &Induced, languages: &[Option<String>; 2], console: &Console) {
        console.clear();
        if let Some(file) = self.filter {
            let filter =
                induced.filter.as_ref().ok_or_else(|| Error::input("no words were linked, so no filter was trained"));
            console.go_on_after(filter.and_then(|filter| trained::save(file, &filter.store())));
        }
        // Standard output comes last, since a pager may hold it up.
        for (file, format) in self.lexicons.into_iter().rev() {
            console.go_on_after(file.finish_with(|out| lexicon::write(out, &induced.lexicon, format, languages)));
            if format == LexiconFormat::Tbx {
                console.note_unknown_languages(languages);
            }
        }
        console.note_all(induced.notes());
    }
}
