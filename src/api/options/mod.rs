//! The options of all requests. `declared.rs` has each of them once, and the rest is made from that.

mod declaration;
mod declared;
mod step;
mod value;

pub use declaration::FlagForm;
pub use declared::{DECLARATIONS, Declaration, Options};
pub use step::Step;
pub use value::{DeviceKind, Kind, Side, Value, WordSplit};

use crate::error::{Error, Result};

pub fn declaration(name: &str) -> Option<&'static Declaration> {
    DECLARATIONS.iter().find(|option| option.name == name)
}

/// Puts the option names in a message, which stand in backquotes, into a caller's own terms.
pub fn renamed(message: &str, name_of: impl Fn(&Declaration) -> String) -> String {
    DECLARATIONS
        .iter()
        .fold(message.into(), |text, option| text.replace(&format!("`{}`", option.name), &name_of(option)))
}

impl Options {
    pub fn given(&self) -> impl Iterator<Item = (&'static Declaration, Value)> {
        DECLARATIONS.iter().filter_map(|option| Some((option, (option.get)(self)?)))
    }

    pub fn has(&self, name: &str) -> bool {
        declaration(name).is_some_and(|option| (option.get)(self).is_some())
    }

    /// Each option's range, and the options that it needs or excludes.
    pub fn check(&self) -> Result<()> {
        for (option, value) in self.given() {
            option.check_range(&value)?;
            if let Some(other) = option.needs.filter(|other| !self.has(other)) {
                return Err(Error::argument(format!("`{}` needs `{other}`", option.name)));
            }
            if let Some(other) = option.excludes.iter().find(|other| self.has(other)) {
                return Err(Error::argument(format!("`{}` cannot be used with `{other}`", option.name)));
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn options_name_only_declared_ones() {
        for option in DECLARATIONS {
            for other in option.needs.iter().chain(option.excludes) {
                assert!(declaration(other).is_some(), "{} names {other}", option.name);
            }
            assert!(!renamed(option.help, |_| String::new()).contains('`'), "{}", option.help);
        }
    }
}
