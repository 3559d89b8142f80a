//! The `bli` command: flags and printing. The requests themselves are in `bli::api`.

mod atools;
mod console;
mod devices;
mod estimate;
mod fast_align;
mod flags;
mod manual;
mod output;
mod requests;

use std::process::ExitCode;

use bli::ErrorKind;
use clap::{Arg, ArgAction, ArgMatches, Command, FromArgMatches, Subcommand};
use console::Console;

const ABOUT: &str = "Turns two monolingual corpora into a bilingual dictionary";
const STREAMS: &str =
    "Results go to standard output or -o FILE, messages to standard error. A file named - is standard input.";

/// The commands that are no requests of the library.
#[derive(Subcommand)]
enum Tool {
    FastAlign(fast_align::Args),
    Atools(atools::Args),
    /// Lists the CPU, the GPUs and the optional parts of this build
    Devices,
    Completions(manual::Completions),
    #[command(hide = true)]
    ManPages(manual::ManPages),
}

fn command() -> Command {
    let quiet = Arg::new("quiet").short('q').long("quiet").global(true).action(ArgAction::SetTrue).display_order(900);
    let root = Command::new("bli").arg(quiet.help("Print neither progress nor the closing summary"));
    Tool::augment_subcommands(requests::add_to(root))
        .version(env!("CARGO_PKG_VERSION"))
        .about(ABOUT)
        .long_about(format!("{ABOUT}.\n\n{STREAMS}"))
        .subcommand_required(true)
        .arg_required_else_help(true)
        .max_term_width(110)
}

fn run(matches: &ArgMatches, console: &Console) -> bli::Result<ExitCode> {
    if let Some((request, matches)) = requests::chosen(matches) {
        return requests::run(request, matches, console).map(|has_faults| ExitCode::from(u8::from(has_faults)));
    }
    match Tool::from_arg_matches(matches).unwrap_or_else(|error| error.exit()) {
        Tool::FastAlign(args) => args.run(console),
        Tool::Atools(args) => args.run(),
        Tool::Devices => devices::list(),
        Tool::Completions(args) => args.run(command()),
        Tool::ManPages(args) => args.run(command()),
    }
    .map(|()| ExitCode::SUCCESS)
}

fn main() -> ExitCode {
    let matches = command().get_matches();
    let console =
        Console::new(matches.get_flag("quiet"), requests::chosen(&matches).map(|(request, _)| request.spec()));
    match run(&matches, &console) {
        // The reader has closed standard output, as `head` does.
        Err(error) if error.kind() != ErrorKind::Cancelled => {
            console.say(&error);
            ExitCode::from(if error.kind() == ErrorKind::Argument { 2 } else { 1 })
        }
        outcome => outcome.unwrap_or(ExitCode::SUCCESS),
    }
}

#[test]
fn no_two_flags_of_a_command_clash() {
    command().debug_assert();
}
