"use strict";

const PAGE_SIZE = 100;
const SIDES = ["source", "target"];
// Latin, Greek and Cyrillic accents, Hebrew points, Arabic vowels. Other scripts' marks are letters, so they stay.
const ACCENTS = /[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u0640\u064b-\u065f\u0670]/g;
// Unicode does not decompose these.
const STROKED_LETTERS = { "Ø": "O", "Ł": "L", "Đ": "D", "Ħ": "H" };

const byId = (id) => document.getElementById(id);
const withCommas = new Intl.NumberFormat("en").format;
const UNLINKED = "These words were never linked. Each is shown in a sentence of its own corpus.";
const counted = (count, one, many) => `${withCommas(count)} ${count === 1 ? one : many}`;

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function withoutCaseOrAccents(text) {
  // Lower case, then upper, brings ß, ẞ and ss together, and both sigmas.
  const upper = text.normalize("NFKD").replace(ACCENTS, "").toLowerCase().toUpperCase();
  return upper.replace(/[ØŁĐĦ]/g, (letter) => STROKED_LETTERS[letter]);
}

function collatorFor(language) {
  try {
    return new Intl.Collator(language?.replaceAll("_", "-"));
  } catch {
    // The language comes from the user's file, and need not be a valid tag.
    return new Intl.Collator();
  }
}

/** The entries, and the searching and sorting of them. */
class Lexicon {
  constructor({ languages, entries, pairs }) {
    this.languages = languages;
    this.pairs = pairs;
    this.entries = entries.map(([source, target, score, count, examples]) => (
      { source, target, score, count, examples, searchText: null, ticked: false, open: false }
    ));
    this.sortedEntries = new Map();
  }

  comparison(column) {
    if (!SIDES.includes(column)) return (left, right) => left - right;
    return collatorFor(this.languages[SIDES.indexOf(column)]).compare;
  }

  sorted(sort) {
    if (!sort) return this.entries;
    const { column, direction } = sort;
    const key = `${column} ${direction}`;
    if (!this.sortedEntries.has(key)) {
      const compare = this.comparison(column);
      const sign = direction === "ascending" ? 1 : -1;
      this.sortedEntries.set(key, [...this.entries].sort((left, right) => sign * compare(left[column], right[column])));
    }
    return this.sortedEntries.get(key);
  }

  matching(query, leastScore, sort) {
    const wanted = withoutCaseOrAccents(query).trim();
    // A score that is displayed as the limit passes it.
    const limit = leastScore - 0.00005;
    return this.sorted(sort).filter((entry) => {
      if (entry.score < limit) return false;
      if (!wanted) return true;
      entry.searchText ??= withoutCaseOrAccents(`${entry.source}\n${entry.target}`);
      return entry.searchText.includes(wanted);
    });
  }

  ticked() {
    return this.entries.filter((entry) => entry.ticked);
  }
}

function asTsv(entries) {
  const field = (text) => text.replace(/[\t\r\n]/g, " ");
  const line = ({ source, target, score, count }) => [field(source), field(target), score.toFixed(4), count].join("\t");
  return entries.map((entry) => `${line(entry)}\n`).join("");
}

function asCsv(entries) {
  // A spreadsheet runs a cell that starts like a formula, even a quoted one.
  const field = (text) => `"${text.replace(/^(?=\s*[=+\-@]|[\t\r])/, "'").replaceAll('"', '""')}"`;
  const line = ({ source, target, score, count }) => [field(source), field(target), score.toFixed(4), count].join(",");
  // Without the byte-order mark, Excel reads a legacy encoding.
  return `\ufeffsource,target,score,count\r\n${entries.map((entry) => `${line(entry)}\r\n`).join("")}`;
}

function download(name, type, text) {
  const href = URL.createObjectURL(new Blob([text], { type: `${type};charset=utf-8` }));
  element("a", { href, download: name }).click();
  // Some browsers read the address only after their save dialog closes.
  setTimeout(() => URL.revokeObjectURL(href), 600_000);
}

function sentenceWithMark(text, start, end, language) {
  const mark = element("mark", { textContent: text.slice(start, end) });
  const [before, after] = [text.slice(0, start), text.slice(end)].map((part) => new Text(part));
  return element("p", { dir: directionOf(text), lang: language ?? "" }, before, mark, after);
}

/** "auto" goes by the first letter, which is wrong for a right-to-left sentence that opens with a Latin name. */
function directionOf(text) {
  const letters = text.match(/\p{L}/gu) ?? [];
  const rightToLeft = letters.filter((letter) => /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/.test(letter));
  return 2 * rightToLeft.length > letters.length ? "rtl" : "auto";
}

