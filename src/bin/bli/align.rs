use std::io::Write;

use bli::align::{AlignOptions, Aligner, Method};
use bli::formats::links;
use bli::text::{Sentence, Words, counted};
use bli::{Error, Result};

use crate::console::Console;
use crate::flags::{ModelFlags, Opened};
use crate::input::BitextFlags;
use crate::output::{OutputFlag, TEXT};
use crate::recipe::AlignFlags;
use crate::room::{RoomFlags, note_reuse};

/// One line of zero-based i-j word links per sentence pair, with words split at spaces
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    bitext: BitextFlags,
    #[command(flatten)]
    output: OutputFlag,
    /// Write each link as i-j-score
    #[arg(long)]
    scores: bool,
    /// Draw each pair's links as a grid of its words, under its line
    #[arg(long)]
    show: bool,
    /// Makes the training of mlp repeat, or differ
    #[arg(long, value_name = "N", default_value_t = 0)]
    random_seed: u64,
    /// How words are linked [default: context]
    #[arg(long, value_enum, help_heading = "Alignment")]
    method: Option<Method>,
    #[command(flatten)]
    align: AlignFlags,
    #[command(flatten)]
    room: RoomFlags,
    #[command(flatten)]
    model: ModelFlags,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<()> {
        let options = self.align.options(self.method, self.random_seed, AlignOptions::default())?;
        let (bitext, mut output, early_files) =
            (self.bitext.bitext()?, self.output.open(TEXT)?, self.align.early_files()?);
        let (job, total) = (early_files.keep_for(self.room.job(console)?, console), bitext.check()?);
        let pairs = bitext.pairs()?.map(|pair| Ok(pair?.map(|text| Sentence::new(text, Words::Spaces))));
        let opened = Opened::new(&self.model, options.method.needs_model(), &bitext.languages(), &job)?;
        let (failure, on_terminal) = (output.failure(), output.is_terminal());
        let (mut lines, mut link_count, reading) = (0, 0, self.bitext.input.reading());
        Aligner::new(opened.engine(), &options)?.align(pairs, total, &job, |pair, alignment| {
            lines += 1;
            let forgive = |error: Error| reading.forgive(error.at(format_args!("{}:{lines}", bitext.name())));
            let alignment = alignment.or_else(|error| forgive(error).map(|()| Default::default()))?;
            link_count += alignment.links.len();
            links::write(&mut output, &alignment.links, self.scores).map_err(&failure)?;
            if self.show {
                crate::draw::draw_links(&mut output, &pair, &alignment).map_err(&failure)?;
            }
            if on_terminal {
                console.without_bar(|| output.flush()).map_err(&failure)?;
            }
            Ok(())
        })?;
        output.finish()?;
        note_reuse(&job, console);
        console.summarise(
            format_args!("{} read, {}", counted(lines, "pair"), counted(link_count, "link")),
            opened.device_name(),
        );
        Ok(())
    }
}
