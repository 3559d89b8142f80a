use bli::Result;
use bli::formats::pairs::{Originals, ScoredPair};
use bli::mine::score;
use bli::model::note_on_cut_lines;
use bli::text::{Texts, counted};

use crate::console::Console;
use crate::flags::{MarginFlags, ModelFlags};
use crate::input::BitextFlags;
use crate::pairs::PairFlags;
use crate::room::{RoomFlags, note_reuse};

/// How well given pairs translate each other, in input order: score, source and target
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    bitext: BitextFlags,
    #[command(flatten)]
    output: PairFlags,
    #[command(flatten)]
    margin: MarginFlags,
    #[command(flatten)]
    room: RoomFlags,
    #[command(flatten)]
    model: ModelFlags,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<()> {
        let options = self.margin.options()?;
        let (bitext, outputs) = (self.bitext.bitext()?, self.output.open()?);
        let job = self.room.job(console)?;
        let mut originals = outputs.has_tmx().then(|| Originals::new(job.memory()));
        let [source, target] =
            bitext.read_sides_and(job.memory(), |pair| originals.iter_mut().try_for_each(|kept| kept.push(pair)))?;
        let model = self.model.open(&bitext.languages(), &job)?;
        let (scores, cut_lines) = score(&model, [&source, &target], &options, &job)?;
        let pair = |line: usize| ScoredPair {
            score: scores[line],
            texts: [source.get(line), target.get(line)],
            places: Vec::new(),
            original: originals.as_ref().map(|originals| originals.get(line)),
        };
        outputs.write((0..scores.len()).map(pair), &bitext.languages(), console);
        console.note_all(note_on_cut_lines(cut_lines));
        note_reuse(&job, console);
        console.summarise(format_args!("{} scored", counted(scores.len(), "pair")), model.device().name());
        Ok(())
    }
}
