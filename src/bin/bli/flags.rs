//! From the options' declarations to flags, and from the flags' values back to options.

use std::path::PathBuf;

use bli::api::options::{Declaration, DeviceKind, FlagForm, Kind, Options, Value, declaration, renamed};
use bli::api::spec::{Spec, Spelling};
use bli::choice::Choices;
use bli::{Error, Result};
use clap::builder::{PathBufValueParser, PossibleValue, PossibleValuesParser, TypedValueParser, ValueParser};
use clap::{Arg, ArgAction, ArgMatches};

const MOST_IN_SHORT_HELP: usize = 24;

/// What one word of the command line gives: a value for its option, and perhaps one for another.
#[derive(Clone)]
struct Parsed {
    value: Value,
    companion: Option<(&'static str, Value)>,
}

impl From<Value> for Parsed {
    fn from(value: Value) -> Self {
        Self { value, companion: None }
    }
}

fn parse_layers(text: &str) -> Result<Parsed, &'static str> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    match (first.parse::<u32>(), last.parse::<u32>()) {
        (Ok(first), Ok(last)) if first <= last => {
            let count = Value::Whole(u64::from(last - first) + 1);
            Ok(Parsed { value: Value::Whole(first.into()), companion: Some(("layer_count", count)) })
        }
        _ => Err("expected a number, or a range such as 5-7"),
    }
}

fn parse_device(text: &str) -> Result<Parsed, &'static str> {
    let (kind, index) = match (text, text.strip_prefix("cuda:").map(str::parse)) {
        ("auto", _) => (DeviceKind::Auto, None),
        ("cpu", _) => (DeviceKind::Cpu, None),
        ("cuda", _) => (DeviceKind::Cuda, None),
        (_, Some(Ok(index))) => (DeviceKind::Cuda, Some(("device_index", Value::Whole(index)))),
        _ => return Err("expected auto, cpu, cuda or cuda:N"),
    };
    Ok(Parsed { value: Value::Whole(kind as u64), companion: index })
}

fn parse_size(text: &str) -> Result<Parsed, &'static str> {
    let bytes = parse_size::Config::new().with_binary().parse_size(text);
    bytes.map(|bytes| Value::Whole(bytes).into()).map_err(|_| "expected a size such as 512M or 8G")
}

fn choice_parser(choices: &'static Choices) -> ValueParser {
    let values = choices.values.iter().map(|value| {
        let help = Some(value.help.trim_end_matches('.')).filter(|help| !help.is_empty());
        PossibleValue::new(value.name())
            .aliases(value.aliases)
            .help(clap::builder::Resettable::from(help.map(Into::into)))
    });
    let number_of = |name: String| {
        let chosen = choices.values.iter().find(|value| value.name() == name || value.aliases.contains(&&*name));
        Parsed::from(Value::Whole(chosen.map_or(u64::MAX, |value| value.number.into())))
    };
    PossibleValuesParser::new(values).map(number_of).into()
}

fn parser(option: &Declaration) -> ValueParser {
    match (option.form, option.kind) {
        (FlagForm::Layers, _) => parse_layers.into(),
        (FlagForm::Device, _) => parse_device.into(),
        (FlagForm::Size, _) => parse_size.into(),
        (_, Kind::Choice(choices)) => choice_parser(choices),
        (_, Kind::Count | Kind::LargeCount) => (|text: &str| text.parse().map(Value::Whole).map(Parsed::from)).into(),
        (_, Kind::Number) => (|text: &str| text.parse().map(Value::Number).map(Parsed::from)).into(),
        (_, Kind::Path) => PathBufValueParser::new().map(|path: PathBuf| Parsed::from(Value::Path(path))).into(),
        _ => (|text: &str| Ok::<_, Error>(Parsed::from(Value::Text(text.into())))).into(),
    }
}

/// The value that a flag without one gives.
fn switch_value(option: &Declaration) -> Option<Value> {
    match (option.form, option.kind) {
        (FlagForm::SwitchTo(number), _) => Some(Value::Whole(number.into())),
        (_, Kind::Switch) => Some(Value::On),
        _ => None,
    }
}

/// A message or a help text with its options named as this command's flags.
pub fn in_flags(text: &str, spec: Option<&Spec>) -> String {
    renamed(text, |option| match spec {
        Some(spec) => spec.name_on_command_line(option).unwrap_or_else(|| option.name.into()),
        None => option.flag_name().map_or_else(|| option.name.into(), |flag| format!("--{flag}")),
    })
}

fn help(option: &Declaration, spec: &Spec) -> String {
    let mut help = in_flags(&option.description(), Some(spec));
    if let (Kind::Choice(choices), None, None) = (option.kind, option.default, switch_value(option)) {
        help += &format!(" Default: {}.", choices.values[0].name());
    }
    help.trim_end_matches('.').into()
}

fn flag(option: &'static Declaration, spec: &Spec) -> Option<Arg> {
    let own_name = option.flag_name()?;
    let mut arg = Arg::new(option.name).help(help(option, spec));
    arg = match switch_value(option) {
        Some(_) => arg.action(ArgAction::SetTrue),
        None => arg.value_parser(parser(option)).value_name(option.value_name()),
    };
    arg = match spec.spelling(option) {
        None => arg.long(own_name).short(option.short).visible_aliases(option.alias),
        Some(Spelling::Flag(name)) => arg.long(name).visible_alias(own_name),
        Some(Spelling::FirstOf(name)) => arg.long(name).num_args(2).value_names(["SOURCE", "TARGET"]),
        Some(Spelling::SecondOf(_)) => return None,
        Some(Spelling::Argument) => return Some(arg.value_name(option.name.to_uppercase()).required(true)),
    };
    let heading = Some(option.step.heading()).filter(|&heading| heading != "Options" && !option.is_common);
    let is_hidden = has_many(spec) && !option.is_common;
    Some(arg.allow_hyphen_values(option.kind == Kind::Number).help_heading(heading).hide_short_help(is_hidden))
}

/// Whether `-h` shows only the common ones.
pub fn has_many(spec: &Spec) -> bool {
    spec.options().filter(|option| option.flag_name().is_some()).count() > MOST_IN_SHORT_HELP
}

pub fn of(spec: &Spec) -> Vec<Arg> {
    let mut options = Vec::from_iter(spec.options());
    options.sort_by_key(|option| (!option.is_common, option.step));
    options.into_iter().filter_map(|option| flag(option, spec)).collect()
}

pub fn read(spec: &Spec, matches: &ArgMatches) -> Result<Options> {
    let mut options = Options::default();
    let mut set = |name: &str, value: Value| declaration(name).map_or(Ok(()), |option| option.set(&mut options, value));
    for option in spec.options().filter(|option| matches.ids().any(|id| id == option.name)) {
        if let Some(value) = switch_value(option) {
            if matches.get_flag(option.name) {
                set(option.name, value)?;
            }
            continue;
        }
        let values = matches.get_many::<Parsed>(option.name).into_iter().flatten().cloned();
        for (name, Parsed { value, companion }) in [option.name].into_iter().chain(option.needs).zip(values) {
            set(name, value)?;
            if let Some((name, value)) = companion {
                set(name, value)?;
            }
        }
    }
    Ok(options)
}
