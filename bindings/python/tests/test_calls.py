"""Spans, errors, progress, interruption and threads."""

import logging
import os
import pickle
import random
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import bli
import numpy as np
import pytest


def test_spans_are_string_indices(model: bli.Model) -> None:
    chance = random.Random(1)
    words = ["Haus", "größer", "😀", "𠮷", "да", "x\u0301", "a\0b"]
    sources, targets = ([chance.choices(words, k=chance.randint(1, 9)) for _ in range(50)] for _ in range(2))
    by_spaces = model.align(map(" ".join, sources), map(" ".join, targets), words="spaces")
    for alignments in (by_spaces, model.align(sources, targets)):
        assert [pair.source_words for pair in alignments] == sources
        assert [pair.target_words for pair in alignments] == targets
    alignments = model.align(["😀 größer ABC-1"], ["𠮷𠮷 ABC-1 да"])
    assert alignments.project([[(9, 14)]]) == [[(3, 8)]]


def test_errors_are_exceptions_that_name_the_cause(model: bli.Model) -> None:
    for kind, message, call in [
        (bli.ModelError, "missing", lambda: bli.Model("./missing")),
        (OSError, "A str is taken as a path", lambda: model.embed("Das Haus")),
        (ValueError, "`neighbours` is 99", lambda: model.mine(["a"], ["b"], neighbours=99)),
        (ValueError, "`top` is -1", lambda: model.induce(["a"], ["b"], top=-1)),
        (ValueError, "'itermax'", lambda: model.align_pair("a", "b", aligner="best")),
        (ValueError, "1 sources, but 2 targets", lambda: model.align(["a"], ["b", "c"])),
        (ValueError, "`threads` has no effect", lambda: model.embed(["a"], threads=1)),
        (ValueError, "`margin` has no effect", lambda: model.run("embed", "de.txt", output="x.npy", margin="distance")),
        (ValueError, "shapes", lambda: bli.mine_vectors(np.ones((2, 3)), np.ones((2, 4)))),
        (ValueError, "NUL", lambda: bli.induce("de.txt\0x", "en.txt")),
        (TypeError, "mean 'threshold'", lambda: model.mine(["a"], ["b"], treshold=1)),
        (TypeError, "mean 'keep_share'", lambda: model.mine(["a"], ["b"], keep=0.5)),
        (TypeError, "mean 'seed_lexicon_file'", lambda: model.induce(["a"], ["b"], seed_lexicon="seed.tsv")),
        (TypeError, "'aligner'", lambda: model.align_pair("a", "b", method="itermax")),
        (TypeError, "give its columns", lambda: model.embed({"de": ["a"]})),
        (TypeError, "item 1 is a NoneType", lambda: model.filter(["a", None], ["b", "c"])),
        (TypeError, "cannot be pickled", lambda: pickle.dumps(model)),
        (TypeError, "`top` cannot be a str", lambda: model.induce(["a"], ["b"], top="1")),
        (TypeError, "item 1 is a float", lambda: model.embed(["a", float("nan")])),
        (UnicodeEncodeError, "surrogates", lambda: model.embed(["\ud800"])),
    ]:
        with pytest.raises(kind, match=message):
            call()


def test_no_text_gives_empty_results(model: bli.Model) -> None:
    results = [
        model.align([]),
        model.terms([]),
        model.filter([]).kept,
        model.align_sentences([], []),
        model.project([]),
    ]
    assert [len(result) for result in results] == [0] * 5


def test_results_go_to_other_processes(model: bli.Model, de: list[str], en: list[str]) -> None:
    alignments, lexicon = model.align(de, en), model.lexicon(de, en, examples=1)
    assert pickle.loads(pickle.dumps(alignments)) == list(alignments)
    assert bli.evaluate("align", map(str, alignments), alignments)["aer"] == 0
    copy = pickle.loads(pickle.dumps(lexicon))
    assert [entry.target for entry in copy] == [entry.target for entry in lexicon] and lexicon[0].source in copy
    assert copy.examples(copy[0]) == lexicon.examples(lexicon[0])
    assert len(pickle.loads(pickle.dumps(bli.Lexicon()))) == 0


def test_a_pair_that_is_too_long_fails_the_call_unless_it_keeps_going(model: bli.Model) -> None:
    pairs = [("a " * 5000, "b"), ("Haus", "house")]
    with pytest.raises(bli.LimitError):
        model.align(pairs)
    assert [pair.is_done for pair in model.align(pairs, keep_going=True)] == [False, True]


def test_notes_are_logged_and_reported(model: bli.Model, caplog: pytest.LogCaptureFixture) -> None:
    reports: list[bli.Report] = []
    model.embed(["Haus " * 1000], on_report=reports.append)
    assert [note.kind for note in reports[0].notes].count("cut") == 1 and "embed" in reports[0].times
    assert [record.levelno for record in caplog.records] == [logging.WARNING]


def test_progress(model: bli.Model, de: list[str], capsys: pytest.CaptureFixture[str]) -> None:
    seen: list[bli.Progress] = []
    model.embed(de, progress=seen.append)
    fractions = [progress.fraction for progress in seen]
    assert fractions == sorted(fractions) and fractions[-1] == 1 and capsys.readouterr().err == ""
    model.embed(de, progress=True)
    assert "100%" in capsys.readouterr().err
    with pytest.raises(ZeroDivisionError):
        model.embed(de, progress=lambda _: 1 / 0)


def train_for_hours(**options: object) -> None:
    bli.run("vectors train", "en.txt", output="en.vec", epochs=100_000, dimension=2048, min_word_count=1, **options)


def test_ctrl_c_cancels() -> None:
    # A shell starts background jobs with the signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # The timer's thread can run only if the call has released the interpreter's lock.
    threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        train_for_hours()
    assert not [name for name in os.listdir() if "en.vec" in name]


def test_another_thread_cancels() -> None:
    cancel = threading.Event()
    with ThreadPoolExecutor() as pool:
        training = pool.submit(train_for_hours, cancel=cancel)
        cancel.set()
        assert isinstance(training.exception(), bli.CancelledError)


def test_16_threads_on_one_model_get_the_results_of_one(model: bli.Model, de: list[str], en: list[str]) -> None:
    def work(start: int) -> object:
        sources, targets = de[start : start + 40], en[start : start + 40]
        return (
            model.embed(sources).tobytes(),
            list(model.align(sources, targets)),
            list(model.lexicon(sources, targets)),
        )

    expected = list(map(work, range(64)))
    with ThreadPoolExecutor(16) as pool:
        assert list(pool.map(work, range(64))) == expected


def test_closing_a_model_lets_its_calls_finish(de: list[str]) -> None:
    model = bli.Model("bert")
    assert len(model.embed(de, progress=lambda _: model.close())) == len(de)
    with pytest.raises(bli.ArgumentError, match="closed"):
        model.embed(de)


def test_a_forked_child_gets_an_error(model: bli.Model) -> None:
    if (child := os.fork()) == 0:
        try:
            model.embed(["Haus"])
        except bli.ArgumentError:
            os._exit(7)
        finally:
            os._exit(0)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 7
