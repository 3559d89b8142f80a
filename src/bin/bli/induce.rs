use std::path::PathBuf;

use bli::induce::{Route, induce};
use bli::model::Translator;
use bli::text::{Texts, counted};
use bli::vectors::JointMethod;
use bli::{Error, Result};

use crate::console::Console;
use crate::early::EarlyFiles;
use crate::flags::{MineFlags, ModelFlags, Opened};
use crate::input::CorpusFlags;
use crate::mine::NO_TRANSLATIONS;
use crate::output::{OutputPath, TEXT, open_if_named};
use crate::recipe::RecipeFlags;
use crate::room::{RoomFlags, note_reuse};
use crate::smt::ChainFlags;
use crate::translate::SearchFlags;

const ONLY_RETRIEVED: &str = "found no sentences that translate each other, so the entries rest on word vectors alone";

/// A lexicon from two monolingual files: source, target, score and count
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    corpora: CorpusFlags,
    /// How the corpora are brought together
    #[arg(long, value_enum, default_value_t)]
    method: Route,
    #[command(flatten)]
    recipe: RecipeFlags,
    /// The commonest words of each corpus that get a translation even without links [default: 100000]
    #[arg(long, value_name = "N", help_heading = "Lexicon")]
    max_vocabulary: Option<std::num::NonZeroUsize>,
    #[command(flatten)]
    mine: MineFlags,
    /// The mBART, NLLB or T5 model of generate and both
    #[arg(long, value_name = "NAME|DIR", help_heading = "Translation", requires_all = ["source_lang", "target_lang"])]
    #[arg(required_if_eq_any = [("method", "generate"), ("method", "both")])]
    translator: Option<PathBuf>,
    /// Save the generated sentence pairs, as two tab-separated columns
    #[arg(long, value_name = "FILE", help_heading = "Translation")]
    save_bitext: Option<OutputPath>,
    #[command(flatten)]
    search: SearchFlags,
    #[command(flatten)]
    chain: ChainFlags,
    /// How joint trains its vectors
    #[arg(long, value_enum, value_name = "METHOD", default_value_t, help_heading = "Word vectors")]
    joint_method: JointMethod,
    #[command(flatten)]
    room: RoomFlags,
    #[command(flatten)]
    model: ModelFlags,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<()> {
        if !self.method.translates()
            && (self.translator.is_some() || self.save_bitext.is_some() && self.method != Route::Joint)
        {
            return Err(Error::argument(
                "--translator is for --method generate and both, and --save-bitext for those and joint",
            ));
        }
        let reading = self.corpora.input.reading();
        let mut options = self.recipe.options(&reading)?;
        (options.route, options.mine) = (self.method, self.mine.options(options.mine)?);
        options.generate.search = self.search.search(options.lexicon.random_seed, options.generate.search)?;
        options.vectors = self.chain.options(options.lexicon.random_seed, options.vectors)?;
        options.lexicon.max_vocabulary = self.max_vocabulary.map(usize::from);
        options.vectors.joint = self.joint_method;
        options.generate.languages = reading.languages.clone();
        let (outputs, early_files) = self.recipe.open_outputs()?;
        if self.method.trains_vectors() && early_files.aligner.is_some() {
            return Err(Error::argument("map and joint have no aligner that --save-aligner could save"));
        }
        let early_files = EarlyFiles { bitext: open_if_named(&self.save_bitext, TEXT)?, ..early_files };
        let job = early_files.keep_for(self.room.job(console)?, console);
        let corpora = self.corpora.read(job.memory())?;
        if let Some(name) = &self.translator {
            options.generate.translator = Some(Translator::open(name, self.model.device.options(), &job)?.into());
            for refusal in options.generate.directions()?.1.into_iter().filter_map(Result::err) {
                console.note(format_args!("translating one way only: {refusal}"));
            }
        }
        let needs_model = self.method.mines() || options.align.method.needs_model() || options.lexicon.needs_model();
        let opened = match self.method.trains_vectors() {
            true => Opened::Device(self.model.device.open(&job)?),
            false => Opened::new(&self.model, needs_model, &reading.languages, &job)?,
        };
        let [source, target] = corpora.each_ref().map(|corpus| &corpus.sentences);
        let induced = induce(opened.engine(), [source, target], &options, &job)?;
        outputs.write(&induced, &reading.languages, console);
        if induced.pairs == 0 && self.method == Route::Mine {
            let is_retrieved = !induced.lexicon.entries.is_empty();
            console.note(if is_retrieved { ONLY_RETRIEVED } else { NO_TRANSLATIONS });
        }
        let (pairs, entries) = (counted(induced.pairs, "pair"), counted(induced.lexicon.entries.len(), "entry"));
        let work = format!("{} and {} lines read, {pairs} kept, {entries}", source.count(), target.count());
        note_reuse(&job, console);
        console.summarise(work, opened.device_name());
        Ok(())
    }
}
