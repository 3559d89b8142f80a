//! The files that make up a checkpoint, and what to do about one that is missing.

use std::path::{Path, PathBuf};

use super::config::Config;
use super::modules::{Listing, MODULES_FILE};
use super::tokenizer::TOKENIZER_FILE;
use super::vocabulary::{ADDED_TOKENS_FILE, VOCABULARY_FILE};
use super::weights::{EIGHT_BIT_FILE, INDEX_FILE, WEIGHTS_FILE, weight_files};
use crate::error::{Error, Result};

pub const CONFIG_FILE: &str = "config.json";
pub const TEXT_SETTINGS_FILE: &str = "sentence_bert_config.json";

/// Settings that a model may lack: those at its root, and those beside its transformer.
const OPTIONAL_FILES: [&[&str]; 2] = [
    &[MODULES_FILE, "config_sentence_transformers.json", "generation_config.json"],
    &[TEXT_SETTINGS_FILE, "tokenizer_config.json"],
];

const NO_CONFIG: &str =
    "so it is no model of Transformers. An adapter goes to `adapter`, beside the model that it adapts";
const NO_TOKENIZER: &str = "and no vocab.txt. In Python, transformers.AutoTokenizer.from_pretrained(NAME).save_pretrained(DIR) \
                            writes one; put the model's other files in DIR too";
const NO_WEIGHTS: &str = "and weights in pytorch_model.bin cannot be read. Look among the model's pull requests on the hub for a \
                          conversion to safetensors, and name it as in facebook/nllb-200-distilled-600M@refs/pr/45; or load \
                          the model in Python, and save it to a folder with save_pretrained(DIR)";

/// Goes through a checkpoint's files. `obtain` says whether each is there, and may bring it there first.
///
/// The weights come last, so that an unsupported model is refused early and an interrupted download is never whole.
pub fn gather(root: &Path, obtain: &mut dyn FnMut(&Path) -> Result<bool>) -> Result<()> {
    let lacks = |file: &Path, remedy: &str| Err(Error::model(format!("it has no {}, {remedy}", file.display())));
    let listing = if obtain(Path::new(MODULES_FILE))? { Listing::read(root)? } else { None };
    let transformer = Listing::transformer_folder(listing.as_ref());
    let own = |name: &str| transformer.join(name);
    if !obtain(&own(CONFIG_FILE))? {
        return lacks(&own(CONFIG_FILE), NO_CONFIG);
    }
    Config::read(&root.join(transformer))?;
    let mut settings = match listing {
        Some(_) => {
            vec!["config_sentence_transformers.json".into(), own(TEXT_SETTINGS_FILE), own("tokenizer_config.json")]
        }
        None => vec!["generation_config.json".into()],
    };
    if !obtain(&own(TOKENIZER_FILE))? {
        if !obtain(&own(VOCABULARY_FILE))? {
            return lacks(&own(TOKENIZER_FILE), NO_TOKENIZER);
        }
        settings.extend([own("tokenizer_config.json"), own(ADDED_TOKENS_FILE)]);
    }
    settings.iter().try_for_each(|file| obtain(file).map(drop))?;
    for file in listing.iter().flat_map(Listing::head_files) {
        if !obtain(&file)? {
            return lacks(
                &file,
                if file.ends_with(WEIGHTS_FILE) { NO_WEIGHTS } else { "which modules.json calls for" },
            );
        }
    }
    if obtain(&own(WEIGHTS_FILE))? {
        return Ok(());
    }
    if !obtain(&own(INDEX_FILE))? {
        return if obtain(&own(EIGHT_BIT_FILE))? { Ok(()) } else { lacks(&own(WEIGHTS_FILE), NO_WEIGHTS) };
    }
    for shard in weight_files(&root.join(transformer))?.iter().map(|shard| transformer.join(shard)) {
        if !obtain(&shard)? {
            return lacks(&shard, "which its index lists");
        }
    }
    Ok(())
}

/// All that opening the model reads. Work folders know a model by these, in this order.
pub fn every_file(root: &Path) -> Result<Vec<PathBuf>> {
    let listing = Listing::read(root)?;
    let transformer = Listing::transformer_folder(listing.as_ref());
    let exists = |name: &PathBuf| root.join(name).exists();
    let optional = [Path::new(""), transformer].into_iter().zip(OPTIONAL_FILES);
    let optional = optional.flat_map(|(folder, names)| names.iter().map(|name| folder.join(name)));
    let tokenizer: &[&str] = if exists(&transformer.join(TOKENIZER_FILE)) {
        &[TOKENIZER_FILE]
    } else {
        &[VOCABULARY_FILE, ADDED_TOKENS_FILE]
    };
    let own = [CONFIG_FILE].iter().chain(tokenizer).map(PathBuf::from).chain(weight_files(&root.join(transformer))?);
    let files =
        optional.chain(listing.iter().flat_map(Listing::head_files)).chain(own.map(|name| transformer.join(name)));
    Ok(files.filter(exists).collect())
}
