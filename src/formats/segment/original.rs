//! A segment as it came, with its inline codes.

use crate::formats::xml::escaped;

#[derive(Clone, Debug)]
pub enum Part {
    Text(String),
    Code(Code),
}

/// An inline element of TMX or XLIFF.
#[derive(Clone, Debug)]
pub struct Code {
    pub role: Role,
    /// As TMX writes it.
    pub markup: String,
    /// What it stands for in the document that was translated, if the file says.
    pub native: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Opening,
    Closing,
    /// A variable, a picture or a line break.
    Alone,
    /// The border of a block or of a segment.
    Border,
}

#[derive(Clone, Debug, Default)]
pub struct Original {
    /// Empty where the file does not say.
    pub language: String,
    pub parts: Vec<Part>,
}

impl Original {
    pub fn plain(language: &str, text: &str) -> Self {
        Self { language: language.into(), parts: vec![Part::Text(text.into())] }
    }

    pub fn is_blank(&self) -> bool {
        self.parts.iter().all(|part| matches!(part, Part::Text(text) if text.trim().is_empty()))
    }

    /// The content of its `<seg>` in TMX.
    pub fn markup(&self) -> String {
        String::from_iter(self.parts.iter().map(|part| match part {
            Part::Text(text) => escaped(text),
            Part::Code(code) => code.markup.as_str().into(),
        }))
    }
}
