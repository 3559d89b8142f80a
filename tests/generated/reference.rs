//! The reference page of requests and options.

use bli::api::Request;
use bli::api::options::{DECLARATIONS, Declaration, FlagForm, Kind};
use bli::choice::Choice;

use crate::names::inputs_of;
use crate::{File, NOTICE};

const OPENING: &str = "# Requests and options

An option has one name in C, C++ and Python, such as `keep_share`. In Go that is `KeepShare`, and in Java `withKeepShare`, except for
`withSimilarities` and `withTables`. A choice such as `fast-align` is `BLI_ALIGNER_FAST_ALIGN`, `Aligner::fast_align`, `AlignerFastAlign` and
`Aligner.FAST_ALIGN`. Where no default is given, a choice has its first value and anything else is off.

A request refuses an option that it does not take, or that its other options leave without effect. A call on text in memory uses the options of
the stages that it runs and passes over those of other stages, so that one set can serve a whole program.
";

fn row(cells: &[&str]) -> String {
    format!("| {} |\n", Vec::from_iter(cells.iter().map(|cell| cell.replace('|', "\\|"))).join(" | "))
}

fn table(heading: &str, columns: &[&str], rows: impl Iterator<Item = String>) -> String {
    format!("\n## {heading}\n\n{}|{}\n{}", row(columns), "---|".repeat(columns.len()), String::from_iter(rows))
}

fn option_row(option: &Declaration) -> String {
    let specs = Vec::from_iter(Request::ALL.iter().map(|request| request.spec()).filter(|spec| spec.takes(option)));
    let is_switch = option.kind == Kind::Switch || matches!(option.form, FlagForm::SwitchTo(_));
    let value = if is_switch { String::new() } else { format!(" {}", option.value_name()) };
    let usual = option.flag_name().map(|flag| format!("--{flag}"));
    let mut flag = usual.as_ref().map_or(String::new(), |flag| format!("`{flag}{value}`"));
    flag.extend(option.short.map(|letter| format!(", `-{letter}`")));
    let takers = specs.iter().map(|spec| match spec.name_on_command_line(option) {
        Some(own) if Some(&own) != usual.as_ref() => format!("{} (as `{own}`)", spec.command),
        _ => spec.command.into(),
    });
    let takers = if specs.len() == Request::ALL.len() { "all".into() } else { Vec::from_iter(takers).join(", ") };
    let mut meaning = option.description();
    if let Kind::Choice(choices) = option.kind {
        for value in choices.values {
            meaning += format!("<br>`{}`: {}", value.name(), value.help).trim_end_matches([':', ' ']);
        }
    }
    row(&[&format!("`{}`", option.name), &flag, &meaning, &takers])
}

pub fn files() -> Vec<File> {
    let requests = Request::ALL.iter().map(|&request| {
        let constant = format!("`BLI_REQUEST_{}`", request.value().name().replace('-', "_").to_uppercase());
        row(&[&format!("`bli {} {}`", request.spec().command, inputs_of(request)), &constant, request.value().help])
    });
    let mut page =
        format!("<!-- {NOTICE} -->\n{OPENING}{}", table("Requests", &["Command", "In C", "Result"], requests));
    let mut options = Vec::from_iter(DECLARATIONS);
    options.sort_by_key(|option| option.step);
    for same in options.chunk_by(|a, b| a.step.heading() == b.step.heading()) {
        let rows = same.iter().map(|option| option_row(option));
        page += &table(same[0].step.heading(), &["Option", "Flag", "Meaning", "Requests"], rows);
    }
    vec![("docs/options.md".into(), page)]
}
