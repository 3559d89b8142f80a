//! What is known of an option, and the words in which `declared.rs` says it.

use super::step::Step;
use super::value::{Kind, Value};
use crate::error::{Error, Result};

/// How the command line gives a value, where its type does not tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FlagForm {
    Plain,
    /// It has no flag.
    Absent,
    /// `5` or `5-7`, which also sets `layer_count`.
    Layers,
    /// `cuda:N` also sets `device_index`.
    Device,
    /// Such as `8G`.
    Size,
    /// A switch that picks the choice with this number.
    SwitchTo(u32),
}

pub struct Declaration<Options> {
    /// In C, C++ and Python. Go and Java have it in camel case.
    pub name: &'static str,
    pub help: &'static str,
    pub kind: Kind,
    pub step: Step,
    /// In words. Without one, a choice has its first value, and anything else is off.
    pub default: Option<&'static str>,
    /// Of a number. Counts start at one unless they say otherwise.
    pub range: Option<[f64; 2]>,
    /// Zero is a value of its own, so C has a `has_` field for it.
    pub takes_zero: bool,
    /// It is a file that is written.
    pub is_output: bool,
    /// Most users want it, so the short help has it.
    pub is_common: bool,
    pub needs: Option<&'static str>,
    pub excludes: &'static [&'static str],
    flag: Option<&'static str>,
    pub short: Option<char>,
    pub alias: Option<&'static str>,
    pub form: FlagForm,
    value_name: Option<&'static str>,
    pub(super) get: fn(&Options) -> Option<Value>,
    /// Fails if the value does not fit the type.
    set: fn(&mut Options, Value) -> Option<()>,
}

macro_rules! setters {
    ($($(#[$doc:meta])* $name:ident($($argument:ident: $type:ty),*) $field:ident = $value:expr;)*) => {$(
        $(#[$doc])*
        pub(super) const fn $name(self, $($argument: $type),*) -> Self {
            Self { $field: $value, ..self }
        }
    )*};
}

impl<Options> Declaration<Options> {
    pub(super) const fn new(
        name: &'static str,
        help: &'static str,
        kind: Kind,
        step: Step,
        get: fn(&Options) -> Option<Value>,
        set: fn(&mut Options, Value) -> Option<()>,
    ) -> Self {
        Self {
            name,
            help: help.trim_ascii(),
            kind,
            step,
            default: None,
            range: None,
            takes_zero: false,
            is_output: false,
            is_common: false,
            needs: None,
            excludes: &[],
            flag: None,
            short: None,
            alias: None,
            form: if matches!(kind, Kind::Handle(_)) { FlagForm::Absent } else { FlagForm::Plain },
            value_name: None,
            get,
            set,
        }
    }

    setters! {
        default(words: &'static str) default = Some(words);
        range(least: u64, most: u64) range = Some([least as f64, most as f64]);
        /// Zero is allowed too.
        or_zero() range = Some([0.0, f64::INFINITY]);
        takes_zero() takes_zero = true;
        output() is_output = true;
        common() is_common = true;
        needs(other: &'static str) needs = Some(other);
        excludes(others: &'static [&'static str]) excludes = others;
        /// Where it is not the name with hyphens.
        flag(flag: &'static str) flag = Some(flag);
        short(letter: char) short = Some(letter);
        alias(flag: &'static str) alias = Some(flag);
        form(form: FlagForm) form = form;
        /// What stands for the value in the command's help.
        shown_as(name: &'static str) value_name = Some(name);
    }

    /// Without its hyphens.
    pub fn flag_name(&self) -> Option<String> {
        (self.form != FlagForm::Absent).then(|| self.flag.map_or_else(|| self.name.replace('_', "-"), String::from))
    }

    pub fn value_name(&self) -> String {
        let usual = match self.kind {
            Kind::Count | Kind::LargeCount => "N",
            Kind::Number => "X",
            Kind::Path => "FILE",
            Kind::Choice(choices) => choices.name.rsplit('_').next().unwrap_or_default(),
            _ => "TEXT",
        };
        self.value_name.map_or_else(|| usual.to_uppercase(), String::from)
    }

    /// The least and the greatest value of a number.
    pub fn bounds(&self) -> [f64; 2] {
        let widest = match self.kind {
            Kind::Count => u32::MAX.into(),
            _ => f64::INFINITY,
        };
        let usual_least = if matches!(self.kind, Kind::Count | Kind::LargeCount) { 1.0 } else { f64::NEG_INFINITY };
        self.range.map_or([usual_least, widest], |[least, most]| [least, most.min(widest)])
    }

    /// The help with the range and the default, as sentences.
    pub fn description(&self) -> String {
        let mut text = self.help.to_string();
        if let Some([least, most]) = self.range.filter(|[_, most]| most.is_finite()) {
            text += &format!(" From {least} to {most}.");
        }
        if let Some(default) = self.default {
            text += &format!(" Default: {default}.");
        }
        text
    }

    pub fn set(&self, options: &mut Options, value: Value) -> Result<()> {
        let shown = if let Value::Whole(number) = value { format!(" {number}") } else { String::new() };
        (self.set)(options, value)
            .ok_or_else(|| Error::argument(format!("`{}` has the unknown value{shown}", self.name)))
    }

    pub(super) fn check_range(&self, value: &Value) -> Result<()> {
        let (number, shown) = match (self.kind, value) {
            (Kind::Count | Kind::LargeCount, &Value::Whole(count)) => (count as f64, count.to_string()),
            (_, &Value::Number(number)) => (number.into(), number.to_string()),
            _ => return Ok(()),
        };
        let rule = match self.bounds() {
            [least, most] if (least..=most).contains(&number) => return Ok(()),
            _ if number.is_nan() => "be a number".into(),
            [least, most] if number < least && most >= u32::MAX.into() => format!("be at least {least}"),
            [least, most] => format!("lie between {least} and {most}"),
        };
        Err(Error::argument(format!("`{}` is {shown}, but must {rule}", self.name)))
    }
}
