use bli::align::{Alignment, PieceLink};
use bli::formats::links;
use bli::random::Random;
use bli::text::{Link, Span, Words};

/// Projects the bracketed parts of `marked`, and brackets their places in the target with their numbers.
fn project(marked: &str, target: &str, links: &str) -> String {
    let (mut source, mut spans, mut open) = (String::new(), Vec::new(), Vec::new());
    for letter in marked.chars() {
        match letter {
            '[' => {
                open.push(spans.len());
                spans.push(Span::new(source.len(), 0));
            }
            ']' => spans[open.pop().unwrap()].end = source.len() as u32,
            _ => source.push(letter),
        }
    }
    let words = [&source, target].map(|text| Words::Raw.spans(text).unwrap());
    let alignment = Alignment { words, links: links::parse(links).unwrap().sure, ..Alignment::default() };
    let places = Vec::from_iter(alignment.project([&source, target], &spans).unwrap().iter().map(|place| place.span));
    let show = |place: &Span| {
        if place.is_empty() { format!("{}^", &target[..place.start as usize]) } else { place.of(target).into() }
    };
    places.iter().map(show).collect::<Vec<_>>().join(" | ")
}

#[test]
fn spans_follow_their_words() {
    let (target, links) = ("45 Dateien auf dem Server speichern.", "0-5 1-0 2-1 3-2 4-3 5-4 6-6");
    for (marked, expected) in [
        ("[Save] [45 files] to the server.", "speichern | 45 Dateien"),
        ("Save [45 [files] to the server].", "45 Dateien auf dem Server | Dateien"),
        ("[Save 45 files to the server].", "45 Dateien auf dem Server speichern"),
        ("Save 45 fi[le]s to the server.", "Dateien"),
        ("[]Save 45 files[] to the server.[]", "^ | 45 Dateien^ | 45 Dateien auf dem Server speichern.^"),
        ("Save [[45]] files to the server.", "45 | 45"),
    ] {
        assert_eq!(project(marked, target, links), expected, "{marked}");
    }
}

#[test]
fn a_span_without_words_of_its_own_is_kept_as_an_empty_one() {
    assert_eq!(project("the [front] [door]", "die Haustür", "0-0 1-1-0.5 2-1-0.9"), "die^ | Haustür");
    assert_eq!(project("He [did] come", "Er kam", "0-0 2-1"), "Er^");
    assert_eq!(project("[all]", "", ""), "^");
}

#[test]
fn an_empty_translation_gives_no_confidence() {
    let alignment = Alignment { words: [vec![Span::new(0, 4)], Vec::new()], ..Alignment::default() };
    assert_eq!(alignment.project(["Save", ""], &[Span::new(0, 4)]).unwrap()[0].confidence, 0.0);
}

#[test]
fn what_links_cannot_tell_is_read_from_the_texts() {
    for (source, target, links, expected) in [
        ("[Open it now]", "Jetzt bitte gleich öffnen", "0-3", "Jetzt bitte gleich öffnen"),
        ("Drink H[2]O daily", "Täglich H2O trinken", "", "2"),
        ("Hello [{name}] there", "Hallo, {name}!", "0-0", "{name}"),
        ("the [mail] server", "der E-Mail Server", "0-0 1-3 2-4", "E-Mail"),
        ("Open the [file] now", "지금 파일을 여세요", "0-2 2-1 3-0", "파일"),
        ("Click [Save] now", "今すぐ保存をクリック", "0-4 1-2 2-0 2-1", "保存"),
        (
            "It failed.[ ]Try again.",
            "Es schlug fehl. Bitte erneut versuchen.",
            "0-0 1-2 2-3 3-6 4-5 5-7",
            "Es schlug fehl. ^",
        ),
        ("Use [ ] to go on", "Gehen Sie mit  weiter", "3-3 2-0", "Gehen Sie mit ^"),
        ("Type [Help] and pick [Help] then", "Hilfe tippen und Hilfe wählen", "1-3 4-0", "Hilfe | Hilfe"),
    ] {
        assert_eq!(project(source, target, links), expected, "{source}");
    }
}

#[test]
fn a_compound_is_cut_between_the_subwords_that_translate_a_span_and_its_neighbour() {
    let texts = ["the security policy", "die Sicherheitsrichtlinie"];
    let piece = |source: [usize; 2], target: [usize; 2]| PieceLink {
        spans: [source, target].map(|[start, end]| Span::new(start, end)),
        score: 0.9,
    };
    let alignment = Alignment {
        words: texts.map(|text| Words::Raw.spans(text).unwrap()),
        links: links::parse("0-0 1-1 2-1").unwrap().sure,
        pieces: vec![piece([4, 12], [4, 15]), piece([13, 19], [15, 25])],
        ..Alignment::default()
    };
    assert_eq!(alignment.project(texts, &[Span::new(4, 12)]).unwrap()[0].span.of(texts[1]), "Sicherheits");
}

#[test]
fn any_spans_come_back_on_word_borders_and_well_nested() {
    let mut random = Random(9);
    for _ in 0..3000 {
        let counts = [random.below(9), random.below(9)];
        let words = counts.map(|count| {
            (0..count).map(|word| Span::new(3 * word, 3 * word + 2 + random.below(2))).collect::<Vec<_>>()
        });
        let cells = (0..counts[0]).flat_map(|i| (0..counts[1]).map(move |j| (i, j)));
        let links =
            cells.map(|(i, j)| Link::new(i, j, 5.0 * random.signed().abs())).filter(|link| link.score < 1.0).collect();
        let spans: Vec<Span> = (0..random.below(7))
            .map(|_| (random.below(25), random.below(12)))
            .map(|(start, length)| Span::new(start, start + length))
            .collect();
        let alignment = Alignment { words, links, ..Alignment::default() };
        let text_of = |side: usize| {
            let is_in_word = |at: u32| alignment.words[side].iter().any(|word| (word.start..word.end).contains(&at));
            let length = alignment.words[side].last().map_or(0, |word| word.end);
            String::from_iter((0..length).map(|at| if is_in_word(at) { ['s', 't'][side] } else { ' ' }))
        };
        let places = alignment.project([&text_of(0), &text_of(1)], &spans).unwrap();
        let places = Vec::from_iter(places.iter().map(|place| place.span));
        let is_border = |at: u32| at == 0 || alignment.words[1].iter().any(|word| at == word.start || at == word.end);
        let holds = |outer: &Span, inner: &Span| outer.start <= inner.start && inner.end <= outer.end;
        let apart = |a: &Span, b: &Span| a.end <= b.start || b.end <= a.start;
        let nested = |all: &[Span]| all.iter().all(|a| all.iter().all(|b| apart(a, b) || holds(a, b) || holds(b, a)));
        assert!(places.len() == spans.len() && nested(&places), "{alignment:?} {spans:?}");
        assert!(places.iter().all(|place| place.start <= place.end && is_border(place.start) && is_border(place.end)));
        for (a, b) in (0..spans.len()).flat_map(|a| (0..spans.len()).map(move |b| (a, b))).filter(|_| nested(&spans)) {
            if apart(&spans[a], &spans[b]) {
                assert!(apart(&places[a], &places[b]), "{alignment:?} {spans:?}");
            } else if holds(&spans[a], &spans[b]) && spans[a] != spans[b] {
                assert!(holds(&places[a], &places[b]), "{alignment:?} {spans:?}");
            }
        }
    }
}
