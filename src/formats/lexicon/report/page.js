
// The table and its controls. Only one page of rows exists at a time.

const PAGE_SIZE = 100;
const EXPORTS = {
  tbx: ["application/x-tbx", asTbx],
  tsv: ["text/tab-separated-values", asTsv],
  csv: ["text/csv", asCsv],
};

class Review {
  constructor(lexicon, decisions) {
    Object.assign(this, { lexicon, decisions, sort: null, current: 0 });
    this.headings = document.querySelectorAll("th[data-column]");
    this.listen();
    this.filter();
  }

  listen() {
    const on = (id, event, action) => byId(id).addEventListener(event, ({ target }) => action(target));
    for (const id of ["search", "least-score", "shown-verdict", "shown-kind"]) on(id, "input", () => this.filter());
    on("previous-page", "click", () => this.showPage(this.page - 1));
    on("next-page", "click", () => this.showPage(this.page + 1));
    on("page-number", "change", (input) => this.showPage(Math.trunc(input.valueAsNumber) || 1));
    on("accept-matching", "change", (box) => this.acceptMatching(box.checked));
    on("clear", "click", () => this.decide(this.lexicon.entries, "open"));
    on("undo", "click", () => this.undo());
    on("save", "click", () => download("review.json", "application/json", this.decisions.asFile()));
    on("load", "click", () => byId("review-file").click());
    on("review-file", "change", (input) => this.load(input));
    for (const extension of Object.keys(EXPORTS)) on(`export-${extension}`, "click", () => this.export(extension));
    for (const heading of this.headings) heading.addEventListener("click", () => this.sortBy(heading.dataset.column));
    byId("rows").addEventListener("click", (event) => this.click(event));
    byId("rows").addEventListener("focusin", ({ target }) => this.moveTo(this.rows.indexOf(target.closest("tr")), false));
    byId("rows").addEventListener("keydown", (event) => this.press(event));
    // Another tab has the same report open.
    addEventListener("storage", ({ key }) => {
      if (key !== this.decisions.key) return;
      this.decisions.restore();
      this.showRows();
    });
    addEventListener("beforeunload", (event) => {
      if (!this.decisions.isStored) event.preventDefault();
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
    const [query, verdict, kind] = ["search", "shown-verdict", "shown-kind"].map((id) => byId(id).value);
    this.matches = this.lexicon.matching({ query, leastScore, verdict, kind, sort: this.sort });
    byId("nothing").hidden = this.matches.length > 0;
    byId("nothing").textContent = this.lexicon.entries.length ? "No entry matches." : "The lexicon is empty.";
    this.showPage(1);
  }

  showPage(wantedPage) {
    this.pageCount = Math.max(1, Math.ceil(this.matches.length / PAGE_SIZE));
    this.page = Math.min(Math.max(wantedPage, 1), this.pageCount);
    const skipped = (this.page - 1) * PAGE_SIZE;
    this.pageEntries = this.matches.slice(skipped, skipped + PAGE_SIZE);
    this.current = 0;
    const range = `${withCommas(skipped + 1)}–${withCommas(skipped + this.pageEntries.length)} of `;
    byId("range").textContent = (this.matches.length ? range : "") + counted(this.matches.length, "entry", "entries");
    Object.assign(byId("page-number"), { value: this.page, max: this.pageCount });
    byId("page-count").textContent = `of ${withCommas(this.pageCount)}`;
    byId("previous-page").disabled = this.page === 1;
    byId("next-page").disabled = this.page === this.pageCount;
    this.showRows();
    scrollBy(0, Math.min(0, document.querySelector("main").getBoundingClientRect().top));
  }

  showRows() {
    const hadFocus = byId("rows").contains(document.activeElement);
    this.rows = this.pageEntries.map((entry) => rowOf(entry, this.lexicon.languages));
    byId("rows").replaceChildren(...this.pageEntries.flatMap((entry, index) => (
      entry.open ? [this.rows[index], examplesRowOf(entry, this.lexicon)] : [this.rows[index]]
    )));
    this.moveTo(this.current, hadFocus);
    this.showVerdicts();
  }

  moveTo(index, takesFocus = true) {
    if (!this.rows[index]) return;
    this.rows[this.current].tabIndex = -1;
    this.current = index;
    this.rows[index].tabIndex = 0;
    if (!takesFocus) return;
    this.rows[index].focus({ preventScroll: true });
    this.rows[index].scrollIntoView({ block: "nearest" });
  }

  /** Goes on to the next page, or back to the one before, at either end. */
  step(by) {
    if (this.rows[this.current + by]) return this.moveTo(this.current + by);
    if (this.page + by < 1 || this.page + by > this.pageCount) return undefined;
    this.showPage(this.page + by);
    return this.moveTo(by > 0 ? 0 : this.rows.length - 1);
  }

  click({ target }) {
    const index = this.rows.indexOf(target.closest("tr"));
    if (index < 0) return;
    const { type, focusNode } = getSelection();
    if (!target.closest("button, input") && type === "Range" && this.rows[index].contains(focusNode)) return;
    this.moveTo(index);
    if (target.matches("input")) this.toggle("accepted");
    else if (target.matches(".reject")) this.toggle("rejected");
    else if (target.matches(".correct")) this.correct();
    else if (!target.closest(".verdict")) this.open();
  }

  press(event) {
    const decideAndStep = (verdict) => () => {
      this.decide([this.pageEntries[this.current]], verdict);
      this.step(1);
    };
    const [down, up] = [() => this.step(1), () => this.step(-1)];
    const actions = {
      ArrowDown: down,
      j: down,
      ArrowUp: up,
      k: up,
      Home: () => this.moveTo(0),
      End: () => this.moveTo(this.rows.length - 1),
      a: decideAndStep("accepted"),
      r: decideAndStep("rejected"),
      " ": () => this.toggle("accepted"),
      e: () => this.correct(),
      Enter: () => this.open(),
      u: () => this.undo(),
    };
    const hasModifier = event.ctrlKey || event.metaKey || event.altKey;
    const action = hasModifier ? event.key === "z" && actions.u : actions[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  }

  open() {
    const entry = this.pageEntries[this.current];
    entry.open = !entry.open && Boolean(entry.examples.length || entry.details);
    this.showRows();
  }

  correct() {
    const entry = this.pageEntries[this.current];
    askForCorrection(entry, this.lexicon.languages, (change) => {
      this.decisions.change([[entry, change]]);
      this.showRows();
      this.moveTo(this.current);
    });
  }

  toggle(verdict) {
    const entry = this.pageEntries[this.current];
    this.decide([entry], entry.verdict === verdict ? "open" : verdict);
  }

  /** A second click takes back the first, and leaves what was decided before. */
  acceptMatching(accepts) {
    if (!accepts && this.lastSweep && this.lastSweep === this.decisions.history.at(-1)) return this.undo();
    this.decide(this.matches.filter(({ verdict }) => verdict === (accepts ? "open" : "accepted")), accepts ? "accepted" : "open");
    this.lastSweep = accepts ? this.decisions.history.at(-1) : null;
    return undefined;
  }

  decide(entries, verdict) {
    this.decisions.change(entries.map((entry) => [entry, { verdict }]));
    this.showVerdicts();
  }

  undo() {
    this.decisions.undo();
    this.showRows();
  }

  async load(input) {
    const text = await input.files[0].text();
    input.value = "";
    try {
      const [fitting, all] = this.decisions.load(text);
      this.filter();
      byId("message").textContent = `Loaded ${withCommas(fitting)} of ${counted(all, "decision", "decisions")}.`;
    } catch {
      byId("message").textContent = "That file is not a saved review.";
    }
  }

  showVerdicts() {
    this.rows.forEach((row, index) => showVerdict(row, this.pageEntries[index]));
    const count = (entries, verdict) => entries.reduce((sum, entry) => sum + (entry.verdict === verdict), 0);
    const [accepted, rejected] = ["accepted", "rejected"].map((verdict) => count(this.lexicon.entries, verdict));
    const shown = count(this.matches, "accepted");
    const isAll = shown > 0 && count(this.matches, "open") === 0;
    Object.assign(byId("accept-matching"), { checked: isAll, indeterminate: shown > 0 && !isAll, disabled: !this.matches.length });
    const hidden = accepted > shown ? ` (${withCommas(accepted - shown)} hidden by the filter, and exported too)` : "";
    byId("tally").textContent = `${withCommas(accepted)} accepted${hidden}, ${withCommas(rejected)} rejected`;
    byId("message").textContent = this.decisions.isStored ? "" : "This browser cannot keep your work. Save it to a file.";
    for (const extension of Object.keys(EXPORTS)) byId(`export-${extension}`).disabled = accepted === 0;
    byId("clear").disabled = accepted + rejected === 0;
    byId("undo").disabled = this.decisions.history.length === 0;
  }

  export(extension) {
    const [type, format] = EXPORTS[extension];
    const accepted = this.lexicon.sorted(this.sort).filter(({ verdict }) => verdict === "accepted");
    download(`${this.lexicon.isTermbase ? "terms" : "lexicon"}.${extension}`, type, format(accepted, this.lexicon));
  }
}

function languageName(tag) {
  try {
    return `${new Intl.DisplayNames("en", { type: "language" }).of(tag.replaceAll("_", "-"))} (${tag})`;
  } catch {
    return tag ?? "?";
  }
}

function describe(lexicon, { files }) {
  const names = lexicon.languages.map(languageName);
  const direction = lexicon.languages.some(Boolean) ? `: ${names.join(" → ")}` : "";
  document.title = byId("title").textContent = (lexicon.isTermbase ? "Terms" : "Lexicon") + direction;
  const origin = files.length ? ` from ${files.join(", ")}` : "";
  byId("summary").textContent = `${counted(lexicon.entries.length, "entry", "entries")}${origin}.`;
  byId(lexicon.isTermbase ? "about-terms" : "about-words").hidden = false;
  byId("kind-label").hidden = !lexicon.isTermbase;
}

document.addEventListener("DOMContentLoaded", () => {
  const dataText = byId("data").textContent;
  const data = JSON.parse(dataText);
  byId("data").remove();
  const lexicon = new Lexicon(data);
  describe(lexicon, data);
  if (data.mining?.counts.some(Boolean)) drawHistogram(data.mining);
  new Review(lexicon, new Decisions(lexicon, dataText));
});
