"""A memory becomes a termbase, is reviewed, and checks translations. The sentences are model-written."""

import os
import shutil
import subprocess
from pathlib import Path
from xml.sax.saxutils import escape

import pytest
from playwright.sync_api import Page, expect
from test_report import ROOT, Report, export, shown, write_report
from translate.storage import tbx  # type: ignore[import-untyped]

SENTENCES = [
    "Open the folder.",
    "The folders are empty & <new>.",
    "A glossary is in the folder.",
    "Each glossary has a segment.",
    "Copy the segment to the glossary.",
    "This is an internationalisation.",
]


def accented(text: str) -> str:
    """A made-up language, which the tiny model reads as English once it drops accents."""
    return text.translate(str.maketrans("aeiou", "áéíóú"))


def write_memory(path: Path, pairs: list[tuple[str, str]]) -> Path:
    variants = '<tuv xml:lang="en"><seg>{}</seg></tuv><tuv xml:lang="eu"><seg>{}</seg></tuv>'
    units = "".join(f"<tu>{variants.format(escape(source), escape(target))}</tu>\n" for source, target in pairs)
    path.write_text(f'<tmx version="1.4"><header srclang="en"/><body>\n{units}</body></tmx>', "utf-8")
    return path


@pytest.fixture
def terms(page: Page, tmp_path: Path) -> Report:
    model = shutil.copytree(ROOT / "tests/data/models/bert", tmp_path / "model")
    tokenizer = model / "tokenizer.json"
    tokenizer.write_text(
        tokenizer.read_text("utf-8").replace('"strip_accents": null', '"strip_accents": true'), "utf-8"
    )
    memory = write_memory(tmp_path / "memory.tmx", [(text, accented(text)) for text in SENTENCES])
    report = write_report(tmp_path, "terms", memory, "--model", model)
    page.goto(report.url)
    return report


def press(page: Page, source: str, *keys: str) -> None:
    page.locator(".entry").filter(has=page.get_by_text(source, exact=True)).focus()
    for key in keys:
        page.keyboard.press(key)


def test_from_memory_through_review_to_check(page: Page, terms: Report, tmp_path: Path) -> None:
    expect(page.locator("#summary")).to_contain_text("from memory.tmx")
    expect(page.locator("h1")).to_have_text("Terms: English (en) → Basque (eu)")
    press(page, "folder", "a")
    press(page, "segment", "r")
    press(page, "glossary", "e")
    page.get_by_label("Target term").fill("hiztegi <&>")
    page.keyboard.press("Enter")
    page.reload()
    expect(page.locator("#tally")).to_have_text("2 accepted, 1 rejected")
    for _ in range(2):
        page.locator("[data-column=source] button").click()
    page.get_by_label("Search").fill("folder")
    expect(page.locator("#tally")).to_contain_text("1 hidden by the filter")
    glossary = tmp_path / "terms.tbx"
    glossary.write_text(export(page, "TBX"), "utf-8")

    units = tbx.tbxfile.parsestring(glossary.read_bytes()).units
    assert [(unit.source, unit.target) for unit in units] == [("glossary", "hiztegi <&>"), ("folder", "fóldér")]
    # The page and the library write the same.
    assert subprocess.check_output([os.environ["BLI"], "convert", glossary, "--format", "tbx"]) == glossary.read_bytes()
    pairs = [("Two folders.", "Bi fóldérs."), ("A folder.", "Karpeta bat."), ("A segment.", "Zati bat.")]
    command = [os.environ["BLI"], "check", str(write_memory(tmp_path / "new.tmx", pairs)), "--glossary", str(glossary)]
    check = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert (check.returncode, check.stdout) == (1, "3\tfolder\tfóldér\tA folder.\tKarpeta bat.\n")


def test_nothing_is_lost_by_a_click(page: Page, terms: Report, tmp_path: Path) -> None:
    press(page, "folder", "a")
    page.get_by_title("Accept all").dblclick()
    expect(page.locator("#tally")).to_have_text("1 accepted, 0 rejected")
    page.get_by_role("button", name="Clear").click()
    page.get_by_role("button", name="Undo").click()
    page.get_by_label("Status").select_option("accepted")
    assert shown(page, "source") == ["folder"]
    with page.expect_download() as download:
        page.get_by_role("button", name="Save review").click()
    page.goto(terms.edited(tmp_path, "memory.tmx", "other.tmx"))
    expect(page.locator("#tally")).to_have_text("0 accepted, 0 rejected")
    page.locator("#review-file").set_input_files(download.value.path())
    expect(page.locator("#tally")).to_have_text("1 accepted, 0 rejected")


def test_the_table_is_one_tab_stop(page: Page, terms: Report) -> None:
    page.locator("[data-column=count] button").focus()
    for key in ["Tab", "a", "r", "ArrowUp", "Enter", "Tab"]:
        page.keyboard.press(key)
    verdicts = page.locator(".entry").evaluate_all("rows => rows.map(row => row.dataset.verdict)")
    assert verdicts[:3] == ["accepted", "rejected", "open"]
    expect(page.locator(".examples")).to_have_count(1)
    expect(page.get_by_role("spinbutton", name="Page")).to_be_focused()


def test_on_a_phone_no_term_breaks_and_the_bars_stay(page: Page, terms: Report) -> None:
    page.set_viewport_size({"width": 340, "height": 400})
    assert set(page.locator(".entry bdi").evaluate_all("words => words.map(word => word.getClientRects().length)")) == {
        1
    }
    assert page.evaluate("document.documentElement.scrollWidth") <= 340
    page.locator(".entry").last.scroll_into_view_if_needed()
    for bar in ("thead", "#exports"):
        expect(page.locator(bar)).to_be_in_viewport(ratio=0.9)
