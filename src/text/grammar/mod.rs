//! A language's function words and inflection, as far as terms need them. Words come in their folded form.

mod lists;

use foldhash::HashSet;
use icu_normalizer::DecomposingNormalizerBorrowed;
use icu_properties::CodePointMapData;
use icu_properties::props::Script;
use isolang::Language;
use lists::words_in;
use snowball_stemmers_rs::{Algorithm, Stemmer};

use super::language::identify;
use super::{fold, is_hyphen};

/// The text from which a language is recognised.
const SAMPLE_BYTES: usize = 20_000;
/// The most letters in an ending, where no stemmer tells.
pub const LONGEST_ENDING: usize = 3;
const HEAD_FIRST: &str = "fr es pt it ca ro";
const SLAVIC: &str = "ru uk be pl cs sk bg sr hr sl";
const WITHOUT_COMPOUNDS: &str = "en fr es pt it ca ro ru uk pl cs sk bg sr hr sl";

pub struct Grammar {
    /// Two letters, or none.
    pub code: &'static str,
    stemmer: Option<Stemmer>,
    stop_words: HashSet<String>,
    determiners: Vec<&'static str>,
    connectors: Vec<&'static str>,
    negations: Vec<&'static str>,
    ending_letters: Option<&'static str>,
    oblique_endings: Vec<&'static str>,
    rival_endings: Vec<&'static str>,
    verb_endings: Vec<&'static str>,
}

fn algorithm(code: &str) -> Option<Algorithm> {
    use Algorithm::*;
    let codes = "ar hy eu ca cs da nl en eo et fi fr de el hi hu id ga it lt ne no fa pl pt ro ru es sv ta tr uk yi";
    let algorithms = [
        Arabic,
        Armenian,
        Basque,
        Catalan,
        Czech,
        Danish,
        DutchPorter,
        English,
        Esperanto,
        Estonian,
        Finnish,
        French,
        German,
        Greek,
        Hindi,
        Hungarian,
        Indonesian,
        Irish,
        Italian,
        Lithuanian,
        Nepali,
        Norwegian,
        Persian,
        Polish,
        Portuguese,
        Romanian,
        Russian,
        Spanish,
        Swedish,
        Tamil,
        Turkish,
        Ukrainian,
        Yiddish,
    ];
    codes.split(' ').zip(algorithms).find(|(listed, _)| *listed == code).map(|(_, algorithm)| algorithm)
}

/// The two-letter code of a language that has been recognised.
pub fn code_of(language: whatlang::Lang) -> Option<&'static str> {
    match language.code() {
        "cmn" => Some("zh"),
        "pes" => Some("fa"),
        code => Language::from_639_3(code)?.to_639_1(),
    }
}

pub fn script_of(letter: char) -> Script {
    CodePointMapData::<Script>::new().get(letter)
}

pub fn is_katakana(letter: char) -> bool {
    letter == 'ー' || script_of(letter) == Script::Katakana
}

/// Whether its script has no spaces between words.
pub fn is_unspaced(letter: char) -> bool {
    let scripts = [Script::Han, Script::Hiragana, Script::Thai, Script::Lao, Script::Khmer, Script::Myanmar];
    !letter.is_ascii() && (is_katakana(letter) || scripts.contains(&script_of(letter)))
}

/// Without hyphens, and without the accents of Latin and Greek letters, which inflection moves about.
pub fn plain(word: &str) -> String {
    let mut plain = String::with_capacity(word.len());
    for letter in word.chars().filter(|letter| !is_hyphen(letter.encode_utf8(&mut [0; 4]))) {
        match letter {
            'ß' => plain += "ss",
            '\u{c0}'..='\u{3ff}' => {
                plain.extend(DecomposingNormalizerBorrowed::new_nfd().normalize_iter([letter].into_iter()).next())
            }
            _ => plain.push(letter),
        }
    }
    plain
}

fn shared_start(a: &str, b: &str) -> usize {
    a.chars().zip(b.chars()).take_while(|(a, b)| a == b).map(|(letter, _)| letter.len_utf8()).sum()
}

/// Without the vowel that Slavic words have before their last consonant only where no ending follows: `папок`, `папка`.
fn without_fleeting_vowel(word: &str) -> Option<String> {
    let mut letters = word.chars();
    let (consonant, vowel) = (letters.next_back()?, letters.next_back()?);
    ("eоеё".contains(vowel) && "kclnкцлн".contains(consonant)).then(|| format!("{}{consonant}", letters.as_str()))
}

