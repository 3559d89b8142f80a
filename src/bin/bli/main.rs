//! The `bli` command.

mod align;
mod atools;
mod console;
mod draw;
mod early;
mod embed;
mod estimate;
mod eval;
mod eval_align;
mod fast_align;
mod flags;
mod induce;
mod input;
mod lexicon;
mod manual;
mod mine;
mod output;
mod pairs;
mod recipe;
mod room;
mod score;
mod smt;
mod translate;
mod vectors;

use std::process::ExitCode;

use bli::ErrorKind;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use console::Console;

/// Turns two monolingual corpora into a bilingual dictionary.
///
/// Results go to standard output or -o FILE, messages to standard error. A file named - is standard input.
#[derive(Parser)]
#[command(name = "bli", version, max_term_width = 110)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print neither progress nor the closing summary
    #[arg(short, long, global = true, display_order = 900)]
    quiet: bool,
}

#[derive(Subcommand)]
enum Command {
    Induce(Box<induce::Args>),
    Lexicon(lexicon::Args),
    Align(align::Args),
    Mine(mine::Args),
    Score(score::Args),
    Embed(embed::Args),
    Translate(translate::Args),
    #[command(subcommand)]
    Vectors(vectors::Args),
    #[command(subcommand)]
    Smt(smt::Args),
    #[command(subcommand)]
    Eval(eval::Args),
    FastAlign(fast_align::Args),
    Atools(atools::Args),
    Completions(manual::Completions),
    #[command(hide = true)]
    ManPages(manual::ManPages),
}

fn run(command: Command, console: &Console) -> bli::Result<()> {
    match command {
        Command::Induce(args) => args.run(console),
        Command::Lexicon(args) => args.run(console),
        Command::Align(args) => args.run(console),
        Command::Mine(args) => args.run(console),
        Command::Score(args) => args.run(console),
        Command::Embed(args) => args.run(console),
        Command::Translate(args) => args.run(console),
        Command::Vectors(args) => args.run(console),
        Command::Smt(args) => args.run(console),
        Command::Eval(args) => args.run(console),
        Command::FastAlign(args) => args.run(console),
        Command::Atools(args) => args.run(),
        Command::Completions(args) => args.run(),
        Command::ManPages(args) => args.run(),
    }
}

fn main() -> ExitCode {
    let matches = Cli::command().get_matches();
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let console = Console::new(cli.quiet);
    match output::check_paths(&matches).and_then(|()| run(cli.command, &console)) {
        Ok(()) => console.note_skipped(),
        // The reader has closed standard output, as `head` does.
        Err(error) if error.kind() == ErrorKind::Cancelled => {}
        Err(error) => {
            console.fail(&error);
            return ExitCode::from(if error.kind() == ErrorKind::Argument { 2 } else { 1 });
        }
    }
    ExitCode::from(u8::from(console.has_lost_output()))
}
