//! The enumerations, and the names that options and choices have in more than one language.

use bli::api::Request;
use bli::api::options::{DECLARATIONS, Declaration, Kind};
use bli::choice::{Choice, Choices};
use bli::ffi::layout::Record;
use bli::job::{NoteKind, Stage};

pub struct Enumeration {
    pub choices: &'static Choices,
    /// In the order of their numbers.
    pub constants: Vec<Constant>,
    pub is_of_an_option: bool,
}

pub struct Constant {
    /// In snake case.
    pub name: String,
    pub number: u32,
    pub help: String,
}

impl Enumeration {
    fn of(choices: &'static Choices, option: Option<&Declaration>) -> Self {
        let mut constants = Vec::from_iter(choices.values.iter().map(|value| Constant {
            name: value.name().replace('-', "_"),
            number: value.number,
            help: value.help.into(),
        }));
        constants.sort_by_key(|constant| constant.number);
        // An option that is zero has its default.
        if let Some(option) = option.filter(|_| constants[0].number != 0) {
            let name = if choices.name == "aligner" { "default" } else { "auto" };
            let help = format!("The default: {}.", option.default.expect("a default that is no choice is described"));
            constants.insert(0, Constant { name: name.into(), number: 0, help });
        }
        Self { choices, constants, is_of_an_option: option.is_some() }
    }

    /// What the names of its constants start with.
    pub fn prefix(&self) -> &str {
        match self.choices.name {
            "symmetrization" => "symmetrize",
            "bitext_format" => "bitext",
            name => name,
        }
    }

    pub fn c_constant(&self, constant: &Constant) -> String {
        let prefix = if self.choices.name == "side" { String::new() } else { format!("{}_", self.prefix()) };
        format!("bli_{prefix}{}", constant.name).to_uppercase()
    }
}

pub fn enumerations() -> Vec<Enumeration> {
    let mut requests = Enumeration::of(&Request::CHOICES, None);
    for (constant, request) in requests.constants.iter_mut().zip(Request::ALL) {
        constant.help += &format!(" Inputs: {}.", inputs_of(*request));
    }
    let of_options = DECLARATIONS.iter().filter_map(|option| match option.kind {
        Kind::Choice(choices) => Some(Enumeration::of(choices, Some(option))),
        _ => None,
    });
    let others = [requests, Enumeration::of(&Stage::CHOICES, None), Enumeration::of(&NoteKind::CHOICES, None)];
    others.into_iter().chain(of_options).collect()
}

pub fn inputs_of(request: Request) -> String {
    let names = request.spec().inputs.iter().map(|input| match input.is_optional {
        true => format!("[{}]", input.name),
        false => input.name.into(),
    });
    Vec::from_iter(names).join(" ")
}

/// From `keep_share` to `KeepShare`.
pub fn camel(snake: &str) -> String {
    snake.split('_').map(|word| word[..1].to_uppercase() + &word[1..]).collect()
}

/// In snake case, and in C after `bli_`.
pub fn record_name(record: Record) -> &'static str {
    match record {
        Record::Options => "options",
        Record::ModelOptions => "model_options",
        Record::FileOptions => "file_options",
    }
}

pub fn record_help(record: Record) -> &'static str {
    match record {
        Record::Options => {
            "The options of all jobs. A call on text in memory uses those of the stages that it runs. A request on files \
             refuses any that it would ignore."
        }
        Record::ModelOptions => {
            "Where and how a model runs. The encoders of mBART and NLLB must be told both languages."
        }
        Record::FileOptions => "How one file is read or written.",
    }
}

/// Java and Go have a call's memory limit and work folder among its options.
pub fn with_those_of_the_call(record: Record) -> Vec<&'static Declaration> {
    if record == Record::Options { DECLARATIONS.iter().collect() } else { record.options() }
}