/** The table and its controls. Only one page of rows exists at a time. */
class Review {
  constructor(lexicon) {
    this.lexicon = lexicon;
    this.sort = null;
    this.hasUnexportedTicks = false;
    this.headings = document.querySelectorAll("th[data-column]");
    this.listen();
    this.filter();
  }

  listen() {
    const on = (id, event, action) => byId(id).addEventListener(event, ({ target }) => action(target));
    on("search", "input", () => this.filter());
    on("least-score", "input", () => this.filter());
    on("previous-page", "click", () => this.showPage(this.page - 1));
    on("next-page", "click", () => this.showPage(this.page + 1));
    on("page-number", "change", (input) => this.showPage(Math.trunc(input.valueAsNumber) || 1));
    on("tick-matching", "change", (box) => this.tick(this.matches, box.checked));
    on("untick-all", "click", () => this.tick(this.lexicon.entries, false));
    on("export-tsv", "click", () => this.exportTicked("lexicon.tsv", "text/tab-separated-values", asTsv));
    on("export-csv", "click", () => this.exportTicked("lexicon.csv", "text/csv", asCsv));
    for (const heading of this.headings) heading.addEventListener("click", () => this.sortBy(heading.dataset.column));
    addEventListener("beforeunload", (event) => {
      if (this.hasUnexportedTicks) event.preventDefault();
    });
  }

  /** Cycles through a column's two directions, then back to the lexicon's order. */
  sortBy(column) {
    const directions = SIDES.includes(column) ? ["ascending", "descending"] : ["descending", "ascending"];
    const direction = directions[this.sort?.column === column ? directions.indexOf(this.sort.direction) + 1 : 0];
    this.sort = direction ? { column, direction } : null;
    for (const heading of this.headings) {
      if (heading.dataset.column === this.sort?.column) heading.setAttribute("aria-sort", direction);
      else heading.removeAttribute("aria-sort");
    }
    this.filter();
  }

  filter() {
    const leastScore = byId("least-score").value === "" ? -Infinity : byId("least-score").valueAsNumber;
    this.matches = this.lexicon.matching(byId("search").value, leastScore, this.sort);
    byId("nothing").hidden = this.matches.length > 0;
    byId("nothing").textContent = this.lexicon.entries.length ? "No entry matches." : "The lexicon is empty.";
    this.showPage(1);
  }

  showPage(wantedPage) {
    const pageCount = Math.max(1, Math.ceil(this.matches.length / PAGE_SIZE));
    this.page = Math.min(Math.max(wantedPage, 1), pageCount);
    const skipped = (this.page - 1) * PAGE_SIZE;
    this.pageEntries = this.matches.slice(skipped, skipped + PAGE_SIZE);
    byId("rows").replaceChildren(...this.pageEntries.map((entry) => this.rowsOf(entry)));
    const range = `${withCommas(skipped + 1)}–${withCommas(skipped + this.pageEntries.length)} of `;
    byId("range").textContent = (this.matches.length ? range : "") + counted(this.matches.length, "entry", "entries");
    Object.assign(byId("page-number"), { value: this.page, max: pageCount });
    byId("page-count").textContent = `of ${withCommas(pageCount)}`;
    byId("previous-page").disabled = this.page === 1;
    byId("next-page").disabled = this.page === pageCount;
    this.showTicks();
    scrollBy(0, Math.min(0, document.querySelector("main").getBoundingClientRect().top));
  }

  rowsOf(entry) {
    const rows = byId("entry-template").content.cloneNode(true);
    const row = rows.firstElementChild;
    SIDES.forEach((side, index) => {
      const lang = this.lexicon.languages[index] ?? "";
      Object.assign(row.querySelector(`.${side}`), { textContent: entry[side], lang });
    });
    row.querySelector(".score").textContent = entry.score.toFixed(4);
    row.querySelector(".count").textContent = withCommas(entry.count);
    const box = row.querySelector("input");
    box.setAttribute("aria-label", `Tick ${entry.source}, ${entry.target}`);
    box.addEventListener("change", () => this.tick([entry], box.checked));
    if (entry.examples.length) this.makeOpenable(row, entry);
    else row.querySelector("button").remove();
    return rows;
  }

  makeOpenable(row, entry) {
    const button = row.querySelector("button");
    let examplesRow = null;
    const showExamples = () => {
      button.textContent = `${entry.open ? "Hide" : "Show"} ${entry.examples.length}`;
      button.setAttribute("aria-expanded", entry.open);
      if (entry.open) row.after(examplesRow ??= this.examplesRowOf(entry));
      else examplesRow?.remove();
    };
    row.classList.add("openable");
    row.addEventListener("click", ({ target }) => {
      const { type, focusNode } = getSelection();
      const selectsText = target !== button && type === "Range" && row.contains(focusNode);
      if (selectsText || target.closest(".tick")) return;
      entry.open = !entry.open;
      showExamples();
    });
    showExamples();
  }

