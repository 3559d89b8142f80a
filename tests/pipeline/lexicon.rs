use crate::common::Workbench;
use crate::trained_aligners::made_up_bitext;

const PAPER: &str = "lexicon pairs.txt --links links.txt --preset paper";

#[test]
fn the_smoothed_ratio_counts_token_pairs() {
    let bench = Workbench::new();
    bench.write(
        "pairs.txt",
        "das Haus , das ||| the house , the\nHaus. ||| home\nHAUS Haus ||| House\nZug 7 ||| the train 7\n",
    );
    bench.write("links.txt", "0-0 1-1 2-2 3-3\n0-0\n0-0 1-0\n0-1 1-2\n");
    // Haus is one to one with house once in 3 co-occurrences, and with home once in 1. das and the co-occur 4 times.
    let expected =
        format!("Haus\thome\t{:.4}\t1\ndas\tthe\t{:.4}\t2\nZug\ttrain\t{:.4}\t1\n", 1.0 / 21.0, 2.0 / 24.0, 1.0 / 21.0);
    assert_eq!(bench.run(PAPER).text(), expected);
}

#[test]
fn case_composition_and_invisible_characters_make_no_new_word() {
    let bench = Workbench::new();
    bench.write("pairs.txt", "Brücke\tbridge\nBru\u{308}cke\tBridge\nbrü\u{ad}cke\tbridge\n");
    bench.write("links.txt", "0-0\n0-0\n0-0\n");
    assert_eq!(bench.run(PAPER).text(), format!("Brücke\tbridge\t{:.4}\t3\n", 3.0 / 23.0));
}

#[test]
fn links_must_fit_their_pairs() {
    let bench = Workbench::new();
    bench.write("pairs.txt", "a b ||| c d\ne ||| f\n");
    for (links, message) in
        [("0-0\n1-1\n", "links.txt:2: link 1-1"), ("0-0\n", "ends after 1 lines"), ("0:0\n\n", "links.txt:1:")]
    {
        bench.write("links.txt", links);
        bench.run(PAPER).fails(1, message);
    }
}

#[test]
fn evaluation_follows_the_published_formulas() {
    let bench = Workbench::new();
    let eval = |kind: &str, gold: &str, found: &str| {
        bench.write("gold", gold);
        bench.pipe(&format!("eval {kind} gold -"), found).text()
    };
    // 4 found, 3 sure; 2 found are sure and 3 are possible: 1 - (2 + 3)/(4 + 3).
    assert_eq!(eval("align", "0-0 1p1 2-2\n0-1\n", "0-0 1-1 2-1\n0-1-0.93\n"), "aer=28.6 precision=75.0 recall=66.7\n");
    assert_eq!(
        eval("mine", "1\t2\n3\t4\n5\t6\n", "1.3\ta\tb\t1\t2\n1.2\tc\td\t3\t6\n"),
        "precision=50.0 recall=33.3 f1=40.0\n"
    );
    assert_eq!(
        eval(
            "lexicon",
            "haus house\nhaus home\nzug train\nrot red\nweg way\n",
            "Haus\thome\t1\t1\nZug\tpull\nZug\ttrain\nEi\tegg\n"
        ),
        "p1=25.0 p5=50.0 p10=50.0 precision=66.7 recall=40.0 f1=50.0 coverage=50.0\n"
    );
}

fn entries(lexicon: &str) -> Vec<(&str, &str, f32)> {
    let rows = lexicon.lines().map(|line| line.split('\t').collect::<Vec<_>>());
    rows.map(|columns| (columns[0], columns[1], columns[2].parse().unwrap())).collect()
}

#[test]
fn the_default_ranking_keeps_several_translations_and_compounds_but_no_stray_link() {
    let bench = Workbench::new();
    let lines = [
        ("Bank ||| bank", "0-0", 12),
        ("Bank ||| bench", "0-0", 7),
        ("Bank ||| the", "0-0", 1),
        ("Haustür ||| front door", "0-0 0-1", 3),
        ("die ||| the", "0-0", 30),
        ("42 ! ||| 42 !", "0-0 1-1", 9),
    ];
    bench.write("pairs.txt", lines.map(|(pair, _, times)| format!("{pair}\n").repeat(times)).concat());
    bench.write("links.txt", lines.map(|(_, links, times)| format!("{links}\n").repeat(times)).concat());
    let words = |flags: &str| {
        let lexicon = bench.run(&format!("lexicon pairs.txt --links links.txt {flags}")).text();
        entries(&lexicon).iter().map(|(source, target, _)| format!("{source}={target}")).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(words("-q"), "die=the Bank=bank Bank=bench Haustür=door Haustür=front");
    assert_eq!(words("--top 1"), "die=the Bank=bank Haustür=door");
    assert_eq!(words("--min-count 8"), "die=the Bank=bank");
    assert_eq!(words("--min-score 0.9"), "die=the Bank=bank Bank=bench");
    assert!(words("--min-score 0").contains("Bank=the"));
}

#[test]
fn a_filter_learns_from_a_seed_and_can_be_used_again() {
    let (bench, (text, gold)) = (Workbench::new(), made_up_bitext(600, 4));
    // Every fourth pair is linked by position, which is often wrong.
    let noisy = gold
        .lines()
        .enumerate()
        .map(|(line, links)| if line % 4 == 0 { "0-0 1-1 2-2\n".into() } else { format!("{links}\n") });
    bench.write("pairs.txt", text);
    bench.write("links.txt", noisy.collect::<String>());
    bench.write("seed", (0..20).map(|word| format!("S{word} t{word}\n")).collect::<String>());
    for preset in ["best", "paper"] {
        let run = |flags: &str| bench.run(&format!("lexicon pairs.txt --links links.txt --preset {preset} {flags}"));
        let lexicon = run("--seed-lexicon seed --save-filter saved").text();
        assert!(
            entries(&lexicon).len() >= 30
                && entries(&lexicon).iter().all(|(source, target, _)| source[1..] == target[1..]),
            "{lexicon}"
        );
        assert_eq!(run("--load-filter saved").text(), lexicon);
        assert_ne!(run("--seed-lexicon seed --random-seed 1").text(), lexicon);
    }
    bench.write("seed", "t1 s1\n");
    bench
        .run("lexicon pairs.txt --links links.txt --seed-lexicon seed")
        .fails(1, "no entry of the seed lexicon is linked");
}

#[test]
fn a_filter_that_saw_word_vectors_needs_its_model() {
    let bench = Workbench::new();
    bench.write("seed", "the the\nhouse house\ncity city\n");
    let trained =
        bench.run("lexicon en.txt en.txt --model bert --preset paper --seed-lexicon seed --save-filter saved").text();
    assert_eq!(bench.run("lexicon en.txt en.txt --model bert --preset paper --load-filter saved").text(), trained);
    crate::common::copy_folder(&crate::common::tiny("xlmr"), &bench.path("xlmr"));
    bench.run("lexicon en.txt en.txt --model xlmr --load-filter saved").fails(2, "the model that it was trained with");
}
