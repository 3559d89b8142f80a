use bli::Result;
use bli::formats::pairs::ScoredPair;
use bli::mine::score;
use bli::text::Texts;

use crate::console::{Console, counted};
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
        let bitext = self.bitext.bitext()?;
        let job = self.room.job(console)?;
        let ([source, target], outputs) = (bitext.read_sides(job.memory())?, self.output.open()?);
        let model = self.model.open(&bitext.languages(), &job)?;
        let scores = score(&model, [&source, &target], &options, &job)?;
        let pair = |line: usize| ScoredPair {
            score: scores[line],
            texts: [source.get(line), target.get(line)],
            places: Vec::new(),
        };
        outputs.write((0..scores.len()).map(pair), &bitext.languages(), console)?;
        note_reuse(&job, console);
        console.summarise(format_args!("{} scored", counted(scores.len(), "pair")), model.device().name());
        Ok(())
    }
}
