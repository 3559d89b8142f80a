use std::path::PathBuf;

use bli::Result;
use bli::formats::bitext::Bitext;
use bli::formats::lines::{TextFile, unequal_lengths};
use bli::formats::links;
use bli::formats::skipped::Skip;
use bli::induce::{LinkedBitext, lexicon_from_bitext};
use bli::lexicon::Tables;
use bli::text::{Words, counted};

use crate::console::Console;
use crate::flags::{ModelFlags, Opened};
use crate::input::BitextFlags;
use crate::recipe::RecipeFlags;
use crate::room::{RoomFlags, note_reuse};

/// A lexicon from sentence pairs of raw text: source, target, score and count
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    bitext: BitextFlags,
    /// Take the links from this file, which indexes words split at spaces, and load no model
    #[arg(long, value_name = "FILE", conflicts_with_all = ["aligner", "AlignFlags"])]
    links: Option<PathBuf>,
    /// The text is tokenised: words are what lies between spaces. Lexical tables always take it so
    #[arg(long, help_heading = "Input")]
    tokenised: bool,
    #[command(flatten)]
    recipe: RecipeFlags,
    #[command(flatten)]
    room: RoomFlags,
    #[command(flatten)]
    model: ModelFlags,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<()> {
        let reading = self.bitext.input.reading();
        let (options, bitext) = (self.recipe.options(&reading)?, self.bitext.bitext()?);
        let (outputs, early_files) = self.recipe.open_outputs()?;
        let (job, total) = (early_files.keep_for(self.room.job(console)?, console), bitext.check()?);
        let linked = self
            .links
            .map(|links| {
                read_linked(
                    &bitext,
                    &TextFile::new(links).with(&reading),
                    LinkedBitext::new(&options.lexicon, job.memory()),
                )
            })
            .transpose()?;
        let needs_model = options.lexicon.needs_model() || (linked.is_none() && options.align.method.needs_model());
        let opened = Opened::new(&self.model, needs_model, &bitext.languages(), &job)?;
        let induced = if let Some(linked) = linked {
            linked.lexicon(&options.lexicon, opened.engine(), &job)?
        } else {
            let words = if self.tokenised || options.lexicon.tables != Tables::No { Words::Spaces } else { Words::Raw };
            let pairs = bitext.segments()?.map(|pair| Ok(pair?.into_sentences(&words)));
            lexicon_from_bitext(opened.engine(), pairs, total, &options, &job)?
        };
        outputs.write(&induced, &bitext.languages(), console);
        let (pairs, entries) = (counted(induced.pairs, "pair"), counted(induced.lexicon.entries.len(), "entry"));
        note_reuse(&job, console);
        console.summarise(format_args!("{pairs} read, {entries}"), opened.device_name());
        Ok(())
    }
}

fn read_linked(bitext: &Bitext, file: &TextFile, mut linked: LinkedBitext) -> Result<LinkedBitext> {
    let (mut pairs, mut lines) = (bitext.segments()?, file.lines()?);
    loop {
        match (pairs.next().transpose()?, lines.next().transpose()?) {
            (Some(pair), Some(line)) => {
                let pair = pair.into_sentences(&Words::Spaces);
                links::parse(&line)
                    .and_then(|links| linked.push(&pair, links.sure))
                    .or_else(|error| lines.forgive(error))?;
            }
            (None, None) => return Ok(linked),
            (None, Some(line)) if line.trim().is_empty() => lines.leave_out(Skip::BlankEnd),
            (None, _) => return Err(unequal_lengths(&bitext.name(), lines.number() - 1, lines.name())),
            (_, None) => return Err(unequal_lengths(lines.name(), lines.number(), &bitext.name())),
        }
    }
}
