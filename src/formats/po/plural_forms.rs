//! The C expression in a catalogue's `Plural-Forms`, which gives the form for a number `n`.

use std::collections::BTreeSet;

/// Longer ones are not real, and could nest deeper than the stack allows.
const LONGEST_EXPRESSION: usize = 1000;
/// The rules of all languages repeat after the hundreds, except for millions.
const NUMBERS: [std::ops::RangeInclusive<u64>; 2] = [2..=202, 1_000_000..=1_000_000];
/// From the loosest to the tightest. An operator stands before any that it starts with.
const OPERATORS: [&[&str]; 6] =
    [&["||"], &["&&"], &["==", "!="], &["<=", ">=", "<", ">"], &["+", "-"], &["*", "/", "%"]];

#[derive(Default)]
pub struct PluralForms {
    /// The form that translates `msgid`.
    pub singular: usize,
    /// The form that serves only for zero, and so translates neither `msgid` nor `msgid_plural`.
    pub zero: Option<usize>,
}

impl PluralForms {
    /// From `nplurals=2; plural=n != 1;`.
    pub fn of(header: &str) -> Option<Self> {
        let header = String::from_iter(header.split_whitespace());
        let expression = header.split(';').find_map(|field| field.strip_prefix("plural="))?;
        let form = |n| {
            let mut reader = Reader { rest: Some(expression).filter(|all| all.len() <= LONGEST_EXPRESSION)?, n };
            reader.conditional().filter(|_| reader.rest.is_empty()).map(|form| form as usize)
        };
        let (singular, plurals) = (form(1)?, NUMBERS.into_iter().flatten().map(form).collect::<Option<BTreeSet<_>>>()?);
        Some(Self { singular, zero: form(0).filter(|zero| *zero != singular && !plurals.contains(zero)) })
    }
}

struct Reader<'a> {
    rest: &'a str,
    n: u64,
}

impl Reader<'_> {
    fn take(&mut self, token: &str) -> Option<()> {
        self.rest.strip_prefix(token).map(|rest| self.rest = rest)
    }

    fn conditional(&mut self) -> Option<u64> {
        let condition = self.binary(0)?;
        if self.take("?").is_none() {
            return Some(condition);
        }
        let (if_true, (), if_false) = (self.conditional()?, self.take(":")?, self.conditional()?);
        Some(if condition != 0 { if_true } else { if_false })
    }

    fn binary(&mut self, level: usize) -> Option<u64> {
        let Some(operators) = OPERATORS.get(level) else { return self.operand() };
        let mut left = self.binary(level + 1)?;
        while let Some(&operator) = operators.iter().find(|operator| self.take(operator).is_some()) {
            let right = self.binary(level + 1)?;
            left = match operator {
                "||" => (left != 0 || right != 0).into(),
                "&&" => (left != 0 && right != 0).into(),
                "==" => (left == right).into(),
                "!=" => (left != right).into(),
                "<=" => (left <= right).into(),
                ">=" => (left >= right).into(),
                "<" => (left < right).into(),
                ">" => (left > right).into(),
                "+" => left.wrapping_add(right),
                "-" => left.wrapping_sub(right),
                "*" => left.wrapping_mul(right),
                "/" => left.checked_div(right)?,
                _ => left.checked_rem(right)?,
            };
        }
        Some(left)
    }

    fn operand(&mut self) -> Option<u64> {
        if self.take("!").is_some() {
            Some((self.operand()? == 0).into())
        } else if self.take("(").is_some() {
            self.conditional().filter(|_| self.take(")").is_some())
        } else if self.take("n").is_some() {
            Some(self.n)
        } else {
            let digits;
            (digits, self.rest) = self.rest.split_at(self.rest.bytes().take_while(u8::is_ascii_digit).count());
            digits.parse().ok()
        }
    }
}
