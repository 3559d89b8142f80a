"""Drives reports that the command in $BLI wrote. `pytest -s` also prints timings."""

import csv
import io
import os
import random
import re
import string
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest
from playwright.sync_api import Page, expect

ROOT = Path(__file__).resolve().parents[2]
SCRIPT = "a</script><script>console.log(1)</script>b"
IMAGE = "a<img/src=x/onerror=console.log(2)>b"
HEBREW_SENTENCE = "Linux היא מערכת טובה מאוד."
# Source, target, links, and how often the pair occurs.
AWKWARD_PAIRS = [
    ("😀 𝒳 das Haus", "the house 😀", "3-1", 5),
    ("Äpfel", "apples", "0-0", 4),
    ("Straße", "street", "0-0", 3),
    ("Zucker", "sugar", "0-0", 12),
    ("Zucker", "candy", "0-0", 6),
    ("cafe\u0301", "coffee", "0-0", 3),
    (f"<!-- {SCRIPT} {{{{SCRIPT}}}} {{{{STYLE}}}} {{{{DATA}}}}", f"{IMAGE} &amp;", "1-0", 3),
    ("ein Buch", "هذا كِتاب جديد.", "1-1", 3),
    ("ein System", HEBREW_SENTENCE, "1-2", 3),
    ('a"b,c', "quoted", "0-0", 3),
    ("=1+a", "formula", "0-0", 3),
]


@dataclass
class Report:
    path: Path
    tsv: str

    @property
    def url(self) -> str:
        return self.path.as_uri()

    def edited(self, folder: Path, old: str, new: str) -> str:
        """The address of a copy with one replacement."""
        copy = folder / "edited.html"
        copy.write_text(self.path.read_text("utf-8").replace(old, new), "utf-8")
        return copy.as_uri()

    @property
    def entries(self) -> list[list[str]]:
        return [line.split("\t") for line in self.tsv.splitlines()]


def write_report(folder: Path, *arguments: str | Path) -> Report:
    path = folder / "report.html"
    command = [os.environ["BLI"], *arguments, "--report", path]
    return Report(path, subprocess.check_output(command, cwd=ROOT, encoding="utf-8"))


def report_of_pairs(folder: Path, pairs: list[tuple[str, str, str, int]], least_score: str = "0") -> Report:
    text_path, links_path = folder / "pairs.txt", folder / "links.txt"
    text_path.write_text("".join(f"{source} ||| {target}\n" * times for source, target, _, times in pairs), "utf-8")
    links_path.write_text("".join(f"{links}\n" * times for _, _, links, times in pairs), "utf-8")
    return write_report(folder, "lexicon", text_path, "--links", links_path, "--min-score", least_score)


@pytest.fixture(scope="module")
def awkward_report(tmp_path_factory: pytest.TempPathFactory) -> Report:
    return report_of_pairs(tmp_path_factory.mktemp("awkward"), AWKWARD_PAIRS)


@pytest.fixture
def report(page: Page, awkward_report: Report) -> Report:
    page.goto(awkward_report.url)
    return awkward_report


def shown(page: Page, column: str) -> list[str]:
    return page.locator(f".entry .{column}").all_text_contents()


def open_entry(page: Page, query: str) -> None:
    page.get_by_label("Search").fill(query)
    page.locator(".entry .source").click()


def export(page: Page, kind: str) -> str:
    with page.expect_download() as download:
        page.get_by_role("button", name=f"Export {kind}").click()
    return download.value.path().read_bytes().decode()


@contextmanager
def timed(action: str) -> Iterator[None]:
    start = time.perf_counter()
    yield
    print(f"{action}: {time.perf_counter() - start:.2f} s")


def test_rows_are_the_printed_lexicon(page: Page, report: Report) -> None:
    columns = [shown(page, column) for column in ("source", "target", "score", "count")]
    assert [list(row) for row in zip(*columns, strict=True)] == report.entries
    expect(page.locator("#mining")).to_be_hidden()


