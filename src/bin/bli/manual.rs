use std::path::PathBuf;

use bli::{Error, Result};
use clap::Command;
use clap_complete::Shell;

use crate::output::OutputFlag;

/// Prints completions for a shell
#[derive(clap::Args)]
pub struct Completions {
    shell: Shell,
    #[command(flatten)]
    output: OutputFlag,
}

impl Completions {
    pub fn run(self, mut command: Command) -> Result<()> {
        // The generator panics on a failed write, so it gets a buffer.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command, "bli", &mut script);
        self.output.open(&[], None)?.finish_with(|out| std::io::Write::write_all(out, &script))
    }
}

/// Writes a man page for each command into a folder
#[derive(clap::Args)]
pub struct ManPages {
    folder: PathBuf,
}

impl ManPages {
    pub fn run(self, command: Command) -> Result<()> {
        std::fs::create_dir_all(&self.folder)
            .and_then(|()| clap_mangen::generate_to(command.disable_help_subcommand(true), &self.folder))
            .map_err(|cause| Error::io(self.folder.display(), &cause))
    }
}
