use std::path::PathBuf;

use bli::Result;
use bli::formats::pairs::ScoredPair;
use bli::formats::vectors::{Element, VectorFile};
use bli::induce::{InduceOptions, Preset};
use bli::mine::{mine, mine_ready_made};
use bli::text::{Texts, counted};

use crate::console::Console;
use crate::flags::{MineFlags, ModelFlags};
use crate::input::CorpusFlags;
use crate::pairs::PairFlags;
use crate::room::{RoomFlags, note_reuse};

pub const NO_TRANSLATIONS: &str =
    "found no sentences that translate each other; `bli mine --threshold 1` shows the likeliest all the same";

/// The sentences of two files that translate each other, best first: score, source and target
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    corpora: CorpusFlags,
    #[command(flatten)]
    output: PairFlags,
    /// Append the two one-based line numbers
    #[arg(long)]
    line_numbers: bool,
    /// Append the two ids, where the files have an id and a tab before each sentence, as BUCC's do
    #[arg(long, conflicts_with = "line_numbers")]
    ids: bool,
    /// The defaults of the other options
    #[arg(long, value_enum, default_value_t)]
    preset: Preset,
    #[command(flatten)]
    mine: MineFlags,
    #[command(flatten)]
    vectors: VectorFlags,
    #[command(flatten)]
    room: RoomFlags,
    #[command(flatten)]
    model: ModelFlags,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Ready-made vectors")]
struct VectorFlags {
    /// A vector for each line of SOURCE, as .npy or raw floats; no model is opened
    #[arg(
        long,
        visible_alias = "src-embeddings",
        value_name = "FILE",
        requires = "target_vectors",
        conflicts_with = "model"
    )]
    source_vectors: Option<PathBuf>,
    /// The same for TARGET
    #[arg(long, visible_alias = "trg-embeddings", value_name = "FILE", requires = "source_vectors")]
    target_vectors: Option<PathBuf>,
    /// The values in a vector, which raw floats need (LASER: 1024)
    #[arg(long, value_name = "N", requires = "source_vectors")]
    dim: Option<usize>,
    /// Raw floats have 16 bits, not 32
    #[arg(long, requires = "dim")]
    fp16: bool,
}

impl VectorFlags {
    fn open(&self, lines: [usize; 2]) -> Result<Option<[VectorFile; 2]>> {
        let (Some(source), Some(target)) = (&self.source_vectors, &self.target_vectors) else { return Ok(None) };
        let raw_element = if self.fp16 { Element::F16 } else { Element::F32 };
        let source = VectorFile::open(source, lines[0], self.dim, raw_element)?;
        let target = VectorFile::open(target, lines[1], self.dim, raw_element)?;
        source.check_same_width(&target).map(|()| Some([source, target]))
    }
}

impl Args {
    pub fn run(self, console: &Console) -> Result<()> {
        let options = self.mine.options(InduceOptions::from(self.preset).mine)?;
        let (output, job) = (self.output.open()?, self.room.job(console)?);
        let corpora = self.corpora.read(job.memory())?;
        let [source, target] = corpora.each_ref().map(|corpus| &corpus.sentences);
        let (mined, device_name) = if let Some(files) = self.vectors.open([source.count(), target.count()])? {
            let (device, width) = (self.model.device.open(&job)?, files[0].width());
            (
                mine_ready_made(&device, [source, target], (files.map(VectorFile::blocks), width), &options, &job)?,
                device.name(),
            )
        } else {
            let model = self.model.open(&self.corpora.input.reading().languages, &job)?;
            (mine(&model, [source, target], &options, &job)?, model.device().name())
        };
        let place = |side: usize, line: usize| match corpora[side].ids.get(line) {
            id if self.ids && !id.is_empty() => id.into(),
            _ => (line + 1).to_string(),
        };
        let found = mined.pairs.iter().map(|pair| ScoredPair {
            score: pair.score,
            texts: [source.get(pair.source), target.get(pair.target)],
            places: if self.line_numbers || self.ids {
                vec![place(0, pair.source), place(1, pair.target)]
            } else {
                Vec::new()
            },
            original: None,
        });
        output.write(found, &self.corpora.input.reading().languages, console);
        console.note_all(mined.notes());
        let lowest = mined.pairs.last().map_or(String::new(), |pair| format!(" (scores from {:.3})", pair.score));
        if mined.pairs.is_empty() {
            console.note(NO_TRANSLATIONS);
        }
        let work = format!(
            "{} and {} lines read, {} kept{lowest}",
            source.count(),
            target.count(),
            counted(mined.pairs.len(), "pair")
        );
        note_reuse(&job, console);
        console.summarise(work, device_name);
        Ok(())
    }
}
