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
    /// As its own file does, where that is not TMX.
    pub own_markup: Option<String>,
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

    pub fn has_codes(&self) -> bool {
        self.parts.iter().any(|part| matches!(part, Part::Code(_)))
    }

    /// With its codes as its file has them. Text without any may be markup of its own, and stays as it is.
    pub fn written(&self) -> String {
        let has_codes = self.has_codes();
        String::from_iter(self.parts.iter().map(|part| match part {
            Part::Text(text) if has_codes => quick_xml::escape::partial_escape(text),
            Part::Text(text) => text.into(),
            Part::Code(code) => code.own_markup.as_ref().unwrap_or(&code.markup).into(),
        }))
    }

    /// The content of its `<seg>` in TMX.
    pub fn markup(&self) -> String {
        String::from_iter(self.parts.iter().map(|part| match part {
            Part::Text(text) => escaped(text),
            Part::Code(code) => code.markup.as_str().into(),
        }))
    }
}
