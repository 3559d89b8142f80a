"""Every request gives what the command gives, from paths and from lists."""

from collections.abc import Callable
from pathlib import Path

import bli
import numpy as np
import pytest

Command = Callable[[str], list[list[str]]]


def rows(lexicon: bli.Lexicon) -> list[list[str]]:
    assert len(lexicon) > 0
    return [[entry.source, entry.target, f"{entry.score:.4f}", str(entry.count)] for entry in lexicon]


def test_induce(command: Command, model: bli.Model, de: list[str], en: list[str]) -> None:
    command("induce de.txt en.txt --model bert --threshold 1 -o expected.tsv")
    bli.induce("de.txt", Path("en.txt"), model="bert", threshold=1).save("found.tsv")
    assert Path("found.tsv").read_bytes() == Path("expected.tsv").read_bytes()
    expected = rows(bli.Lexicon.load("expected.tsv"))
    assert rows(model.induce(de, iter(en), threshold=1)) == expected
    assert rows(bli.induce(de, "en.txt", model="bert", threshold=1)) == expected


def test_lexicon_needs_no_model_with_fast_align(command: Command, de: list[str], en: list[str]) -> None:
    expected = command("lexicon de.txt en.txt --aligner fast-align --min-score 0")
    for inputs in [("de.txt", "en.txt"), (de, en), (zip(de, en, strict=True),)]:
        assert rows(bli.lexicon(*inputs, aligner="fast-align", min_score=0)) == expected


def test_embed(command: Command, model: bli.Model, de: list[str]) -> None:
    command("embed de.txt --model bert -o de.npy")
    for vectors in (model.embed(de), model.embed(np.array(de)), bli.embed("de.txt", model="bert", threads=1)):
        assert vectors.dtype == np.float32 and np.array_equal(vectors, np.load("de.npy"))
    assert model.embed([]).shape == (0, model.dimension)
    command("embed de.txt --model nllb --source-lang de --target-lang en --side target -o de.npy")
    vectors = bli.embed(de, model="nllb", source_language="de", target_language="en", side="target")
    assert np.array_equal(vectors, np.load("de.npy"))


def test_mine_and_score(command: Command, model: bli.Model, de: list[str], en: list[str]) -> None:
    Path("de.txt").write_text("\n" + "\n".join(de))
    mined = command("mine de.txt en.txt --model bert --threshold 1 --line-numbers")
    expected = [(int(row[3]) - 1, int(row[4]) - 1) for row in mined]
    assert expected and [pair[:2] for pair in model.mine("de.txt", en, threshold=1)] == expected
    pairs = bli.mine_vectors(model.embed(de).astype(np.float64), np.asfortranarray(model.embed(en)), threshold=1)
    assert set(zip(pairs.sources + 1, pairs.targets, strict=True)) == set(expected)
    scores = [float(row[0]) for row in command("score memory.tmx --model bert")]
    assert model.score("memory.tmx") == pytest.approx(scores, abs=1e-4)


def test_align(command: Command, model: bli.Model, de: list[str], en: list[str]) -> None:
    expected = [row[0] for row in command("align de.txt en.txt --model bert --method itermax --layer 0")]
    options: bli.Options = {"aligner": "itermax", "first_layer": 0}
    assert list(map(str, model.align(de, en, words="spaces", **options))) == expected
    assert (
        list(map(str, model.align([line.split() for line in de], [line.split() for line in en], **options))) == expected
    )
    pair = model.align_pair(de[0], en[0], keep_similarities=True, **options)
    assert pair.similarities is not None and pair.similarities.shape == (len(pair.source_words), len(pair.target_words))


def test_what_was_trained_is_kept(de: list[str], en: list[str]) -> None:
    first = bli.align(de, en, aligner="fast-align")
    first.trained_aligner().save("aligner")
    again = bli.align(de[:5], en[:5], trained_aligner=bli.TrainedAligner.load("aligner"))
    assert [pair.word_pairs for pair in again] == [pair.word_pairs for pair in first[:5]]


def test_translate(command: Command, de: list[str]) -> None:
    Path("few.txt").write_text("\n".join(de[:4]))
    expected = [
        row[0] for row in command("translate few.txt --model nllb --source-lang de --target-lang en --max-length 5")
    ]
    options: bli.Options = {"source_language": "de", "target_language": "en", "max_length": 5}
    assert bli.translate("few.txt", translator_model="nllb", **options) == expected
    assert bli.Translator("nllb").translate(de[:4], **options) == expected


