//! The header: cbindgen's declarations of `src/ffi`, then the enumerations and the option structs.

use bli::api::options::Kind;
use bli::ffi::layout::{Member, Record};

use crate::names::{enumerations, record_help, record_name};
use crate::{File, block_comment, in_repository};

pub fn c_type(kind: Kind) -> String {
    match kind {
        Kind::Switch | Kind::Count => "uint32_t".into(),
        Kind::LargeCount => "uint64_t".into(),
        Kind::Number => "float".into(),
        Kind::Text | Kind::Path => "const char *".into(),
        Kind::Choice(choices) => format!("bli_{}", choices.name),
        Kind::Handle(name) => format!("const struct bli_{name} *"),
    }
}

fn constants(declarations: &str) -> String {
    let mut text = String::new();
    for enumeration in enumerations() {
        let name = enumeration.choices.name;
        let typedef = format!("typedef uint32_t bli_{name};\n");
        text += &block_comment(&format!("bli_{name}: {}", enumeration.choices.help), "");
        text += if declarations.contains(&typedef) { "" } else { &typedef };
        text += "\n";
        for constant in &enumeration.constants {
            text += &block_comment(&constant.help, "");
            text += &format!("#define {} {}\n", enumeration.c_constant(constant), constant.number);
        }
        text += "\n";
    }
    text
}

fn definition(record: Record) -> String {
    let help =
        format!("{} Texts and paths are UTF-8, and end in NUL. A switch is on if it is not 0.", record_help(record));
    let mut text = block_comment(&help, "");
    text += &format!("struct bli_{} {{\n  size_t struct_size;\n", record_name(record));
    for (place, &(member, _)) in record.layout().members.iter().enumerate() {
        text += &match member {
            Member::Reserved => format!("  uint32_t reserved_{place};\n"),
            Member::Presence(option) => format!("  /** Nonzero to use `{0}`. */\n  uint32_t has_{0};\n", option.name),
            Member::Value(option) => {
                let field = format!("  {} {};\n", c_type(option.kind), option.name);
                block_comment(&option.description(), "  ") + &field.replace("* ", "*")
            }
        };
    }
    text + "};\n\n"
}

pub fn files() -> Vec<File> {
    let config = cbindgen::Config::from_file(in_repository("cbindgen.toml")).unwrap();
    let bindings = cbindgen::Builder::new().with_config(config).with_src(in_repository("src/ffi/mod.rs")).generate();
    let mut written = Vec::new();
    bindings.unwrap().write(&mut written);
    let mut header = String::from_utf8(written).unwrap();
    let tail = constants(&header) + &Record::ALL.map(definition).concat();
    header.insert_str(header.rfind("#endif").unwrap(), &tail);
    vec![("include/bli.h".into(), header)]
}