  examplesRowOf(entry) {
    const { pairs, languages } = this.lexicon;
    const examples = entry.examples.map(([pair, sourceStart, sourceEnd, targetStart, targetEnd]) => element(
      "div",
      { className: "pair" },
      sentenceWithMark(pairs[pair][0], sourceStart, sourceEnd, languages[0]),
      sentenceWithMark(pairs[pair][1], targetStart, targetEnd, languages[1]),
    ));
    if (entry.count === 0) examples.unshift(element("p", { className: "apart" }, UNLINKED));
    return element("tr", { className: "examples" }, element("td", { colSpan: 6 }, ...examples));
  }

  tick(entries, ticked) {
    for (const entry of entries) entry.ticked = ticked;
    this.hasUnexportedTicks = this.lexicon.entries.some((entry) => entry.ticked);
    this.showTicks();
  }

  showTicks() {
    byId("rows").querySelectorAll("input").forEach((box, index) => {
      box.checked = this.pageEntries[index].ticked;
    });
    const some = this.matches.some((entry) => entry.ticked);
    const all = some && this.matches.every((entry) => entry.ticked);
    Object.assign(byId("tick-matching"), { checked: all, indeterminate: some && !all, disabled: !this.matches.length });
    const count = this.lexicon.ticked().length;
    byId("ticked-count").textContent = `${withCommas(count)} ticked`;
    for (const button of byId("exports").querySelectorAll("button")) button.disabled = count === 0;
  }

  exportTicked(name, type, format) {
    download(name, type, format(this.lexicon.ticked()));
    this.hasUnexportedTicks = false;
  }
}

function drawHistogram({ low, high, counts, cut, kept }) {
  const [width, top, baseline, height] = [480, 18, 88, 106];
  const svg = byId("histogram");
  const draw = (parent, tag, attributes, textContent = "") => {
    const shape = Object.assign(document.createElementNS(svg.namespaceURI, tag), { textContent });
    for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, value);
    return parent.appendChild(shape);
  };
  svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
  const position = (score) => (high > low ? Math.min(Math.max((score - low) / (high - low), 0), 1) * width : 0);
  const cutX = cut === null ? width : position(cut);
  const tallest = Math.max(...counts);
  const binEdge = (bin) => (low + (high - low) * bin / counts.length).toFixed(3);

  counts.forEach((count, bin) => {
    if (!count) return;
    // The few kept pairs of a large corpus would vanish on a linear scale.
    const barHeight = Math.max(1, Math.sqrt(count / tallest) * (baseline - top));
    const [left, right] = [bin * width / counts.length, (bin + 0.9) * width / counts.length];
    const split = Math.min(Math.max(cutX, left), right);
    const bar = draw(svg, "g", {});
    draw(bar, "title", {}, `${binEdge(bin)} to ${binEdge(bin + 1)}: ${counted(count, "pair", "pairs")}`);
    for (const [kind, from, to] of [["dropped", left, split], ["kept", split, right]]) {
      if (to <= from) continue;
      draw(bar, "rect", { class: kind, x: from, y: baseline - barHeight, width: to - from, height: barHeight });
    }
  });

  draw(svg, "line", { class: "axis", x1: 0, x2: width, y1: baseline, y2: baseline });
  ["start", "middle", "end"].forEach((anchor, index) => {
    const label = binEdge(index * counts.length / 2);
    draw(svg, "text", { x: index * width / 2, y: height - 4, "text-anchor": anchor }, label);
  });
  if (cut !== null) {
    const [anchor, offset] = cutX > width / 2 ? ["end", -6] : ["start", 6];
    draw(svg, "line", { class: "cut", x1: cutX, x2: cutX, y1: 0, y2: baseline });
    draw(svg, "text", { class: "cut", x: cutX + offset, y: 11, "text-anchor": anchor }, `cut ${cut.toFixed(4)}`);
  }
  const candidates = counted(counts.reduce((sum, count) => sum + count, 0), "pair", "pairs");
  byId("mining-caption").textContent = `Mining scores: kept ${withCommas(kept)} of ${candidates} (square-root heights)`;
  byId("mining").hidden = false;
}

document.addEventListener("DOMContentLoaded", () => {
  const data = JSON.parse(byId("data").textContent);
  byId("data").remove();
  if (data.languages.some(Boolean)) {
    const [source, target] = data.languages.map((language) => language ?? "?");
    document.title = byId("title").textContent = `Lexicon: ${source} → ${target}`;
  }
  const entries = counted(data.entries.length, "entry", "entries");
  byId("summary").textContent = `${entries}. Open one to see it in use; tick those to export.`;
  if (data.mining?.counts.some(Boolean)) drawHistogram(data.mining);
  new Review(new Lexicon(data));
});
