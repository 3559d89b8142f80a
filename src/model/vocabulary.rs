//! The tokenizer of a BERT that has only `vocab.txt`, as Transformers makes it.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::{Map, Value, json};

use super::config::read_optional_json;
use crate::error::{Error, Result};

pub const VOCABULARY_FILE: &str = "vocab.txt";
pub const ADDED_TOKENS_FILE: &str = "added_tokens.json";

/// What `tokenizer.json` would hold.
pub fn described(folder: &Path) -> Result<String> {
    let path = folder.join(VOCABULARY_FILE);
    let refusal = |fault: String| Error::model(fault).at(path.display());
    let settings = Value::Object(read_optional_json(&folder.join("tokenizer_config.json"))?);
    let config = Value::Object(read_optional_json(&folder.join("config.json"))?);
    let class = settings["tokenizer_class"].as_str().or(config["tokenizer_class"].as_str()).unwrap_or("BertTokenizer");
    if !["BertTokenizer", "BertTokenizerFast"].contains(&class) {
        return Err(refusal(format!("{class} is not supported; only BertTokenizer can do without tokenizer.json")));
    }
    let text = std::fs::read_to_string(&path).map_err(|cause| refusal(cause.to_string()))?;
    let lines = text.strip_prefix('\u{feff}').unwrap_or(&text).lines();
    let ids = Map::from_iter(lines.enumerate().map(|(id, token)| (token.into(), id.into())));
    // A special token is named by a string, or by an object that has one.
    let special = |role: &str| {
        let given = &settings[format!("{role}_token")];
        let usual = format!("[{}]", role.to_uppercase());
        let name = given.as_str().or(given["content"].as_str()).map_or(usual, String::from);
        ids.get(&name).map(|id| (name.clone(), id.clone())).ok_or_else(|| refusal(format!("it has no {name}")))
    };
    let [first, last, unknown] = [special("cls")?, special("sep")?, special("unk")?];
    let added = |(name, id): (String, Value), is_special: bool| {
        json!({"id": id, "content": name, "special": is_special, "normalized": !is_special,
               "single_word": false, "lstrip": false, "rstrip": false})
    };
    let specials = ["pad", "unk", "cls", "sep", "mask"].into_iter().filter_map(|role| special(role).ok());
    let others: BTreeMap<String, Value> = read_optional_json(&folder.join(ADDED_TOKENS_FILE))?;
    let mut tokens = Vec::from_iter(specials.map(|token| added(token, true)));
    tokens.extend(others.into_iter().filter(|(name, _)| !ids.contains_key(name)).map(|token| added(token, false)));
    tokens.sort_by_key(|token| token["id"].as_u64());
    let description = json!({
        "version": "1.0",
        "added_tokens": tokens,
        "normalizer": {
            "type": "BertNormalizer",
            "clean_text": true,
            "handle_chinese_chars": settings["tokenize_chinese_chars"] != false,
            "strip_accents": settings["strip_accents"],
            "lowercase": settings["do_lower_case"] != false,
        },
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "post_processor": {"type": "BertProcessing", "cls": first, "sep": last},
        "model": {
            "type": "WordPiece",
            "unk_token": unknown.0,
            "continuing_subword_prefix": "##",
            "max_input_chars_per_word": 100,
            "vocab": ids,
        },
    });
    Ok(description.to_string())
}
