//! The enumerations and option classes of the Java binding, and the shim's table of fields.

use bli::api::options::{DECLARATIONS, Declaration, Kind, renamed};
use bli::choice::Choices;
use bli::ffi::layout::{Member, Record};

use crate::names::{Enumeration, camel, enumerations, record_help, record_name, with_those_of_the_call};
use crate::{File, NOTICE, block_comment};

/// The enumerations that are not nested in a class of options.
const TOP_LEVEL: [&str; 5] = ["request", "stage", "note_kind", "words", "side"];

const WITH_LAYERS: &str = "
    /** Sets the first layer and the number of layers. */
    public Options withLayers(int first, int count) {
        return withFirstLayer(first).withLayerCount(count);
    }
";

pub fn setter_name(option: &Declaration) -> String {
    match option.name {
        "keep_similarities" => "withSimilarities".into(),
        "keep_tables" => "withTables".into(),
        name => format!("with{}", camel(name)),
    }
}

/// The smallest class with an option of this type.
fn home_of(choices: &'static Choices) -> Option<Record> {
    let has_it = |record: &Record| record.options().iter().any(|option| option.kind == Kind::Choice(choices));
    Record::ALL.into_iter().rfind(has_it).filter(|_| !TOP_LEVEL.contains(&choices.name))
}

pub fn java_type(option: &Declaration) -> String {
    match option.kind {
        Kind::Switch => "boolean".into(),
        Kind::LargeCount if !["max_length", "max_vocabulary"].contains(&option.name) => "long".into(),
        Kind::Count | Kind::LargeCount => "int".into(),
        Kind::Number => "float".into(),
        Kind::Path if !option.value_name().contains("NAME") => "Path".into(),
        Kind::Text | Kind::Path => "String".into(),
        Kind::Choice(choices) => match home_of(choices) {
            Some(home) => format!("{}.{}", camel(record_name(home)), camel(choices.name)),
            None => camel(choices.name),
        },
        Kind::Handle(name) => camel(name),
    }
}

fn comment(text: &str, indent: &str) -> String {
    block_comment(&renamed(text, |option| format!("{{@code {}}}", setter_name(option))), indent)
}

fn enum_definition(enumeration: &Enumeration, indent: &str) -> String {
    let inner = format!("{indent}    ");
    let mut text = comment(enumeration.choices.help, indent);
    text += &format!("{indent}public enum {} {{\n", camel(enumeration.choices.name));
    for (ordinal, constant) in (enumeration.constants[0].number..).zip(&enumeration.constants) {
        assert_eq!(ordinal, constant.number, "Java passes ordinals");
        text += &format!("{}{inner}{},\n", comment(&constant.help, &inner), constant.name.to_uppercase());
    }
    if !enumeration.is_of_an_option && enumeration.choices.name != "request" {
        text += &format!("{inner}/** One that a later library has added. */\n{inner}UNKNOWN,\n");
    }
    text + indent + "}\n"
}

fn setter(option: &Declaration, class: &str) -> String {
    let (name, own_type) = (option.name, java_type(option));
    let mut call = match (option.kind, &*own_type) {
        (_, "Path") => format!("withLabel(\"{name}\", value.toFile().getPath())"),
        (_, "String") => format!("withLabel(\"{name}\", value)"),
        (Kind::Count | Kind::LargeCount, _) if name != "random_seed" => format!("withCount(\"{name}\", value)"),
        _ => format!("with(\"{name}\", value)"),
    };
    if option.takes_zero {
        call += &format!(".with(\"has_{name}\", true)");
    }
    let help = comment(&option.description(), "    ");
    format!("\n{help}    public {class} {}({own_type} value) {{\n        return {call};\n    }}\n", setter_name(option))
}

fn class(record: Record) -> String {
    let name = camel(record_name(record));
    let mut options = with_those_of_the_call(record);
    options.sort_by_key(|option| option.step);
    let mut text = String::new();
    if options.iter().any(|option| java_type(option) == "Path") {
        text += "import java.nio.file.Path;\n";
    }
    text += &format!("import java.util.TreeMap;\n\n{}", comment(record_help(record), ""));
    text += &format!(
        "public final class {name} extends Settings<{name}> {{\n    \
         public static final {name} DEFAULT = new {name}(new TreeMap<>());\n    \
         private static final long serialVersionUID = 1;\n"
    );
    for enumeration in enumerations().iter().filter(|enumeration| home_of(enumeration.choices) == Some(record)) {
        text += &format!("\n{}", enum_definition(enumeration, "    "));
    }
    text += &format!(
        "\n    private {name}(TreeMap<String, Object> values) {{\n        super(values);\n    }}\n\n    @Override\n    \
         {name} create(TreeMap<String, Object> changed) {{\n        return new {name}(changed);\n    }}\n"
    );
    text.extend(options.iter().map(|option| setter(option, &name)));
    text + if record == Record::Options { WITH_LAYERS } else { "" } + "}\n"
}

/// A class with a method that replaces each text of a message by another.
pub fn renaming_class(class: &str, help: &str, pairs: impl Iterator<Item = [String; 2]>) -> String {
    let pairs = String::from_iter(pairs.map(|[from, to]| format!("        {{\"{from}\", \"{to}\"}},\n")));
    format!(
        "/** {help} */\nfinal class {class} {{\n    private static final String[][] NAMES = {{\n{pairs}    }};\n\n    \
         private {class}() {{ }}\n\n    static String putIn(String message) {{\n        for (String[] name : NAMES) {{\n            \
         message = message.replace(name[0], name[1]);\n        }}\n        return message;\n    }}\n}}\n"
    )
}

fn shim_fields() -> String {
    let mut text = format!("/* {NOTICE} */\n");
    for record in Record::ALL {
        for &(member, _) in &record.layout().members {
            text += &match member {
                Member::Value(option) => format!("FIELD({}, {}),\n", record_name(record), option.name),
                Member::Presence(option) => format!("FIELD({}, has_{}),\n", record_name(record), option.name),
                Member::Reserved => continue,
            };
        }
    }
    let of_the_call = DECLARATIONS.iter().filter(|option| option.step.is_of_the_call());
    text + &String::from_iter(of_the_call.map(|option| format!("FIELD(call, {}),\n", option.name)))
}

pub fn files() -> Vec<File> {
    let file = |name: &str, body: String| {
        (
            format!("bindings/java/src/main/java/bli/{}.java", camel(name)),
            format!("// {NOTICE}\npackage bli;\n\n{body}"),
        )
    };
    let mut files = Vec::from(Record::ALL.map(|record| file(record_name(record), class(record))));
    for enumeration in enumerations().iter().filter(|enumeration| home_of(enumeration.choices).is_none()) {
        files.push(file(enumeration.choices.name, enum_definition(enumeration, "")));
    }
    let names = DECLARATIONS.iter().map(|option| [format!("`{}`", option.name), format!("{}()", setter_name(option))]);
    files.push(file(
        "option_names",
        renaming_class("OptionNames", "Names the options in a message by their methods.", names),
    ));
    files.push(("bindings/java/src/main/c/fields.inc".into(), shim_fields()));
    files
}