def test_markup_stays_text(page: Page, report: Report) -> None:
    open_entry(page, "<script>")
    assert (shown(page, "source"), shown(page, "target")) == ([SCRIPT], [IMAGE])
    sentences = page.locator(".pair").first.locator("p")
    expect(sentences).to_have_text([f"<!-- {SCRIPT} {{{{SCRIPT}}}} {{{{STYLE}}}} {{{{DATA}}}}", f"{IMAGE} &amp;"])
    expect(page.locator("body script, img")).to_have_count(0)


def test_policy_stops_a_script_among_the_data(page: Page, awkward_report: Report, tmp_path: Path) -> None:
    tampered = awkward_report.edited(tmp_path, "</head>", "<script>document.title='ran'</script></head>")
    # A page of its own, since the refusal is logged to the console.
    other = page.context.new_page()
    with other.expect_console_message(lambda message: "script-src 'none'" in message.text):
        other.goto(tampered)
    assert other.title() != "ran"


@pytest.mark.parametrize(
    ("query", "targets"),
    [("APFEL", ["apples"]), ("strasse", ["street"]), (" café ", ["coffee"]), ("كتاب", ["كِتاب"]), (".*", [])],
)
def test_search_ignores_case_and_accents(page: Page, report: Report, query: str, targets: list[str]) -> None:
    page.get_by_label("Search").fill(query)
    assert shown(page, "target") == targets
    expect(page.get_by_text("No entry matches.")).to_be_visible(visible=not targets)


@pytest.mark.parametrize("column", ["score", "count"])
def test_numbers_sort_down_then_up_then_back(page: Page, report: Report, column: str) -> None:
    original = shown(page, column)
    for expected in (sorted(original, key=float, reverse=True), sorted(original, key=float), original):
        page.get_by_role("button", name=column).click()
        assert shown(page, column) == expected


@pytest.mark.parametrize(
    ("column", "alphabetical"), [("source", ["äpfel", "buch", "straße"]), ("target", ["apples", "house", "sugar"])]
)
def test_words_sort_as_in_a_dictionary(page: Page, report: Report, column: str, alphabetical: list[str]) -> None:
    for expected in (alphabetical, alphabetical[::-1]):
        page.get_by_role("button", name=column).click()
        assert [word for word in map(str.lower, shown(page, column)) if word in alphabetical] == expected


def test_least_score_includes_the_displayed_limit(page: Page, report: Report) -> None:
    scores = shown(page, "score")
    assert len(set(scores)) > 1
    for limit in set(scores):
        page.get_by_label("Least score").fill(limit)
        assert shown(page, "score") == [score for score in scores if float(score) >= float(limit)]


def test_linked_words_are_marked_after_astral_characters(page: Page, report: Report) -> None:
    open_entry(page, "house")
    expect(page.locator(".pair").first.locator("mark")).to_have_text(["Haus", "house"])
    page.get_by_role("button", name="Hide").click()
    expect(page.locator(".pair")).to_have_count(0)


@pytest.mark.parametrize(("query", "word"), [("Buch", "كِتاب"), ("System", "מערכת")])
def test_right_to_left_text(page: Page, report: Report, query: str, word: str) -> None:
    open_entry(page, query)
    source, target = page.locator(".pair").first.locator("p").all()
    expect(target.locator("mark")).to_have_text(word)
    expect(source).to_have_css("direction", "ltr")
    for text in (target, page.locator(".entry .target")):
        expect(text).to_have_css("direction", "rtl")
        expect(text).to_have_css("unicode-bidi", "isolate")


def test_decisions_outlast_searches(page: Page, report: Report) -> None:
    expect(page.get_by_role("button", name="Export TSV")).to_be_disabled()
    page.get_by_label("Search").fill("zucker")
    page.get_by_title("Accept all").check()
    page.get_by_label("candy").uncheck()
    expect(page.get_by_title("Accept all")).to_have_js_property("indeterminate", True)
    page.get_by_label("Search").fill("house")
    page.get_by_label("house").check()
    exported = [line.split("\t") for line in export(page, "TSV").splitlines()]
    assert exported == [entry for entry in report.entries if entry[1] in ("sugar", "house")]
    page.get_by_role("button", name="Clear").click()
    expect(page.locator("#tally")).to_have_text("0 accepted, 0 rejected")


