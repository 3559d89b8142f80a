//! Which spellings count as the same word.

use icu_casemap::CaseMapper;
use icu_locale_core::{LanguageIdentifier, langid};
use icu_normalizer::ComposingNormalizerBorrowed;
use icu_properties::CodePointMapData;
use icu_properties::props::{GeneralCategory, Script};

use super::language::identify;
use super::spelling::{category, spelling};

/// Latin letters that get typed into Cyrillic words, and the letters that they stand for.
const LATIN_LOOK_ALIKES: &str = "aceijopxyABCEHIJKMOPTX";
const CYRILLIC_LOOK_ALIKES: &str = "асеіјорхуАВСЕНІЈКМОРТХ";

fn script(letter: char) -> Script {
    CodePointMapData::<Script>::new().get(letter)
}

/// For tokens that are printed as they are counted, and so must stay well spelled.
pub fn lower_case(word: &str) -> String {
    // The capital dotted I would otherwise keep its dot as a second character, and match no lower-case word.
    spelling(word).replace('İ', "i").replace('’', "'").to_lowercase()
}

/// By the rules of the language that this tag names, if it names one.
pub fn lower_case_in(word: &str, tag: Option<&str>) -> String {
    let language = tag.and_then(|tag| identify(tag)?.to_639_1()?.parse().ok()).unwrap_or(LanguageIdentifier::UNKNOWN);
    CaseMapper::new().lowercase_to_string(word, &language).into_owned()
}

/// The form under which a word is counted and looked up: without case, optional marks and the choice among letters
/// that look alike.
pub fn fold(word: &str) -> String {
    if word.bytes().all(|byte| (b' '..=b'~').contains(&byte) && byte != b'`') {
        return word.to_ascii_lowercase();
    }
    // Normalising would turn this stand-in for an apostrophe into a space and an accent.
    let printed = spelling(word).replace('´', "'");
    let plain = in_one_script(&ComposingNormalizerBorrowed::new_nfkc().normalize(&printed));
    let mut folded = String::with_capacity(plain.len());
    for letter in lower_case(&plain).chars() {
        if !is_optional(letter, folded.chars().next_back()) {
            folded.push(usual_letter(letter));
        }
    }
    folded
}

/// Tatweel, the joiners, the vowel marks of Arabic, Hebrew and Syriac, and the stress marks of Cyrillic.
fn is_optional(letter: char, before: Option<char>) -> bool {
    match (letter, before.map(script)) {
        (_, None) => false,
        ('ـ' | '\u{200c}' | '\u{200d}', _) => true,
        ('\u{300}' | '\u{301}', Some(Script::Cyrillic)) => true,
        (_, Some(Script::Arabic | Script::Hebrew | Script::Syriac)) => {
            category(letter) == GeneralCategory::NonspacingMark
        }
        _ => false,
    }
}

/// One of each set of letters that keyboards and habits exchange.
fn usual_letter(letter: char) -> char {
    match letter {
        '‘' | 'ʼ' | 'ʻ' | '`' | '׳' => '\'',
        '״' => '"',
        '‐' => '-',
        'ς' => 'σ',
        'ё' => 'е',
        'ș' => 'ş',
        'ț' => 'ţ',
        'ك' => 'ک',
        'ي' => 'ی',
        'أ' | 'إ' | 'ٱ' => 'ا',
        other => other,
    }
}

/// Mends a Cyrillic word that has Latin look-alikes in it, and no other Latin letter.
fn in_one_script(word: &str) -> String {
    let as_cyrillic = |letter: char| match script(letter) {
        Script::Latin => CYRILLIC_LOOK_ALIKES.chars().nth(LATIN_LOOK_ALIKES.find(letter)?),
        _ => Some(letter),
    };
    let is_cyrillic = word.chars().any(|letter| script(letter) == Script::Cyrillic);
    let mended = if is_cyrillic { word.chars().map(as_cyrillic).collect() } else { None };
    mended.unwrap_or_else(|| word.into())
}

/// The ways to capitalise a folded word that [`fold`] cannot undo: a Turkish ı becomes I, Greek capitals drop their
/// accents, and ß becomes SS. Only the text around can tell whether `SINIR` is `sınır` or `sinir`.
pub fn ambiguous_capitals(folded: &str) -> Vec<String> {
    let language = match folded.chars().find(|&letter| matches!(letter, 'ı' | 'ß') || script(letter) == Script::Greek)
    {
        None => return Vec::new(),
        Some('ı') => langid!("tr"),
        Some('ß') => langid!("de"),
        Some(_) => langid!("el"),
    };
    let mut forms = vec![CaseMapper::new().uppercase_to_string(folded, &language).into_owned()];
    forms.extend(folded.strip_prefix('ı').map(|rest| format!("I{rest}")));
    forms.retain(|form| fold(form) != folded);
    forms
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ordinary_variants_fold_alike() {
        let variants: &[&[&str]] = &[
            &["كتاب", "كِتَاب", "کتاب", "كـتـاب", "ﻛﺘﺎﺏ"],
            &["أحمد", "احمد"],
            &["می\u{200c}روم", "میروم", "ميروم"],
            &["שלום", "שָׁלוֹם"],
            &["м'ясо", "мʼясо", "М’ЯСО", "м`ясо"],
            &["молоко", "молоко\u{301}", "мoлoкo", "MOЛOKO"],
            &["ещё", "еще"],
            &["țară", "ţară", "ŢARĂ"],
            &["οδός", "ΟΔΌΣ"],
            &["istanbul", "İstanbul", "İSTANBUL"],
            &["file", "ﬁle", "Ｆｉｌｅ"],
            &["データ", "ﾃﾞｰﾀ"],
            &["e-mail", "E‑Mail", "e‐mail"],
            &["don't", "don’t", "don´t"],
        ];
        for same in variants {
            assert!(same.iter().all(|word| fold(word) == fold(same[0]) && fold(&fold(word)) == fold(word)), "{same:?}");
        }
    }

    #[test]
    fn different_words_stay_apart() {
        let pairs = "sınır sinir|πότε ποτέ|Maße Masse|schön schon|мой мои|pa ра|má mà|कल काल|ข้าว ขาว|على علي";
        for (one, other) in pairs.split('|').filter_map(|pair| pair.split_once(' ')) {
            assert_ne!(fold(one), fold(other));
        }
    }

    #[test]
    fn capitals_follow_their_language() {
        assert_eq!(ambiguous_capitals("ılık"), ["ILIK", "Ilık"]);
        assert_eq!(ambiguous_capitals(&fold("οδός")), ["ΟΔΟΣ"]);
        assert_eq!(ambiguous_capitals("straße"), ["STRASSE"]);
        assert!(ambiguous_capitals("haus").is_empty() && ambiguous_capitals("και").is_empty());
    }
}
