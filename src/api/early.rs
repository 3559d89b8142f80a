//! Saves costly results as soon as they exist, so that a later failure or a closed pipe does not lose them.

use std::io::Write;

use super::call::Call;
use super::files::Files;
use crate::align::AlignOptions;
use crate::error::Result;
use crate::formats::lines::as_column;
use crate::formats::output::TEXT;
use crate::formats::trained;
use crate::job::Early;

/// Opens the files of `save_aligner` and `save_bitext`, and has the job write them.
pub fn save_early(call: &Call, files: &Files, align: &AlignOptions) -> Result<()> {
    if !align.must_train() {
        call.refuse_named(&["save_aligner"], "only mlp and fast-align learn anything")?;
    }
    let mut aligner = files.open_if_named(call.options.save_aligner.as_ref(), trained::EXTENSIONS)?;
    let mut bitext = files.open_if_named(call.options.save_bitext.as_ref(), TEXT)?;
    let lost = call.lost.clone();
    call.job.set_keeper(move |result| {
        let saved = match result {
            Early::Aligner(stored) => aligner.take().map(|file| trained::save(file, &stored())),
            Early::Bitext([sources, targets]) => bitext.take().map(|file| {
                let mut pairs = sources.iter().map(as_column).zip(targets.iter().map(as_column));
                file.finish_with(|out| pairs.try_for_each(|(source, target)| writeln!(out, "{source}\t{target}")))
            }),
        };
        lost.go_on_after(saved.unwrap_or(Ok(())));
    });
    Ok(())
}
