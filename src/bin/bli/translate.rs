use std::io::Write;
use std::path::PathBuf;

use bli::formats::lines::as_column;
use bli::model::{Search, Translator};
use bli::text::counted;
use bli::{Error, Result};

use crate::console::Console;
use crate::flags::DeviceFlags;
use crate::input::ReadingFlags;
use crate::output::{OutputFlag, TEXT};

#[derive(clap::Args)]
#[command(next_help_heading = "Translation")]
pub struct SearchFlags {
    /// The width of the beam; 1 is greedy search [default: the model's]
    #[arg(long, value_name = "N")]
    beam: Option<usize>,
    /// Draw each token from the likeliest that hold this share of the probability
    #[arg(long, value_name = "P", conflicts_with = "beam")]
    top_p: Option<f32>,
    /// The most tokens of a translation [default: the model's, or else 16 more than thrice the source's]
    #[arg(long, value_name = "N")]
    max_length: Option<usize>,
}

impl SearchFlags {
    pub fn search(&self, random_seed: u64, preset: Search) -> Result<Search> {
        let beam = self.beam.or(preset.beam).filter(|_| self.top_p.is_none());
        let search = Search { beam, top_p: self.top_p, max_length: self.max_length.or(preset.max_length), random_seed };
        search.check().map(|()| search)
    }
}

/// One translation per line, by an mBART, NLLB or T5 model
#[derive(clap::Args)]
pub struct Args {
    /// Raw text, a sentence to a line
    text: PathBuf,
    /// A name on the Hugging Face hub, or a folder
    #[arg(long, visible_alias = "translator", value_name = "NAME|DIR")]
    model: PathBuf,
    #[command(flatten)]
    output: OutputFlag,
    /// Makes --top-p repeat, or differ
    #[arg(long, value_name = "N", default_value_t = 0)]
    random_seed: u64,
    #[command(flatten)]
    input: ReadingFlags,
    #[command(flatten)]
    search: SearchFlags,
    #[command(flatten)]
    device: DeviceFlags,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<()> {
        let ([file], search) =
            (self.input.files([&self.text])?, self.search.search(self.random_seed, Search::default())?);
        let [Some(source), Some(target)] = &file.reading.languages else {
            return Err(Error::argument("name the languages with --source-lang and --target-lang"));
        };
        let (mut output, total) = (self.output.open(TEXT)?, file.check_corpus()?.unwrap_or(0));
        let (lines, job) = (file.corpus_lines()?, console.job());
        let translator = Translator::open(&self.model, self.device.options(), &job)?;
        let (direction, failure, mut done, mut cut) = (translator.direction([source, target])?, output.failure(), 0, 0);
        translator.translate(
            lines.map(|line| line.map(|[_, text]| text)),
            total,
            (&direction, &search),
            &job,
            |translation| {
                (done, cut) = (done + 1, cut + usize::from(translation.is_cut));
                writeln!(output, "{}", as_column(&translation.text)).map_err(&failure)
            },
        )?;
        console.clear();
        output.finish()?;
        if cut > 0 {
            console.note(format_args!("{} reached the limit that --max-length sets", counted(cut, "translation")));
        }
        console.summarise(format_args!("{} translated", counted(done, "line")), translator.device().name());
        Ok(())
    }
}
