//! The flags of large runs.

use std::path::PathBuf;

use bli::Result;
use bli::job::Job;
use bli::text::counted;

use crate::console::Console;

#[derive(clap::Args)]
#[command(next_help_heading = "Large corpora")]
pub struct RoomFlags {
    /// The most memory to use, such as 8G; the rest goes to scratch files [default: 3/4 of the machine's or cgroup's]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    memory: Option<u64>,
    /// Keep finished work in this folder, and resume from what it holds
    #[arg(long, value_name = "DIR")]
    work_dir: Option<PathBuf>,
}

fn parse_size(text: &str) -> Result<u64, &'static str> {
    parse_size::Config::new().with_binary().parse_size(text).map_err(|_| "expected a size such as 512M or 8G")
}

impl RoomFlags {
    pub fn job<'a>(&self, console: &'a Console) -> Result<Job<'a>> {
        console.job().with_room(self.memory, self.work_dir.as_deref())
    }
}

pub fn note_reuse(job: &Job, console: &Console) {
    if let Some(tally) = job.folder().map(|folder| folder.tally()) {
        let damaged = if tally.damaged > 0 { format!(", {} damaged and redone", tally.damaged) } else { String::new() };
        console.note(format_args!(
            "work folder: {} reused, {} written{damaged}",
            counted(tally.reused, "piece"),
            tally.written
        ));
    }
}
