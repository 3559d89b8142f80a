//! The choices and the keyword options of the Python binding.

use std::collections::BTreeMap;

use bli::api::Request;
use bli::api::options::{DECLARATIONS, Declaration, Kind};
use bli::choice::{Choice, Choices};
use bli::ffi::layout::Record;
use bli::job::{NoteKind, Stage};
use bli::model::DEFAULT_MODEL;

use crate::names::{camel, record_help, record_name, with_those_of_the_call};
use crate::{File, LINE_WIDTH, NOTICE, wrapped};

const OPTIONS_IMPORTS: &str = "from __future__ import annotations

from typing import TYPE_CHECKING, TypedDict

from . import _choices
from ._control import Control
from ._native import StrPath

if TYPE_CHECKING:
    from ._lexicon import Lexicon
    from ._model import Model
    from ._trained import Filter, TrainedAligner
    from ._translation import Translator
";

/// Each value's name, as the command spells it, and its number.
type Values = Vec<(String, u32)>;

fn values_of(choices: &Choices) -> Values {
    choices.values.iter().map(|value| (value.name(), value.number)).collect()
}

/// Items between brackets, one to a line, which the formatter leaves as they are.
fn one_to_a_line(items: impl Iterator<Item = String>, indent: &str) -> String {
    format!("\n{}{indent}", String::from_iter(items.map(|item| format!("{indent}    {item},\n"))))
}

fn literal(name: &str, values: &Values) -> String {
    format!("{} = Literal[{}]\n", camel(name), one_to_a_line(values.iter().map(|(name, _)| format!("{name:?}")), ""))
}

fn by_number(constant: &str, choices: &Choices) -> String {
    let items = choices.values.iter().map(|value| format!("{}: {:?}", value.number, value.name()));
    format!("{constant}: dict[int, {}] = {{{}}}\n", camel(choices.name), one_to_a_line(items, ""))
}

fn choices() -> String {
    let requests = Request::ALL.iter().map(|request| (request.spec().command.into(), request.value().number));
    let mut taken = vec![("request", "request", Values::from_iter(requests))];
    for option in DECLARATIONS {
        if let Kind::Choice(choices) = option.kind {
            taken.push((option.name, choices.name, values_of(choices)));
        }
    }
    let mut text = format!("from typing import Literal\n\nDEFAULT_MODEL = {DEFAULT_MODEL:?}\n\n");
    text.extend([&Stage::CHOICES, &NoteKind::CHOICES].map(|given| literal(given.name, &values_of(given))));
    text.extend(taken.iter().map(|(_, name, values)| literal(name, values)));
    let numbers = taken.iter().map(|(option, _, values)| {
        let items = values.iter().map(|(name, number)| format!("{name:?}: {number}"));
        format!("{option:?}: {{{}}}", one_to_a_line(items, "    "))
    });
    text += &format!("\n{}{}", by_number("STAGES", &Stage::CHOICES), by_number("NOTE_KINDS", &NoteKind::CHOICES));
    let flags = DECLARATIONS.iter().flat_map(|option| {
        let names = option.flag_name().into_iter().chain(option.short.map(String::from));
        names.map(|flag| (flag.replace('-', "_"), option.name)).filter(|(flag, name)| flag != name)
    });
    let flags = BTreeMap::from_iter(flags.rev()).into_iter().map(|(flag, name)| format!("{flag:?}: {name:?}"));
    text += &format!("OPTIONS_BY_FLAG = {{{}}}\n", one_to_a_line(flags, ""));
    text + &format!("CHOICES: dict[str, dict[str, int]] = {{{}}}\n", one_to_a_line(numbers, ""))
}

fn docstring(text: &str) -> String {
    match &wrapped(text, LINE_WIDTH - r#"    """""""#.len())[..] {
        [line] => format!("    \"\"\"{line}\"\"\"\n"),
        lines => format!("    \"\"\"{}\n    \"\"\"\n", lines.join("\n    ")),
    }
}

fn field(option: &Declaration) -> String {
    let own_type = match (option.name, option.kind) {
        ("model", _) => "StrPath | Model".into(),
        ("glossary" | "exclude", _) => "StrPath | Lexicon".into(),
        (_, Kind::Switch) => "bool".into(),
        (_, Kind::Count | Kind::LargeCount) => "int".into(),
        (_, Kind::Number) => "float".into(),
        (_, Kind::Text) => "str".into(),
        (_, Kind::Path) => "StrPath".into(),
        (_, Kind::Choice(choices)) => format!("_choices.{}", camel(choices.name)),
        (_, Kind::Handle(name)) => camel(name),
    };
    format!("    {}: {own_type} | None\n{}", option.name, docstring(&option.description()))
}

fn definition(record: Record) -> String {
    let mut options = with_those_of_the_call(record);
    options.sort_by_key(|option| option.step);
    let base = if record == Record::FileOptions { "TypedDict" } else { "Control" };
    let help = docstring(&format!("{} None means the default.", record_help(record)));
    let fields = String::from_iter(options.into_iter().map(field));
    format!("\n\nclass {}({base}, total=False):\n{help}\n{fields}", camel(record_name(record)))
}

pub fn files() -> Vec<File> {
    let start = format!("# {NOTICE}\n\n");
    vec![
        ("bindings/python/bli/_choices.py".into(), start.clone() + &choices()),
        ("bindings/python/bli/_options.py".into(), start + OPTIONS_IMPORTS + &Record::ALL.map(definition).concat()),
    ]
}