impl Grammar {
    /// Of the language that the tag names, or else of the one that the texts are in.
    pub fn of<'a>(tag: Option<&str>, texts: impl ExactSizeIterator<Item = &'a str>) -> Self {
        let recognised = || {
            let step = texts.len().div_ceil(200).max(1);
            let mut sample = String::new();
            for text in texts.step_by(step) {
                sample.extend([&text[..text.floor_char_boundary(SAMPLE_BYTES / 100)], " "]);
            }
            code_of(whatlang::detect(&sample).filter(|found| found.confidence() > 0.3)?.lang())
        };
        let code = match tag.and_then(identify).map_or_else(recognised, |language| language.to_639_1()) {
            Some("nb" | "nn") => "no",
            code => code.unwrap_or_default(),
        };
        let published = stop_words::lookup(code).unwrap_or_default().iter().copied();
        Self {
            code,
            stemmer: algorithm(code).map(Stemmer::create),
            stop_words: published.chain(words_in(lists::MORE_STOP_WORDS, code)).map(fold).collect(),
            determiners: words_in(lists::DETERMINERS, code),
            connectors: words_in(lists::CONNECTORS, code),
            negations: words_in(lists::NEGATIONS, code),
            ending_letters: words_in(lists::ENDING_LETTERS, code).pop(),
            oblique_endings: words_in(lists::OBLIQUE_ENDINGS, code),
            rival_endings: words_in(lists::RIVAL_ENDINGS, code),
            verb_endings: words_in(lists::VERB_ENDINGS, code),
        }
    }

    /// `None` if the language is not known.
    pub fn tag(&self) -> Option<String> {
        (!self.code.is_empty()).then(|| self.code.into())
    }

    fn is_one_of(&self, codes: &str) -> bool {
        codes.split(' ').any(|code| code == self.code)
    }

    pub fn has_stemmer(&self) -> bool {
        self.stemmer.is_some()
    }

    pub fn has_stop_words(&self) -> bool {
        !self.stop_words.is_empty()
    }

    pub fn has_determiners(&self) -> bool {
        !self.determiners.is_empty()
    }

    pub fn capitalises_nouns(&self) -> bool {
        self.is_one_of("de lb")
    }

    /// Whether a noun comes before its modifiers.
    pub fn puts_head_first(&self) -> bool {
        self.is_one_of(HEAD_FIRST)
    }

    /// Whether a word may stand inside a longer one: in a compound, or with particles attached.
    pub fn joins_words(&self) -> bool {
        !self.is_one_of(WITHOUT_COMPOUNDS)
    }

    /// Whether a word's shortest form is the one that dictionaries list.
    pub fn lists_shortest_form(&self) -> bool {
        self.oblique_endings.is_empty()
    }

    pub fn is_function_word(&self, word: &str) -> bool {
        let word = word.trim_end_matches('\'');
        self.stop_words.contains(word)
            || self.is_determiner(word)
            || self.is_negation(word)
            || word.chars().all(|letter| script_of(letter) == Script::Hiragana)
    }

    pub fn is_determiner(&self, word: &str) -> bool {
        self.determiners.contains(&word.trim_end_matches('\''))
    }

    /// Without a list, any short function word may be one.
    pub fn is_connector(&self, word: &str) -> bool {
        if self.connectors.is_empty() {
            word.chars().count() <= 3
        } else {
            self.connectors.contains(&word.trim_end_matches('\''))
        }
    }

    pub fn is_negation(&self, word: &str) -> bool {
        self.negations.contains(&word)
    }

    /// `forms` are those in which the same term occurs.
    pub fn looks_oblique(&self, word: &str, forms: &[&str]) -> bool {
        let has_rival = |[ending, rival]: &[&str; 2]| {
            word.strip_suffix(ending)
                .is_some_and(|stem| forms.iter().any(|form| form.strip_suffix(rival) == Some(stem)))
        };
        self.oblique_endings.iter().any(|ending| word.ends_with(ending))
            || self.rival_endings.as_chunks().0.iter().any(has_rival)
    }

    pub fn looks_like_verb(&self, word: &str) -> bool {
        self.verb_endings.iter().any(|ending| word.ends_with(ending))
    }

    /// What a word shares with its whole family: `translate`, `translator` and `translations`.
    pub fn stem(&self, word: &str) -> String {
        let word = word.replace(['-', '‐', '‑'], "");
        let word = word.trim_end_matches('ー');
        plain(&self.stemmer.as_ref().map_or(word.into(), |stemmer| stemmer.stem(word)))
    }

    /// What a word shares only with its inflected forms and spellings.
    pub fn key(&self, word: &str) -> String {
        let stem = self.stem(word);
        let Some(letters) = self.ending_letters else { return stem };
        let whole = plain(word);
        let derivation = whole[shared_start(&whole, &stem)..].trim_end_matches(|letter| letters.contains(letter));
        stem + derivation
    }

    /// The general rule, which also catches what a stemmer misses: two words differ only in a short ending.
    pub fn may_be_forms(&self, a: &str, b: &str) -> bool {
        let (a, b) = (plain(a), plain(b));
        let drops_vowel = |a: &str, b: &str| without_fleeting_vowel(a).is_some_and(|a| self.differ_in_ending(&a, b));
        self.differ_in_ending(&a, &b) || self.is_one_of(SLAVIC) && (drops_vowel(&a, &b) || drops_vowel(&b, &a))
    }

    fn differ_in_ending(&self, a: &str, b: &str) -> bool {
        let shared = shared_start(a, b);
        let ending = a[shared..].chars().count().max(b[shared..].chars().count());
        let longest = if self.has_stemmer() { LONGEST_ENDING - 1 } else { LONGEST_ENDING };
        // A Korean syllable is several letters' worth.
        let least = if a.starts_with(|letter| script_of(letter) == Script::Hangul) { 2 } else { ending.max(3) + 1 };
        a == b || ending <= longest && a[..shared].chars().count() >= least && !a.ends_with(is_unspaced)
    }
}

#[cfg(test)]
mod tests {
    use super::Grammar;

    #[test]
    fn keys_unite_inflection_and_keep_derivation_apart() {
        for (language, groups) in [
            (
                "en",
                "translation translations|translator translator's|memory memories|e-mail emails|setting settings|set",
            ),
            ("de", "übersetzung übersetzungen|übersetzer übersetzern|wörterbuch wörterbücher|datei dateien"),
            ("fr", "fichier fichiers|utilisateur utilisateurs|utilisation"),
            ("ru", "файл файлов файлами|папка папки папку"),
            ("ja", "ユーザー ユーザ|ファイル"),
        ] {
            let grammar = Grammar::of(Some(language), [].into_iter());
            let keys =
                |group: &str| std::collections::BTreeSet::from_iter(group.split(' ').map(|word| grammar.key(word)));
            assert!(groups.split('|').all(|group| keys(group).len() == 1), "{language}");
            assert_eq!(keys(&groups.replace('|', " ")).len(), groups.split('|').count(), "{language}");
        }
    }
}
