//! The types that an option can have.

use std::any::Any;
use std::path::PathBuf;
use std::sync::Arc;

use crate::align::TrainedAligner;
use crate::choice::{Choice, Choices, choice};
use crate::lexicon::{Filter, Lexicon};
use crate::model::Translator;

choice! {
    /// Where a model runs.
    pub enum DeviceKind as "device" {
        /// The first GPU that can do the job. Otherwise the CPU, and a note says why.
        Auto = 0,
        Cpu = 1,
        /// An NVIDIA GPU.
        Cuda = 2,
    }
}

choice! {
    /// What counts as a word.
    pub enum WordSplit as "words" {
        /// The text is raw. Words are found by Unicode's rules, in Chinese, Japanese and Thai too, and each punctuation
        /// mark is one.
        Raw = 0,
        /// The text is tokenised. Words are what lies between ASCII spaces, tabs and line breaks.
        Spaces = 1,
    }
}

choice! {
    /// One of the two languages.
    pub enum Side as "side" {
        Source = 0,
        Target = 1,
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Switch,
    /// A whole number of 32 bits.
    Count,
    /// One of 64 bits.
    LargeCount,
    Number,
    Text,
    Path,
    Choice(&'static Choices),
    /// An object of the library, by its name in C after `bli_`.
    Handle(&'static str),
}

/// An option's value, whichever option it is.
#[derive(Clone)]
pub enum Value {
    On,
    /// A count of either size, or the number of a choice.
    Whole(u64),
    Number(f32),
    Text(String),
    Path(PathBuf),
    Handle(Arc<dyn Any + Send + Sync>),
}

/// A field of [`Options`](super::Options).
pub trait Field: Sized {
    const KIND: Kind;

    /// `None` if the value does not fit.
    fn from_value(value: Value) -> Option<Self>;

    /// `None` if the option is not given.
    fn value(&self) -> Option<Value>;
}

impl Field for bool {
    const KIND: Kind = Kind::Switch;

    fn from_value(value: Value) -> Option<Self> {
        matches!(value, Value::On).then_some(true)
    }

    fn value(&self) -> Option<Value> {
        self.then_some(Value::On)
    }
}

macro_rules! fields {
    ($($type:ty: $kind:ident in $variant:ident;)*) => {$(
        impl Field for Option<$type> {
            const KIND: Kind = Kind::$kind;

            fn from_value(value: Value) -> Option<Self> {
                let Value::$variant(value) = value else { return None };
                <$type>::try_from(value).ok().map(Some)
            }

            fn value(&self) -> Option<Value> {
                Some(Value::$variant(self.clone()?.try_into().ok()?))
            }
        }
    )*};
}

fields! {
    usize: Count in Whole;
    u64: LargeCount in Whole;
    f32: Number in Number;
    String: Text in Text;
    PathBuf: Path in Path;
}

impl<T: Choice> Field for Option<T> {
    const KIND: Kind = Kind::Choice(&T::CHOICES);

    fn from_value(value: Value) -> Option<Self> {
        let Value::Whole(number) = value else { return None };
        T::from_number(number.try_into().ok()?).map(Some)
    }

    fn value(&self) -> Option<Value> {
        self.map(|choice| Value::Whole(choice.value().number.into()))
    }
}

macro_rules! handles {
    ($($type:ty: $name:literal;)*) => {$(
        impl Field for Option<Arc<$type>> {
            const KIND: Kind = Kind::Handle($name);

            fn from_value(value: Value) -> Option<Self> {
                let Value::Handle(handle) = value else { return None };
                handle.downcast().ok().map(Some)
            }

            fn value(&self) -> Option<Value> {
                Some(Value::Handle(self.clone()?))
            }
        }
    )*};
}

handles! {
    TrainedAligner: "trained_aligner";
    Lexicon: "lexicon";
    Filter: "filter";
    Translator: "translator";
}
