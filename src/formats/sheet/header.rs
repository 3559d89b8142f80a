//! Telling a header from data, and the columns that it names. One rule serves CSV and tab-separated files.

use super::cells::number;
use crate::error::{Error, Result};
use crate::formats::units::{places, too_many_languages};
use crate::text::language::{by_name, by_short_code, is_same_language, is_same_tag, valid_tag};

const SIDE_WORDS: [&str; 2] = [
    "source src original msgid quelle quelltext ausgangstext ausgangssprache origen",
    "target tgt trg translation translated msgstr ziel zieltext zielsprache übersetzung cible traduction destino traducción",
];
const TEXT_WORDS: &str = "word term text sentence segment phrase string language wort begriff mot texte texto";
/// Two of these are likelier an entry of a dictionary than a header.
const CODES_THAT_ARE_WORDS: &str = "am an as be da el es et ha he hi ho is it ja la li lo lu me mi my na ne no nu or os \
    sa se si so su ta te to wo yo zu";
/// A cell with more is a sentence.
const MOST_WORDS: usize = 6;

fn lists(words: &str, word: &str) -> bool {
    words.split(' ').any(|known| known == word)
}

/// The subtag for the commonest varieties that headers tell apart.
fn variety(remark: &str) -> Option<&'static str> {
    let varieties = [("simplified", "-Hans"), ("traditional", "-Hant"), ("brazil", "-BR"), ("portugal", "-PT")];
    varieties.into_iter().find(|(name, _)| *name == remark).map(|(_, subtag)| subtag)
}

/// What a cell says of its column, such as `Source text`, `de-AT` or `English (United States)`.
#[derive(Clone, Debug, Default, PartialEq)]
struct Meaning {
    side: Option<usize>,
    language: Option<String>,
    /// What stands in parentheses.
    remark: String,
}