def test_terms_convert_and_check(command: Command, model: bli.Model, de: list[str], en: list[str]) -> None:
    expected = command("terms de.txt en.txt --line-by-line --model bert")
    terms = model.terms(zip(de, en, strict=True))
    assert rows(terms) == [row[:4] for row in expected]
    assert [concept.kind for concept in terms.concepts()] == [row[7] for row in expected]
    assert terms[0].source not in [entry.source for entry in model.terms(zip(de, en, strict=True), exclude=terms)]

    Path("one.tsv").write_text("file\tDatei\t0.9\t3\tfiles (2)\tDateien (2)\tAkte (1)\tterm\n")
    glossary = bli.convert("one.tsv", bli.Lexicon([("folder", "Ordner")]))
    assert glossary.concepts()[0] == bli.Concept(glossary[0], "term", {"files": 2}, {"Dateien": 2}, {"Akte": 1})
    pairs = [("Two\nfiles", "Zwei\r\nDateien"), ("", ""), ("A folder", "Ein Verzeichnis")]
    found = bli.check(pairs, glossary=glossary, source_language="en", target_language="de")
    assert found == [bli.Violation(3, "folder", ["Ordner"], *pairs[2], "")]


def test_entries_have_features_and_examples() -> None:
    lexicon = bli.lexicon("memory.tmx", aligner="fast-align", min_score=0)
    assert lexicon.languages == bli.read_bitext("memory.tmx").languages == ("de", "en")
    linked = lexicon.subset(entry for entry in lexicon if entry.count)
    for entry in linked:
        assert entry in linked.lookup(entry.target.upper(), "target") and linked.features(entry).together >= 1
        source, target = linked.examples(entry)[0]
        assert source.sentence[slice(*source.span)].lower() == entry.source.lower()
        assert target.sentence[slice(*target.span)].lower() == entry.target.lower()
    with pytest.raises(ValueError, match="another lexicon"):
        bli.Lexicon().features(linked[0])


def test_align_sentences(command: Command, model: bli.Model, en: list[str]) -> None:
    Path("short.txt").write_text("\n".join(en[:20] + en[24:]))
    expected = command("align-sentences en.txt short.txt --model bert --presplit --line-numbers")
    found = model.align_sentences(en, en[:20] + en[24:])
    assert [[pair.source, pair.target] for pair in found] == [row[1:3] for row in expected]
    assert (found[-1].source_indices, found[-1].target_indices) == ([299], [295])


def test_filter(command: Command, model: bli.Model, de: list[str], en: list[str]) -> None:
    kept = [tuple(row) for row in command("filter de.txt en.txt --model bert --rejected rejected.tsv")]
    rejected = [line.split("\t") for line in Path("rejected.tsv").read_text().splitlines()]
    assert kept and rejected
    expected = bli.Filtered(kept, [bli.Rejection(int(line), *rest) for line, *rest in rejected])
    assert model.filter(de, en) == model.filter("de.txt", "en.txt") == expected
    untidy = [("", "blank"), ("a\tb\r\nc", "a\tb\r\nc")]
    assert model.filter(untidy).rejected == [
        bli.Rejection(1, "empty", *untidy[0]),
        bli.Rejection(2, "untranslated", *untidy[1]),
    ]


def test_project(command: Command, model: bli.Model) -> None:
    tagged = model.project_pair("Trink H<sub>2</sub>O", "😀 Drink H2O")
    assert tagged == bli.Tagged("😀 Drink H<sub>2</sub>O", [1.0])
    assert [[each.text] for each in model.project("memory.tmx")] == command("project memory.tmx --model bert")


def test_word_vectors_phrases_and_scores(command: Command, en: list[str]) -> None:
    command("vectors train en.txt --threads 1 --dim 16 --epochs 2 --min-word-count 2 -o expected.vec")
    bli.run("vectors train", en, output="en.vec", threads=1, dimension=16, epochs=2, min_word_count=2)
    assert Path("en.vec").read_bytes() == Path("expected.vec").read_bytes()
    near = bli.vectors_lexicon("en.vec", "en.vec", vector_retrieval="nearest")
    assert bli.evaluate("lexicon", bli.Lexicon([("the", "the"), ("is", "was")]), near)["p1"] == 50
    bli.run("smt train", en, en, output="system", source_vectors="en.vec", target_vectors="en.vec", refinements=0)
    assert bli.smt_translate("system", en) == [row[0] for row in command("smt translate system en.txt")]
    scores = [float(row[0]) for row in command("smt score system/source.arpa en.txt")]
    assert bli.smt_score("system/source.arpa", en).tolist() == scores
    assert bli.evaluate("bleu", en, "en.txt")["bleu"] == 100


def test_models_and_devices() -> None:
    bli.run("model export", bli.fetch_model("bert"), output="small")
    assert bli.Model("small").dimension == bli.Model("bert").dimension
    assert bli.devices()[0].kind == "cpu" and bli.build_has("hub")
