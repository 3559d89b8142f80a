//! A subcommand for each request of the library.

use std::io::Write;
use std::path::PathBuf;

use bli::Result;
use bli::api::options::Value;
use bli::api::spec::MainOutput;
use bli::api::{Caller, Output, Request, VIOLATIONS, perform};
use bli::choice::Choice;
use bli::formats::apart::check_apart;
use bli::job::Report;
use clap::{Arg, ArgMatches, Command, value_parser};
use serde_json::{Map, json};

use crate::console::Console;
use crate::{flags, output};

/// The first words of the commands that have two.
const GROUPS: [(&str, &str); 4] = [
    ("vectors", "Static word vectors, in word2vec's text form or, with the extension .bin, its binary one"),
    ("smt", "Phrase-based translation that is learned from monolingual text alone"),
    ("eval", "Scores a result against gold data, in percent"),
    ("model", "Gets a model ahead of its use"),
];

fn path(id: &'static str) -> Arg {
    Arg::new(id).value_parser(value_parser!(PathBuf))
}

fn subcommand(request: Request, name: &'static str) -> Command {
    let spec = request.spec();
    let inputs = spec.inputs.iter().map(|input| {
        path(input.name)
            .help(input.help)
            .required(!input.is_optional)
            .num_args(1..=if input.is_repeated { usize::MAX } else { 1 })
    });
    let output = path("output").short('o').long("output");
    let output = match spec.output {
        MainOutput::None => None,
        MainOutput::Folder => {
            Some(output.value_name("DIR").required(true).help("The folder, which is made if need be"))
        }
        _ => Some(output.value_name("FILE").help("Write to this file, which is replaced only by a finished result")),
    };
    let summary = path("summary").long("summary").value_name("FILE.json").help_heading("Output");
    let summary = summary.hide_short_help(flags::has_many(spec));
    Command::new(name)
        .after_help(if flags::has_many(spec) { "These are the common options. --help has them all." } else { "" })
        .after_long_help("")
        .about(request.value().help.trim_end_matches('.'))
        .args(inputs)
        .args(output)
        .args(flags::of(spec))
        .arg(summary.help("Also write the counts, notes and times of the closing summary, as JSON"))
}

pub fn add_to(mut root: Command) -> Command {
    for &request in Request::ALL {
        let Some((group, name)) = request.spec().command.split_once(' ') else {
            root = root.subcommand(subcommand(request, request.spec().command));
            continue;
        };
        if root.find_subcommand(group).is_none() {
            let about = GROUPS.iter().find(|(known, _)| *known == group).map_or("", |(_, about)| about);
            root = root
                .subcommand(Command::new(group).about(about).subcommand_required(true).arg_required_else_help(true));
        }
        root = root.mut_subcommand(group, |group| group.subcommand(subcommand(request, name)));
    }
    root
}

/// The request that the command line names, and its own part of the line.
pub fn chosen(mut matches: &ArgMatches) -> Option<(Request, &ArgMatches)> {
    let mut words = Vec::new();
    while let Some((word, inner)) = matches.subcommand() {
        words.push(word);
        matches = inner;
    }
    Request::ALL.iter().find(|request| request.spec().command == words.join(" ")).map(|&request| (request, matches))
}

fn as_json(report: &Report, request: Request) -> serde_json::Value {
    let figure = |value: f64| if value.fract() == 0.0 { json!(value as i64) } else { json!(value) };
    let counts = Map::from_iter(report.counts.iter().map(|&(name, value)| (name.into(), figure(value))));
    let times = Map::from_iter(report.times.iter().map(|(stage, seconds)| (stage.value().name(), json!(seconds))));
    let notes = report.notes.iter().map(
        |note| json!({"kind": note.kind.value().name(), "text": flags::in_flags(&note.text, Some(request.spec()))}),
    );
    json!({
        "summary": report.summary, "device": report.device, "counts": counts, "notes": Vec::from_iter(notes),
        "times": times, "seconds": report.seconds,
    })
}

/// Returns whether a check has found faults.
pub fn run(request: Request, matches: &ArgMatches, console: &Console) -> Result<bool> {
    let given = |id: &str| matches.try_get_one::<PathBuf>(id).ok().flatten().cloned();
    let options = flags::read(request.spec(), matches)?;
    let inputs = Vec::from_iter(
        request.spec().inputs.iter().filter_map(|input| matches.get_many::<PathBuf>(input.name)).flatten().cloned(),
    );
    let output = given("output").map_or(Output::Unnamed, Output::Path);
    if output != Output::Unnamed || options.given().any(|(option, _)| option.is_output) {
        output::clean_up_when_interrupted();
    }
    let mut summary_file = None;
    if let Some(path) = given("summary") {
        let named =
            options.given().filter_map(|(_, value)| if let Value::Path(path) = value { Some(path) } else { None });
        let main = given("output").unwrap_or("-".into());
        check_apart(&Vec::from_iter(inputs.iter().cloned().chain(named)), &[main, path.clone()])?;
        summary_file = Some(output::open(&path, &["json"])?);
    }
    let stream = || console.standard_output();
    let (outcome, report) =
        perform(Caller::Command(&stream), &options, None, console.job(), |call| request.run(call, &inputs, &output));
    outcome?;
    console.summarise(&report);
    summary_file.map_or(Ok(()), |file| file.finish_with(|out| writeln!(out, "{:#}", as_json(&report, request))))?;
    Ok(report.counts.iter().any(|&(name, count)| name == VIOLATIONS && count > 0.0))
}
