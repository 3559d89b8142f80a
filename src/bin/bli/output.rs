//! Where the results of the commands go that are no requests of the library.

use std::path::{Path, PathBuf};

use bli::Result;
use bli::formats::apart::check_apart;
use bli::formats::known::check_output_name;
use bli::formats::output::{OutputFile, TEXT, exit_without_unfinished};

pub fn clean_up_when_interrupted() {
    // This fails the second time, and where the parent has a signal ignored, as nohup does. Both should stay as they are.
    let _ = ctrlc::try_set_handler(|| exit_without_unfinished(|| std::process::exit(130)));
}

pub fn standard_output() -> OutputFile {
    OutputFile::standard_output(Box::new(std::io::stdout()))
}

pub fn open(path: &Path, extensions: &[&str]) -> Result<OutputFile> {
    if path == Path::new("-") {
        return Ok(standard_output());
    }
    clean_up_when_interrupted();
    check_output_name(path, extensions).and_then(|()| OutputFile::create(path))
}

#[derive(clap::Args)]
pub struct OutputFlag {
    /// Write to this file, which is replaced only by a finished result
    #[arg(short, long, value_name = "FILE", default_value = "-", hide_default_value = true)]
    output: PathBuf,
}

impl OutputFlag {
    /// Refuses a file that is also one of the command's others.
    pub fn open(&self, inputs: &[Option<&PathBuf>], other_output: Option<&PathBuf>) -> Result<OutputFile> {
        let inputs = Vec::from_iter(inputs.iter().flatten().copied().cloned());
        check_apart(&inputs, &Vec::from_iter(other_output.into_iter().chain([&self.output]).cloned()))?;
        open(&self.output, TEXT)
    }
}
