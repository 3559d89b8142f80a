//! Getting a model ahead of its use: into the cache, or into a folder for machines without a network.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use super::call::Call;
use super::files::Files;
use super::options::Step;
use super::spec::{Input, MainOutput, Spec};
use crate::choice::Choice;
use crate::device::Precision;
use crate::error::{Error, Result};
use crate::formats::output::{OutputFile, TEXT, name_together};
use crate::model::{Cache, DEFAULT_MODEL, Export, every_file};

const NAME: &[Input] = &[Input {
    is_optional: true,
    ..Input::new(
        "NAME",
        "An encoder or translator: its name on the hub, perhaps with @REVISION, or its folder. Default: LaBSE",
    )
}];

pub(super) const FETCH: Spec = Spec {
    command: "model fetch",
    inputs: NAME,
    output: MainOutput::File,
    steps: &[&[Step::Cache]],
    spellings: &[],
    run: fetch,
};

pub(super) const EXPORT: Spec = Spec {
    command: "model export",
    inputs: NAME,
    output: MainOutput::Folder,
    steps: &[&[Step::Cache, Step::Device]],
    spellings: &[],
    run: export,
};

/// Says what an export was made from.
const ORIGIN_FILE: &str = "ORIGIN.txt";

/// The model's name, and its folder, in which every file has been checked.
fn located<'f>(call: &Call, files: &'f Files) -> Result<(&'f Path, PathBuf)> {
    let name = files.input_paths().first().map_or(Path::new(DEFAULT_MODEL), PathBuf::as_path);
    Ok((name, Cache { is_thorough: true, ..call.options.cache() }.locate(name, &call.job)?))
}

fn summarise(call: &Call, folder: &Path) -> Result<()> {
    let sizes = every_file(folder)?.into_iter().filter_map(|file| Some(folder.join(file).metadata().ok()?.len()));
    let bytes = sizes.sum::<u64>();
    call.job.count("bytes", bytes as usize);
    call.job.summarise(format!("{} MB in {}", bytes.div_ceil(1_000_000), folder.display()));
    Ok(())
}

fn fetch(call: &Call, files: &Files) -> Result<()> {
    let output = files.open_output_if_any(TEXT)?;
    let (_, folder) = located(call, files)?;
    summarise(call, &folder)?;
    output.map_or(Ok(()), |output| output.finish_with(|out| writeln!(out, "{}", folder.display())))
}

fn origin(name: &Path, root: &Path, precision: Precision) -> String {
    let last_part = root.file_name().unwrap_or_default().display();
    let source = if name == root {
        format!("the folder {last_part}")
    } else {
        format!("{}, commit {last_part}", name.display())
    };
    let weights = if precision == Precision::F32 {
        "unchanged".into()
    } else {
        format!("rounded to {}", precision.value().name())
    };
    format!("Exported by libbli from {source}.\nIts weights are {weights}. The original model's licence applies.\n")
}

fn export(call: &Call, files: &Files) -> Result<()> {
    call.refuse_named(&["device", "device_index"], "an export runs on any device")?;
    let folder = files.output_path().ok_or_else(|| Error::argument("this request needs an output folder"))?;
    let (name, root) = located(call, files)?;
    let export = Export::of(&root, call.options.precision.unwrap_or_default())?;
    let origin = origin(name, &root, export.precision);
    // A file of another model that stayed behind would change the results.
    let is_unused = fs::read_dir(folder).map_or(true, |mut entries| entries.next().is_none());
    if !is_unused && fs::read_to_string(folder.join(ORIGIN_FILE)).ok().as_ref() != Some(&origin) {
        return Err(Error::argument(format!("{} holds other files; name a new or empty folder", folder.display())));
    }
    let create = |file: &Path| {
        let path = folder.join(file);
        fs::create_dir_all(path.parent().unwrap_or(folder)).map_err(|cause| Error::io(folder.display(), &cause))?;
        OutputFile::create(&path)
    };
    create(Path::new(ORIGIN_FILE))?.finish_with(|out| out.write_all(origin.as_bytes()))?;
    let mut weights = create(&export.weights_file)?;
    let failure = weights.failure();
    export.write_weights(&mut weights, failure, &call.job)?;
    let mut written = vec![weights.complete()?];
    for file in &export.small_files {
        let bytes = fs::read(root.join(file)).map_err(|cause| Error::io(root.join(file).display(), &cause))?;
        written.push(create(file)?.complete_with(|out| out.write_all(&bytes))?);
    }
    name_together(written)?;
    summarise(call, folder)
}
