//! The flags that the Spark job shares with `bli induce`.

use bli::api::options::{Declaration, FlagForm, Kind, Step, renamed};
use bli::api::{Request, options::DECLARATIONS};
use bli::ffi::layout::Record;

use crate::java::{java_type, renaming_class, setter_name};
use crate::names::{camel, record_name};
use crate::{File, NOTICE, wrapped};

/// The steps of the mining route in parts.
const STEPS: [Step; 17] = {
    use Step::*;
    [
        Preset, Random, Languages, Reading, Cut, Counting, Vocabulary, Seed, Search, Mining, Alignment, Model, Adapter,
        Pooling, Cache, Device, Threads,
    ]
};
/// What those steps have only on one machine.
const UNAVAILABLE: [&str; 5] = ["index", "index_parameters", "symmetrization", "max_words", "keep_going"];
/// The paths that the job takes.
const PATHS: [&str; 4] = ["model", "seed_lexicon_file", "adapter", "cache_dir"];

fn is_offered(option: &Declaration) -> bool {
    let is_plain = option.form == FlagForm::Plain && option.kind != Kind::Path && !UNAVAILABLE.contains(&option.name);
    STEPS.contains(&option.step) && (is_plain || option.form == FlagForm::Device || PATHS.contains(&option.name))
}

fn flag(option: &Declaration) -> String {
    Request::Induce.spec().name_on_command_line(option).unwrap_or_else(|| option.name.into())
}

fn field_name(option: &Declaration) -> String {
    option.name[..1].to_string() + &camel(option.name)[1..]
}

fn field(option: &Declaration) -> String {
    let own_type = match &*java_type(option) {
        "int" => "Integer".into(),
        "Path" => "String".into(),
        other => camel(other),
    };
    let names =
        option.short.map(|letter| format!("\"-{letter}\", ")).unwrap_or_default() + &format!("\"{}\"", flag(option));
    // The library would take a zero for the default.
    let converter = match (option.kind, option.takes_zero) {
        (Kind::Count | Kind::LargeCount, false) if option.bounds()[0] > 0.0 => ", converter = Converters.Count.class",
        (Kind::Number, false) if option.default != Some("0") => ", converter = Converters.Share.class",
        _ => "",
    };
    let (mut help, mut label) = (renamed(&option.description(), flag), option.value_name());
    if let Kind::Choice(choices) = option.kind {
        let offered =
            choices.values.iter().map(|value| value.name()).filter(|name| !["mlp", "fast-align"].contains(&&**name));
        help += &format!(" One of {}.", Vec::from_iter(offered).join(", "));
        label = choices.name.to_uppercase();
    }
    let help = wrapped(&help, 88).join(" \"\n                    + \"");
    format!(
        "    @Option(names = {{{names}}}, paramLabel = \"{label}\"{converter},\n            description = \"{help}\")\n    \
         {own_type} {};\n\n",
        field_name(option)
    )
}

/// The method that gives one class of options. Each flag goes to the smallest class that has it.
fn collector(record: Record, options: &[&Declaration]) -> String {
    let class = camel(record_name(record));
    let is_of = |record: Record, option: &Declaration| record.options().iter().any(|other| other.name == option.name);
    let belongs = |option: &Declaration| match (record, option.step) {
        (Record::Options, Step::Adapter | Step::Pooling | Step::Cache | Step::Device | Step::Reading) => false,
        (Record::ModelOptions, _) => is_of(record, option),
        _ => is_of(record, option) && option.kind != Kind::Path,
    };
    let settings = options.iter().filter(|option| belongs(option)).map(|option| {
        let name = field_name(option);
        let value = if option.kind == Kind::Path { format!("Path.of({name})") } else { name.clone() };
        format!("        options = {name} == null ? options : options.{}({value});\n", setter_name(option))
    });
    let method = record_name(record)[..1].to_string() + &class[1..];
    let settings = String::from_iter(settings);
    format!(
        "    {class} {method}() {{\n        {class} options = {class}.DEFAULT;\n{settings}        return options;\n    }}\n"
    )
}

pub fn files() -> Vec<File> {
    let file = |class: &str, body: String| {
        let path = format!("bindings/spark/src/main/java/bli/spark/{class}.java");
        (path, format!("// {NOTICE}\npackage bli.spark;\n\n{body}"))
    };
    let mut options = Vec::from_iter(DECLARATIONS.iter().filter(|option| is_offered(option)));
    options.sort_by_key(|option| option.step);
    let flags = format!(
        "import bli.FileOptions;\nimport bli.ModelOptions;\nimport bli.Options;\nimport java.nio.file.Path;\nimport picocli.CommandLine.Option;\n\n\
         /** The flags of {{@code bli induce}} that the job has. One that is not given is null. */\n\
         abstract class OptionFlags {{\n{}{}}}\n",
        String::from_iter(options.iter().map(|option| field(option))),
        Record::ALL.map(|record| collector(record, &options)).join("\n")
    );
    let names = options.iter().map(|option| [format!("{}()", setter_name(option)), flag(option)]);
    let names = renaming_class("FlagNames", "Names the options in a message of the library by their flags.", names);
    vec![file("OptionFlags", flags), file("FlagNames", names)]
}