@pytest.mark.parametrize("sign", "=+-@")
def test_csv_runs_no_formula(page: Page, awkward_report: Report, tmp_path: Path, sign: str) -> None:
    # The command trims a leading - or @ from a word, so the sign is edited in.
    page.goto(awkward_report.edited(tmp_path, "=1+a", f"{sign}1+a"))
    page.get_by_title("Accept all").check()
    text = export(page, "CSV")
    assert text.startswith("\ufeff")
    header, *rows = csv.reader(io.StringIO(text[1:], newline=""))
    assert header == ["source", "target", "score", "count"]
    assert {"=1+a", 'a"b,c'} <= {entry[0] for entry in awkward_report.entries}
    assert rows == [[cell.replace("=1+a", f"'{sign}1+a") for cell in entry] for entry in awkward_report.entries]


def test_empty_lexicon(page: Page, tmp_path: Path) -> None:
    page.goto(report_of_pairs(tmp_path, [("Haus", "house", "0-0", 1)], least_score="1").url)
    expect(page.get_by_text("The lexicon is empty.")).to_be_visible()


def test_histogram_marks_the_cut(page: Page, tmp_path: Path) -> None:
    mining = ["examples/de.txt", "examples/en.txt", "--model", "tests/data/models/bert", "--threshold", "1"]
    mined = subprocess.check_output([os.environ["BLI"], "mine", *mining], cwd=ROOT).splitlines()
    page.goto(write_report(tmp_path, "induce", *mining).url)
    expect(page.locator("#histogram")).to_be_visible()
    bars = page.locator("#histogram title").all_text_contents()
    candidates = sum(int(bar.split()[-2]) for bar in bars)
    expect(page.locator("figcaption")).to_contain_text(f"kept {len(mined)} of {candidates} pairs")
    expect(page.locator("text.cut")).to_have_text(re.compile(r"cut 1\.\d{4}"))
    cut = page.locator("line.cut").evaluate("line => line.x1.baseVal.value")
    centres = "bars => bars.map(bar => bar.x.baseVal.value + bar.width.baseVal.value / 2)"
    dropped, kept = (page.locator(f"rect.{kind}").evaluate_all(centres) for kind in ("dropped", "kept"))
    assert max(dropped) <= cut <= min(kept)


def test_100_000_entries(page: Page, tmp_path: Path) -> None:
    generator = random.Random(0)

    def sentence() -> str:
        return " ".join("".join(generator.choices(string.ascii_lowercase + "äé", k=9)) for _ in range(10))

    links = " ".join(f"{word}-{word}" for word in range(10))
    report = report_of_pairs(
        tmp_path, [(sentence(), sentence(), links, generator.randint(2, 4)) for _ in range(10_000)]
    )
    entries = report.entries
    with timed("load"):
        page.goto(report.url)
        expect(page.locator("#range")).to_have_text("1–100 of 100,000 entries")
    page.get_by_role("button", name="Next").click()
    assert shown(page, "source") == [entry[0] for entry in entries[100:200]]
    page.get_by_role("spinbutton", name="Page").fill("5000")
    page.keyboard.press("Enter")
    assert shown(page, "source") == [entry[0] for entry in entries[-100:]]
    expect(page.get_by_role("button", name="Next")).to_be_disabled()
    for action, entry in (("first search", entries[77_777]), ("later search", entries[5])):
        with timed(action):
            page.get_by_label("Search").fill(entry[1])
            assert shown(page, "source") == [entry[0]]
    page.get_by_label("Search").clear()
    for column in ("target", "score"):
        with timed(f"sort by {column}"):
            page.locator(f"[data-column={column}] button").click()
            expect(page.locator("[aria-sort]")).to_have_attribute("data-column", column)
    with timed("tick all and export"):
        page.locator("#accept-matching").check()
        exported = export(page, "TSV")
    assert sorted(exported.splitlines()) == sorted(report.tsv.splitlines())
