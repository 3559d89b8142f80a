//! Enumerations that users choose from. The command, the header and the bindings take their names, numbers and help
//! from here.

/// An enumeration as data.
#[derive(Debug, PartialEq)]
pub struct Choices {
    /// In C, after `bli_`.
    pub name: &'static str,
    pub help: &'static str,
    /// The default comes first.
    pub values: &'static [ChoiceValue],
}

#[derive(Debug, PartialEq)]
pub struct ChoiceValue {
    /// In camel case.
    pub variant: &'static str,
    /// Its number in C, which never changes.
    pub number: u32,
    pub help: &'static str,
    /// Further names on the command line.
    pub aliases: &'static [&'static str],
}

impl ChoiceValue {
    /// On the command line and in reports, such as `fast-align`.
    pub fn name(&self) -> String {
        let mut name = String::new();
        for letter in self.variant.chars() {
            if letter.is_uppercase() && !name.is_empty() {
                name.push('-');
            }
            name.push(letter.to_ascii_lowercase());
        }
        name
    }
}

pub trait Choice: Copy + PartialEq + 'static {
    const CHOICES: Choices;
    /// In the order of the values.
    const ALL: &'static [Self];

    fn from_number(number: u32) -> Option<Self> {
        Self::CHOICES.values.iter().position(|value| value.number == number).map(|place| Self::ALL[place])
    }

    fn value(self) -> &'static ChoiceValue {
        let place = Self::ALL.iter().position(|&other| other == self).unwrap_or_default();
        &Self::CHOICES.values[place]
    }
}

/// Declares a [`Choice`], whose first variant is its default. Its comments are the help that users read.
macro_rules! choice {
    (
        $(#[doc = $help:literal])*
        pub enum $type:ident as $name:literal {
            $($(#[doc = $value_help:literal])* $variant:ident = $number:literal $(or $alias:literal)*,)*
        }
    ) => {
        $(#[doc = $help])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $type {
            $($(#[doc = $value_help])* $variant = $number,)*
        }

        impl $crate::choice::Choice for $type {
            const ALL: &'static [Self] = &[$(Self::$variant),*];
            const CHOICES: $crate::choice::Choices = $crate::choice::Choices {
                name: $name,
                help: concat!($($help),*).trim_ascii(),
                values: &[$($crate::choice::ChoiceValue {
                    variant: stringify!($variant),
                    number: $number,
                    help: concat!($($value_help),*).trim_ascii(),
                    aliases: &[$($alias),*],
                }),*],
            };
        }

        impl Default for $type {
            fn default() -> Self {
                <Self as $crate::choice::Choice>::ALL[0]
            }
        }
    };
}
pub(crate) use choice;
