//! Lexicons in JSON Lines: an entry on each line, with its features and examples.

use std::io::{self, Write};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::report::rounded;
use crate::error::{Error, Result};
use crate::formats::lines::Lines;
use crate::formats::source::Text;
use crate::lexicon::{Entry, Example, Features, Inputs, Lexicon, NETWORKS, Quoted};
use crate::text::Span;

const LANGUAGE_KEYS: [&str; 2] = ["source_language", "target_language"];

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct ListedFeatures {
    source_count: u64,
    target_count: u64,
    one_to_one: u64,
    together: u64,
    cosine: Option<f64>,
    spelling: Option<f64>,
    copy: bool,
    score_inputs: Option<ListedInputs>,
}

#[derive(Serialize, Deserialize)]
struct ListedInputs {
    network: String,
    values: Vec<(String, f64)>,
}

#[derive(Serialize, Deserialize)]
struct ListedExample {
    source: String,
    target: String,
    source_bytes: [u32; 2],
    target_bytes: [u32; 2],
    #[serde(default)]
    source_id: String,
    #[serde(default)]
    target_id: String,
}

impl ListedFeatures {
    fn of(entry: &Entry) -> Self {
        let Features { frequencies: [source_count, target_count], one_to_one, together, cosine, spelling, inputs } =
            entry.features;
        let score_inputs = inputs.map(|inputs| {
            let (network, names) = NETWORKS[inputs.network()];
            let values = names.iter().zip(inputs.values()).map(|(&name, &value)| (name.into(), rounded(value)));
            ListedInputs { network: network.into(), values: values.collect() }
        });
        let [cosine, spelling] = [cosine, spelling].map(|value| value.map(rounded));
        Self { source_count, target_count, one_to_one, together, cosine, spelling, copy: entry.is_copy(), score_inputs }
    }

    fn into_features(self) -> Features {
        let inputs = self.score_inputs.and_then(|ListedInputs { network, values }| {
            Inputs::named(&network, &Vec::from_iter(values.iter().map(|&(_, value)| value as f32)))
        });
        let [cosine, spelling] = [self.cosine, self.spelling].map(|value| value.map(|value| value as f32));
        let frequencies = [self.source_count, self.target_count];
        Features { frequencies, one_to_one: self.one_to_one, together: self.together, cosine, spelling, inputs }
    }
}

impl ListedExample {
    fn of(example: &Example, lexicon: &Lexicon) -> Self {
        let Quoted { texts: [source, target], ids: [source_id, target_id] } = lexicon.sentences[example.pair].clone();
        let [source_bytes, target_bytes] = example.spans.map(|span| [span.start, span.end]);
        Self { source, target, source_bytes, target_bytes, source_id, target_id }
    }

    fn add_to(self, lexicon: &mut Lexicon) -> Option<Example> {
        let spans = [self.source_bytes, self.target_bytes].map(|[start, end]| Span { start, end });
        lexicon.quote(Quoted { texts: [self.source, self.target], ids: [self.source_id, self.target_id] }, spans)
    }
}

pub fn write(out: &mut impl Write, lexicon: &Lexicon, languages: &[Option<String>; 2]) -> io::Result<()> {
    for entry in &lexicon.entries {
        let examples = Vec::from_iter(entry.examples.iter().map(|example| ListedExample::of(example, lexicon)));
        let mut line = json!({
            "source": entry.source, "target": entry.target, "score": rounded(entry.score), "count": entry.count,
            "features": ListedFeatures::of(entry), "examples": examples,
        });
        for (key, language) in LANGUAGE_KEYS.into_iter().zip(languages) {
            if let Some(language) = language {
                line[key] = json!(language);
            }
        }
        if let Some(details) = &entry.details {
            line["term"] = json!(details);
        }
        writeln!(out, "{line}")?;
    }
    Ok(())
}

/// Another tool's lines may have anything under the last five keys.
#[derive(Deserialize)]
struct Listed {
    source: String,
    target: String,
    score: Option<f32>,
    #[serde(default)]
    count: u64,
    #[serde(default)]
    features: Value,
    #[serde(default)]
    examples: Value,
    #[serde(default)]
    source_language: Value,
    #[serde(default)]
    target_language: Value,
    #[serde(default)]
    term: Value,
}

pub fn read(text: Text) -> Result<Lexicon> {
    let parse = |line: &str| match serde_json::from_str::<Listed>(line) {
        Ok(listed) => Ok(Some(listed)),
        Err(_) if line.trim().is_empty() => Ok(None),
        Err(cause) => Err(Error::input(format!("expected JSON Lines with a source and a target: {cause}"))),
    };
    let mut lexicon = Lexicon::default();
    for listed in Lines::of(text, None).parse(parse).filter_map(Result::transpose) {
        let Listed { source, target, score, count, features, examples, source_language, target_language, term } =
            listed?;
        if lexicon.entries.is_empty() {
            lexicon.languages = [source_language, target_language].map(|tag| tag.as_str().map(String::from));
        }
        let features = serde_json::from_value::<ListedFeatures>(features).unwrap_or_default().into_features();
        let examples = serde_json::from_value::<Vec<ListedExample>>(examples).unwrap_or_default();
        let examples = examples.into_iter().filter_map(|example| example.add_to(&mut lexicon)).collect();
        lexicon.entries.push(Entry {
            source,
            target,
            score: score.unwrap_or(1.0),
            count,
            features,
            examples,
            details: serde_json::from_value(term).ok(),
        });
    }
    Ok(lexicon)
}
