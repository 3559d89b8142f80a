//! Entries are whole words, counted once. The samples are model-written.

use bli::induce::LinkedBitext;
use bli::job::{Job, Pool};
use bli::lexicon::{Lexicon, LexiconOptions};
use bli::model::Engine;
use bli::text::{Link, Sentence, Words, fold};

/// Each pair is a source, a target and its links, as `source word=target word`, or with `:score` after that.
fn lexicon_of(pairs: &[[&str; 3]]) -> Lexicon {
    let (job, options) = (Job::default(), LexiconOptions { min_score: Some(0.0), examples: 1, ..Default::default() });
    let mut linked = LinkedBitext::new(&options, job.memory());
    for &[source, target, links] in pairs {
        let place = |text: &str, word: &str| {
            let found = Words::Raw.spans(text).unwrap().iter().position(|span| span.of(text) == word);
            found.unwrap_or_else(|| panic!("{word} is no word of {text}"))
        };
        let link = |link: &str| {
            let (words, score) = link.split_once(':').unwrap_or((link, "0.7"));
            let (from, to) = words.split_once('=').unwrap();
            Link::new(place(source, from), place(target, to), score.parse().unwrap())
        };
        let pair = [source, target].map(|text| Sentence::new(text, Words::Raw));
        linked.push(&pair, links.split(' ').map(link).collect()).unwrap();
    }
    linked.lexicon(&options, Engine::Threads(&Pool::new(2).unwrap()), &job).unwrap().lexicon
}

/// In byte order, with the number of links.
fn listed(pairs: &[[&str; 3]]) -> String {
    let lexicon = lexicon_of(pairs);
    assert!(lexicon.entries.iter().all(|entry| !entry.examples.is_empty()));
    let mut entries =
        Vec::from_iter(lexicon.entries.iter().map(|one| format!("{}={} {}", one.source, one.target, one.count)));
    entries.sort();
    entries.join(", ")
}

#[test]
fn pieces_with_one_partner_are_one_word_in_any_script_and_on_either_side() {
    for (english, other, links, whole) in [
        ("an appointment", "un rendez-vous", "appointment=rendez", "appointment=rendez-vous"),
        ("a rainbow", "l’arc‑en‑ciel", "rainbow=arc rainbow=ciel", "rainbow=arc‑en‑ciel"),
        ("okay", "d'accord", "okay=d' okay=accord", "okay=d'accord"),
        ("my history", "lịch sử của tôi", "history=lịch history=sử", "history=lịch sử"),
        ("refrigerator", "ตู้เย็นใหม่", "refrigerator=ตู้ refrigerator=เย็น", "refrigerator=ตู้เย็น"),
        ("an e-mail", "eine E-Mail", "e=E mail=Mail", "e-mail=E-Mail"),
        ("twenty-one", "hai mốt", "twenty=hai twenty=mốt", "twenty-one=hai mốt"),
    ] {
        assert_eq!(listed(&[[english, other, links]; 2]), format!("{whole} 2"));
        let swap = |link: &str| Vec::from_iter(link.rsplit('=')).join("=");
        let swapped = Vec::from_iter(links.split(' ').map(swap)).join(" ");
        assert_eq!(listed(&[[other, english, &swapped]]), format!("{} 1", swap(whole)));
    }
}

#[test]
fn pieces_that_translate_apart_or_only_lean_on_a_link_stay_apart() {
    assert_eq!(listed(&[["have you", "avez-vous", "have=avez you=vous"]]), "have=avez 1, you=vous 1");
    assert_eq!(listed(&[["nature", "la nature", "nature=la:0.1 nature=nature"]]), "nature=la 1, nature=nature 1");
    assert_eq!(listed(&[["so", "ainsi, donc", "so=ainsi so=donc"]]), "so=ainsi 1, so=donc 1");
}

#[test]
fn a_word_and_its_part_are_counted_together_as_the_commoner() {
    let (whole, part) = (["history", "lịch sử", "history=lịch history=sử"], ["history", "lịch sử", "history=sử"]);
    assert_eq!(listed(&[whole, part, whole]), "history=lịch sử 3");
    let (bare, with_article) = (["Haus", "house", "Haus=house"], ["Haus", "a house", "Haus=a Haus=house"]);
    assert_eq!(listed(&[bare, with_article, bare]), "Haus=house 3");
    let mut with_articles = vec![["die", "the", "die=the"]; 30];
    with_articles.push(["Klinikum", "the clinic", "Klinikum=the Klinikum=clinic"]);
    assert_eq!(listed(&with_articles), "Klinikum=clinic 1, die=the 30");
}

#[test]
fn capitals_follow_the_language_of_the_text_and_keep_different_words_apart() {
    let of = |words: &[(&str, &str)]| {
        let links = Vec::from_iter(words.iter().map(|(source, target)| format!("{source}={target}")));
        listed(&Vec::from_iter(words.iter().zip(&links).map(|(&(source, target), links)| [source, target, links])))
    };
    assert_eq!(of(&[("light", "Işık"), ("light", "ışık"), ("light", "IŞIK")]), "light=ışık 3");
    assert_eq!(
        of(&[("Irmak", "river"), ("ırmak", "river"), ("İyi", "good"), ("iyi", "good"), ("iyi", "good")]),
        "iyi=good 3, ırmak=river 2"
    );
    assert_eq!(of(&[("border", "sınır"), ("nerve", "sinir")]), "border=sınır 1, nerve=sinir 1");
    assert_eq!(
        of(&[("street", "ΟΔΟΣ"), ("street", "οδός"), ("or", "ή"), ("the", "η")]),
        "or=ή 1, street=οδός 2, the=η 1"
    );
    assert_eq!(
        of(&[("STRASSE", "street"), ("Straße", "street"), ("In", "in"), ("in", "in")]),
        "Straße=street 2, in=in 2"
    );
    assert_eq!(of(&[("book", "كتاب"), ("book", "كِتَاب"), ("book", "كتاب")]), "book=كتاب 3");
}

#[test]
fn a_copy_does_not_outrank_a_translation_with_many_more_links_and_a_name_stays_itself() {
    for (translated, copied) in [(109, 6), (10, 2), (4, 1)] {
        let mut pairs = vec![["Ctrl", "Strg", "Ctrl=Strg:0.5"]; translated];
        pairs.extend(vec![["Ctrl", "Ctrl", "Ctrl=Ctrl:1"]; copied]);
        pairs.extend([["Linux", "Linux", "Linux=Linux:1"]; 3]);
        let entries = lexicon_of(&pairs).entries;
        let first = |word: &str| entries.iter().find(|entry| entry.source == word).unwrap();
        assert_eq!(fold(&first("Ctrl").target), "strg");
        assert!(first("Linux").target == "Linux" && first("Linux").score > 0.5);
    }
}
