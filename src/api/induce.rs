//! A lexicon from two monolingual corpora.

use super::call::Call;
use super::context::Need;
use super::files::Files;
use super::lexicon_outputs::{self, LexiconOutputs};
use super::mine::NO_TRANSLATIONS;
use super::options::Step::{self, *};
use super::spec::{CORPORA, MainOutput, Spec};
use super::{costs, early};
use crate::error::{Error, Result};
use crate::formats::corpus::Corpus;
use crate::induce::{InduceOptions, Induced, Route};
use crate::job::NoteKind;
use crate::lexicon::Lexicon;
use crate::text::{Texts, counted};

const ONLY_RETRIEVED: &str = "found no sentences that translate each other, so the entries rest on word vectors alone";

const STEPS: &[Step] =
    &[Method, Vocabulary, Search, Mining, Translation, Generated, Training, Mapping, BackTranslation, Joint, Pooling];

pub(super) const SPEC: Spec = Spec {
    command: "induce",
    inputs: CORPORA,
    output: MainOutput::Lexicon,
    steps: &[STEPS, lexicon_outputs::STEPS],
    spellings: &[],
    run,
};

fn need(recipe: &InduceOptions) -> Need {
    if recipe.route.trains_vectors() {
        return Need::Device;
    }
    Need::model_if(recipe.route.mines() || recipe.align.method.needs_model() || recipe.lexicon.needs_model())
}

fn refuse_unused(call: &Call, recipe: &InduceOptions) -> Result<()> {
    let route = recipe.route;
    let retrieves = need(recipe) == Need::Model && recipe.lexicon.retrieved_words().is_some();
    let uses: [(bool, &[Step], &str); 9] = [
        (route.mines(), &[Search, Mining, Pooling], "only `method` mine and both mine"),
        (route.translates(), &[Translation], "only `method` generate and both use a translator"),
        (
            route.translates() || route.is_joint(),
            &[Generated],
            "only `method` generate, both and joint make sentence pairs",
        ),
        (route.trains_vectors(), &[Training, Mapping], "only `method` map and joint train word vectors"),
        (route.is_joint(), &[BackTranslation], "it is for `method` joint"),
        (route == Route::Joint, &[Joint], "it is for `method` joint"),
        (!route.trains_vectors(), &[Alignment, Counting, Tables, Examples], "map and joint align no words"),
        (recipe.align.method.needs_model(), &[Adapter], "fast-align uses no encoder"),
        (retrieves, &[Vocabulary], "this recipe does not retrieve words with an encoder"),
    ];
    for (is_used, steps, reason) in uses {
        if !is_used {
            call.refuse_steps(steps, reason)?;
        }
    }
    call.refuse_beyond(need(recipe))
}

pub fn from_texts(call: &Call, lines: [&dyn Texts; 2]) -> Result<Induced> {
    induce(call, lines, call.recipe()?)
}

fn induce(call: &Call, lines: [&dyn Texts; 2], mut recipe: InduceOptions) -> Result<Induced> {
    let job = &call.job;
    if recipe.route.translates() {
        if recipe.generate.languages.contains(&None) {
            return Err(Error::argument("translating needs `source_language` and `target_language`"));
        }
        recipe.generate.translator = Some(call.translator()?);
        let (translator, directions) = recipe.generate.directions()?;
        job.note(translator.note_on_assumed_prefix(recipe.generate.prefix.as_deref()));
        let refusals = directions.into_iter().filter_map(Result::err);
        job.note(refusals.map(|refusal| NoteKind::Advice.note(format_args!("translating one way only: {refusal}"))));
    }
    let context = call.context(need(&recipe))?;
    if recipe.route.mines() {
        call.note_assumed_pooling(context.engine());
    }
    let [sources, targets] = lines.map(Texts::count);
    job.plan(&costs::induction([sources, targets], &recipe, context.engine().model().is_ok()));
    let mut induced = crate::induce::induce(context.engine(), lines, &recipe, job)?;
    induced.lexicon.languages = call.options.languages();

    super::mine::record_lines(call, [sources, targets], induced.left_out, induced.cut_lines);
    lexicon_outputs::record(call, &induced);
    let entries = induced.lexicon.entries.len();
    if induced.pairs == 0 && recipe.route == Route::Mine {
        job.note([NoteKind::Advice.note(if entries > 0 { ONLY_RETRIEVED } else { NO_TRANSLATIONS })]);
    }
    let (pairs, entries) = (counted(induced.pairs, "pair"), counted(entries, "entry"));
    job.summarise(format!("{sources} and {targets} lines read, {pairs} kept, {entries}"));
    Ok(induced)
}

/// Examples come with their line numbers, and a file's own ids take the place of those.
fn use_own_ids(lexicon: &mut Lexicon, corpora: &[Corpus; 2]) {
    for quoted in &mut lexicon.sentences {
        for (id, corpus) in quoted.ids.iter_mut().zip(corpora) {
            if let Ok(line) = id.parse::<usize>() {
                *id = corpus.id_or_number(line - 1);
            }
        }
    }
}

fn run(call: &Call, files: &Files) -> Result<()> {
    let mut recipe = call.recipe()?;
    let outputs = LexiconOutputs::open(call, files)?;
    outputs.adjust(call, &mut recipe.lexicon)?;
    refuse_unused(call, &recipe)?;
    early::save_early(call, files, &recipe.align)?;
    let corpora = files.read_corpora()?;
    let mut induced = induce(call, [&corpora[0].sentences, &corpora[1].sentences], recipe)?;
    use_own_ids(&mut induced.lexicon, &corpora);
    outputs.write(call, files, induced)
}
