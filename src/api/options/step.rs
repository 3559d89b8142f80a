//! Every option belongs to one step of the work. A request lists its steps, and takes their options.

/// In the order of the help.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Step {
    Method,
    Preset,
    Random,
    Side,
    Documents,
    Cleaning,
    LexiconFile,
    PairFile,
    SideFiles,
    Places,
    Rejected,
    LinkFile,
    Tables,
    Examples,
    Languages,
    Reading,
    Columns,
    Words,
    Links,
    Gold,
    Cut,
    Counting,
    Terms,
    Glossary,
    Vocabulary,
    Seed,
    VectorRetrieval,
    Search,
    Mining,
    VectorFiles,
    RawVectors,
    Alignment,
    Translation,
    Generated,
    Training,
    Mapping,
    Supervision,
    Joint,
    BackTranslation,
    RoundFiles,
    Decoder,
    Memory,
    WorkFolder,
    Model,
    Adapter,
    Pooling,
    Cache,
    Device,
    Threads,
    InMemory,
}

impl Step {
    /// Those of every request.
    pub const COMMON: &[Self] = &[Self::Languages, Self::Reading, Self::Threads];

    pub fn heading(self) -> &'static str {
        use Step::*;
        match self {
            Method | Preset | Random | Side | Documents | Cleaning => "Options",
            LexiconFile | PairFile | SideFiles | Places | Rejected | LinkFile | Tables | Examples => "Output",
            Languages | Reading | Columns | Words | Links | Gold => "Input",
            Cut | Counting | Vocabulary | Seed | VectorRetrieval => "Lexicon",
            Terms | Glossary => "Terms",
            Search | Mining => "Mining",
            VectorFiles | RawVectors => "Ready-made vectors",
            Alignment => "Alignment",
            Translation | Generated => "Translation",
            Training | Mapping | Supervision | Joint => "Word vectors",
            BackTranslation | RoundFiles | Decoder => "Phrase-based translation",
            Memory | WorkFolder => "Large corpora",
            Model | Adapter | Pooling | Cache | Device | Threads => "Model and device",
            InMemory => "Calls on text in memory",
        }
    }

    /// Whether its options are settled when an encoder is opened, and mean nothing without one.
    pub fn opens_encoder(self) -> bool {
        matches!(self, Self::Model | Self::Adapter | Self::Pooling)
    }

    /// Whether only a request on files has it.
    pub fn is_for_files(self) -> bool {
        use Step::*;
        [
            LexiconFile,
            PairFile,
            SideFiles,
            Places,
            LinkFile,
            Columns,
            Links,
            Terms,
            Documents,
            Cleaning,
            Rejected,
            Glossary,
            Gold,
            VectorRetrieval,
            VectorFiles,
            RawVectors,
            Generated,
            Supervision,
            RoundFiles,
            Decoder,
        ]
        .contains(&self)
    }

    /// Whether C takes its options in `bli_call_options`, which every long call has.
    pub fn is_of_the_call(self) -> bool {
        matches!(self, Self::Memory | Self::WorkFolder)
    }
}
