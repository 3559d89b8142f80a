//! The enumerations and option structs of the Go binding. Blank lines leave gofmt nothing to align.

use bli::api::options::{DECLARATIONS, Declaration, Kind, renamed};
use bli::ffi::layout::Record;

use crate::c::c_type;
use crate::names::{camel, enumerations, record_help, record_name, with_those_of_the_call};
use crate::{File, NOTICE, line_comment};

const INITIALISMS: &str = "BLEU CPU CSLS CSV CUDA FP16 FP8 HTML IDs JSONL MLP MUSE PO SMT SentID TBX TMX TSV XML";

fn go_name(snake: &str) -> String {
    let word = |word: &str| {
        INITIALISMS.split(' ').find(|known| known.eq_ignore_ascii_case(word)).map_or_else(|| camel(word), String::from)
    };
    snake.split('_').map(word).collect()
}

fn comment(text: &str, indent: &str) -> String {
    line_comment(&renamed(text, |option| go_name(option.name)), &format!("{indent}// "))
}

fn enums() -> String {
    let mut text = String::new();
    for enumeration in enumerations() {
        let name = go_name(enumeration.choices.name);
        let constants = enumeration.constants.iter().map(|constant| {
            let own_name = go_name(&format!("{}_{}", enumeration.prefix(), constant.name));
            format!("{}\t{own_name} {name} = C.{}\n", comment(&constant.help, "\t"), enumeration.c_constant(constant))
        });
        let help = comment(&format!("{name}: {}", enumeration.choices.help), "");
        text += &format!("\n{help}type {name} uint32\n\nconst (\n{})\n", Vec::from_iter(constants).join("\n"));
    }
    text
}

fn field(option: &Declaration) -> String {
    let own_type = match option.kind {
        Kind::Switch => "bool".into(),
        Kind::Count => "uint32".into(),
        Kind::LargeCount => "uint64".into(),
        Kind::Number => "float32".into(),
        Kind::Text | Kind::Path => "string".into(),
        Kind::Choice(choices) => go_name(choices.name),
        Kind::Handle(name) => format!("*{}", go_name(name)),
    };
    let pointer = if option.takes_zero { "*" } else { "" };
    format!("{}\t{} {pointer}{own_type}\n", comment(&option.description(), "\t"), go_name(option.name))
}

fn conversion(option: &Declaration) -> String {
    let (name, own) = (option.name, format!("o.{}", go_name(option.name)));
    let (to, c_type) = (if option.step.is_of_the_call() { "c.control" } else { "to" }, c_type(option.kind));
    let unless = |condition: &str, assignment: &str| format!("\tif {condition} {{\n\t\t{assignment}\n\t}}\n");
    match option.kind {
        _ if option.takes_zero => {
            unless(&format!("{own} != nil"), &format!("to.has_{name}, to.{name} = 1, C.{c_type}(*{own})"))
        }
        Kind::Switch => unless(&own, &format!("to.{name} = 1")),
        Kind::Handle(_) => unless(&format!("{own} != nil"), &format!("to.{name} = borrow(c, {own}.handle)")),
        Kind::Text | Kind::Path => format!("\t{to}.{name} = c.label({own})\n"),
        _ => format!("\t{to}.{name} = C.{c_type}({own})\n"),
    }
}

fn definition(record: Record) -> String {
    let mut options = with_those_of_the_call(record);
    options.sort_by_key(|option| option.step);
    let (name, own_name) = (record_name(record), camel(record_name(record)));
    let help = comment(&format!("{own_name}: {} Zero means the default.", record_help(record)), "");
    let fields = Vec::from_iter(options.iter().map(|option| field(option))).join("\n");
    let conversions = String::from_iter(options.iter().map(|option| conversion(option)));
    let slot = name[..1].to_string() + &own_name[1..];
    format!(
        "\n{help}type {own_name} struct {{\n{fields}}}\n\nfunc (o *{own_name}) apply(c *call) {{\n\tif o == nil {{\n\t\treturn\n\t}}\n\
         \tto := &C.bli_{name}{{struct_size: C.sizeof_bli_{name}}}\n{conversions}\tc.{slot} = to\n}}\n"
    )
}

pub fn files() -> Vec<File> {
    let start = format!("// {NOTICE}\n\npackage bli\n\n// #include <bli.h>\nimport \"C\"\n");
    let names = DECLARATIONS.iter().map(|option| format!("\t\"`{}`\", \"{}\",\n", option.name, go_name(option.name)));
    let names = format!(
        "\n// optionNames has each option as the library's messages name it, and then as this package does.\n\
         var optionNames = []string{{\n{}}}\n",
        String::from_iter(names)
    );
    vec![
        ("bindings/go/choices.go".into(), start.clone() + &enums()),
        ("bindings/go/options.go".into(), start + &Record::ALL.map(definition).concat() + &names),
    ]
}