impl Meaning {
    fn of(cell: &str) -> Option<Self> {
        if cell.len() > 60 {
            return None;
        }
        let cell = cell.trim();
        let (name, remark) =
            cell.strip_suffix([')', ']']).and_then(|open| open.split_once(['(', '['])).unwrap_or((cell, ""));
        let mut meaning = Self { remark: remark.to_lowercase(), ..Self::default() };
        let lower_case = name.to_lowercase();
        let words = Vec::from_iter(lower_case.split([' ', '_', '-', ':']).filter(|word| !word.is_empty()));
        let is_plain = |word: &str| lists(TEXT_WORDS, word) || SIDE_WORDS.iter().any(|side| lists(side, word));
        if by_short_code(name.trim()).is_some() && !words.iter().any(|word| is_plain(word)) {
            return Some(Self { language: Some(name.trim().into()), ..meaning });
        }
        // Beside another word, `id` is a key, `no` a number, and the `my` of "my text" a word.
        let is_word = |word: &str| lists(CODES_THAT_ARE_WORDS, word) && lower_case.starts_with(&format!("{word} "));
        let code = |word: &str| by_short_code(word).filter(|_| !["id", "no"].contains(&word) && !is_word(word));
        for &word in &words {
            match (SIDE_WORDS.iter().position(|side| lists(side, word)), by_name(word).or_else(|| code(word))) {
                (Some(side), _) => meaning.side = Some(side),
                _ if lists(TEXT_WORDS, word) => {}
                _ if variety(word).is_some() => meaning.remark = word.into(),
                (_, Some(language)) if meaning.language.is_none() => {
                    meaning.language = language.to_639_1().map(Into::into)
                }
                _ => return None,
            }
        }
        meaning.language = meaning.language.map(|language| language + variety(&meaning.remark).unwrap_or_default());
        // "English (en-GB)" and "Source (German)".
        let remarked = valid_tag(remark).filter(|tag| match &meaning.language {
            Some(language) => is_same_language(language, tag),
            None => by_short_code(tag).is_some(),
        });
        (1..=3).contains(&words.len()).then(|| Self { language: remarked.or(meaning.language), ..meaning })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Data,
    Unclear,
    Header,
}

/// A header has two cells that name different things. `Englisch,English` names one language, so it is an entry. A cell
/// that the row `below` repeats names nothing: its column gives each row's language.
pub fn judge(cells: &[String], below: &[String], asked: &[Option<String>; 2]) -> Verdict {
    let own = cells.iter().enumerate().filter(|&(column, cell)| below.get(column) != Some(cell));
    let cells = Vec::from_iter(own.map(|(_, cell)| cell.as_str()));
    let is_data =
        |cell: &&str| cell.split(' ').count() > MOST_WORDS || cell.contains(['.', ',']) && number(cell).is_some();
    if cells.iter().any(is_data) {
        return Verdict::Data;
    }
    let meanings = Vec::from_iter(cells.iter().filter_map(|cell| Meaning::of(cell)));
    let is_asked = |cell: &str| asked.iter().flatten().any(|language| is_same_language(language, cell));
    let is_word = |cell: &&&str| {
        let is_in_capitals = cell.ends_with(char::is_uppercase);
        lists(CODES_THAT_ARE_WORDS, &cell.to_lowercase()) && !is_in_capitals && !is_asked(cell)
    };
    let is_name = |cell: &&&str| cell.starts_with(char::is_uppercase) && !cell.contains(' ');
    match &meanings[..] {
        [first, others @ ..] if others.iter().any(|other| other != first) => {
            if cells.iter().filter(is_word).count() == meanings.len() { Verdict::Unclear } else { Verdict::Header }
        }
        // The other may be a language's name that we lack.
        [only] if only.language.is_some() && cells.iter().filter(is_name).count() > 1 => Verdict::Unclear,
        _ => Verdict::Data,
    }
}

pub fn names_both_sides(cells: &[String]) -> bool {
    (0..2).all(|side| cells.iter().filter_map(|cell| Meaning::of(cell)).any(|meaning| meaning.side == Some(side)))
}

/// A place in a row, and the language that the header gives it.
pub type Column = (usize, Option<String>);

/// The source's and the target's column, if the header tells them. Only those that `holds_text` come into question.
pub fn named_columns(
    header: &[String],
    holds_text: impl Fn(usize) -> bool,
    asked: &[Option<String>; 2],
) -> Result<Option<[Column; 2]>> {
    let cell = |column: usize| header[column].to_lowercase();
    let columns = (0..header.len()).filter(|&column| holds_text(column));
    let mut named = Vec::from_iter(columns.filter_map(|column| Some((column, Meaning::of(&header[column])?))));
    // A column of keys or numbers is likelier than one of Indonesian or Norwegian.
    let is_key = |column: usize| ["id", "no"].contains(&&*cell(column)) && !asked.contains(&Some(cell(column)));
    if named.iter().filter(|(column, _)| !is_key(*column)).count() >= 2 {
        named.retain(|(column, _)| !is_key(*column));
    }
    let (columns, present): (Vec<usize>, Vec<&str>) =
        named.iter().filter_map(|(column, meaning)| Some((*column, meaning.language.as_deref()?))).unzip();
    let by_language = match places(&present, asked) {
        [Some(source), Some(target)] if present.len() == 2 || !asked.contains(&None) => Some([source, target]),
        _ => None,
    };
    let is_asked = asked.iter().any(Option::is_some);
    match (by_side(&named, cell)?, by_language) {
        (Some(sides), _) if !is_asked || present.len() < 2 => Ok(Some(sides)),
        (_, Some(places)) => {
            let fits_too = |side: usize, other: usize| {
                let (chosen, wanted) = (present[places[side]], asked[side].as_deref().unwrap_or_default());
                !places.contains(&other) && !is_same_tag(wanted, chosen) && is_same_language(wanted, present[other])
                    || other != places[side] && present.len() > 2 && present[other] == chosen
            };
            match (0..2).any(|side| (0..present.len()).any(|other| fits_too(side, other))) {
                true => Err(Error::input("several columns have that language; pick two with `columns`")),
                false => Ok(Some(places.map(|place| (columns[place], Some(present[place].into()))))),
            }
        }
        _ if present.len() < 2 => Ok(None),
        _ => Err(too_many_languages(present)),
    }
}

fn by_side(named: &[(usize, Meaning)], cell: impl Fn(usize) -> String) -> Result<Option<[Column; 2]>> {
    let of_side = |side: Option<usize>| {
        let mut columns = Vec::from_iter(named.iter().filter(|(_, meaning)| meaning.side == side));
        // "Source language" holds the text only where no other column does.
        if columns.iter().any(|(column, _)| !cell(*column).contains("language")) {
            columns.retain(|(column, _)| !cell(*column).contains("language"));
        }
        Vec::from_iter(columns.into_iter().map(|(column, meaning)| (*column, meaning.language.clone())))
    };
    let [sources, targets, others] = [Some(0), Some(1), None].map(of_side);
    match (&sources[..], &targets[..], &others[..]) {
        ([], [target], [source]) => Ok(Some([source.clone(), target.clone()])),
        ([], _, _) | (_, [], _) => Ok(None),
        // In `Source,Sentence,Translation`, the first may say where the sentence is from.
        ([source], [target], _) if !others.iter().any(|other| (source.0..target.0).contains(&other.0)) => {
            Ok(Some([source.clone(), target.clone()]))
        }
        _ => Err(Error::input("several columns could be the source or the target; pick two with `columns`")),
    }
}

/// The source's and the target's column as the user names them: by their numbers from one, or by the header's cells.
#[derive(Clone, Debug)]
pub struct ChosenColumns([String; 2]);

impl std::str::FromStr for ChosenColumns {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match Vec::from_iter(text.split(',').map(str::trim))[..] {
            [source, target] if source != target && [source, target].iter().all(|name| !["", "0"].contains(name)) => {
                Ok(Self([source.into(), target.into()]))
            }
            _ => Err(Error::argument("expected two columns, by their numbers from one or by name, such as 3,4")),
        }
    }
}

impl ChosenColumns {
    pub fn are_in(&self, cells: &[String]) -> bool {
        self.0.iter().any(|name| name.parse::<usize>().is_err()) && self.find(cells, true).is_ok()
    }

    pub fn find(&self, first_row: &[String], is_header: bool) -> Result<[Column; 2]> {
        let find = |name: &String| {
            let by_name = || first_row.iter().position(|cell| cell.trim().to_lowercase() == name.to_lowercase());
            let column = name.parse::<usize>().ok().map_or_else(by_name, |number| number.checked_sub(1));
            let missing = || Error::input(format!("no column {name} among the {} of this row", first_row.len()));
            let column = column.filter(|&column| column < first_row.len()).ok_or_else(missing)?;
            let meaning = Meaning::of(&first_row[column]).filter(|_| is_header);
            Ok::<_, Error>((column, meaning.and_then(|meaning| meaning.language)))
        };
        Ok([find(&self.0[0])?, find(&self.0[1])?])
    }
}
