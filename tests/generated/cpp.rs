//! The enumerations and option structs of the C++ binding.

use bli::api::options::{Declaration, Kind};
use bli::ffi::layout::Record;

use crate::c::c_type;
use crate::names::{camel, enumerations, record_help, record_name};
use crate::{File, NOTICE, line_comment};

/// The fields that `Options` starts with, so that lists of initialisers keep their meaning.
const FIRST_FIELDS: &str = "neighbours margin retrieval threshold keep_share index index_parameters aligner level \
    first_layer layer_count distortion link_threshold symmetrization keep_similarities top min_count min_score max_words \
    examples keep_tables preset threads random_seed method source_language target_language beam top_p max_length \
    trained_aligner seed_lexicon filter translator";

fn enums() -> String {
    let mut text = String::new();
    for enumeration in enumerations() {
        let name = enumeration.choices.name;
        text += &line_comment(enumeration.choices.help, "/// ");
        text += &format!("enum class {} : bli_{name} {{\n", camel(name));
        for constant in &enumeration.constants {
            let own_name = match &*constant.name {
                "auto" | "default" => "automatic",
                "union" => "unite",
                other => other,
            };
            text += &format!("  {own_name} = {},\n", enumeration.c_constant(constant));
        }
        text += "};\n\n";
    }
    text
}

fn field(option: &Declaration) -> String {
    let own_type = match option.kind {
        _ if option.takes_zero => format!("std::optional<{}>", c_type(option.kind)),
        Kind::Switch => "bool".into(),
        Kind::Text | Kind::Path => "std::string".into(),
        Kind::Choice(choices) => camel(choices.name),
        Kind::Handle(name) => format!("const {}*", camel(name)),
        kind => c_type(kind),
    };
    format!("  {own_type} {}{{}};\n", option.name)
}

fn conversion(option: &Declaration) -> String {
    let name = option.name;
    let value = match option.kind {
        _ if option.takes_zero => {
            return format!("  c.has_{name} = options.{name}.has_value();\n  c.{name} = options.{name}.value_or(0);\n");
        }
        Kind::Text | Kind::Path => format!("c_label(options.{name})"),
        Kind::Choice(_) => format!("static_cast<{}>(options.{name})", c_type(option.kind)),
        Kind::Handle(_) => format!("options.{name} ? c_handle_of(*options.{name}) : nullptr"),
        _ => format!("options.{name}"),
    };
    format!("  c.{name} = {value};\n")
}

fn definition(record: Record) -> String {
    let mut options = record.options();
    if record == Record::Options {
        options
            .sort_by_key(|option| FIRST_FIELDS.split(' ').position(|name| name == option.name).unwrap_or(usize::MAX));
    }
    let (name, own_name) = (record_name(record), camel(record_name(record)));
    let help = line_comment(record_help(record), "/// ");
    let fields = String::from_iter(options.iter().map(|option| field(option)));
    let conversions = String::from_iter(options.iter().map(|option| conversion(option)));
    format!(
        "{help}struct {own_name} {{\n{fields}}};\n\nnamespace detail {{\n\n\
         /// The result borrows the strings and handles of `options`.\n\
         inline bli_{name} to_c(const {own_name}& options) {{\n  bli_{name} c{{}};\n  c.struct_size = sizeof c;\n\
         {conversions}  return c;\n}}\n\n}}  // namespace detail\n\n"
    )
}

fn header(name: &str, includes: &[&str], body: &str) -> File {
    let includes = String::from_iter(includes.iter().map(|name| format!("#include {name}\n")));
    let text = format!(
        "// {NOTICE}\n// The names are those of bli.h, which documents them. Zero or empty means the default.\n\
         // clang-format off\n#pragma once\n\n{includes}\nnamespace bli {{\n\n{body}}}  // namespace bli\n"
    );
    (format!("bindings/cpp/include/bli/{name}"), text)
}

pub fn files() -> Vec<File> {
    let without_handles = enums() + &definition(Record::ModelOptions) + &definition(Record::FileOptions);
    let handles = "class Translator;\n\nnamespace detail {\n\n\
        /// Defined in translator.hpp, as a translator itself takes options.\n\
        inline const bli_translator* c_handle_of(const Translator& translator);\n\n\
        template <class Owner>\nauto c_handle_of(const Owner& owner) { return owner.c_handle(); }\n\n\
        }  // namespace detail\n\n/// Handles are borrowed, and must outlive the call.\n";
    let with_handles = handles.to_string() + &definition(Record::Options);
    vec![
        header("basic_options.hpp", &["\"batch.hpp\""], &without_handles),
        header("options.hpp", &["<optional>", "\"alignments.hpp\"", "\"lexicon.hpp\""], &with_handles),
    ]
}
