
// One entry in the table: its row, and what opens under it.

const UNLINKED = "These words were never linked. Each is shown in a sentence of its own corpus.";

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

/** The whole row is one tab stop, so its controls are none. */
function rowOf(entry, languages) {
  const row = byId("entry-template").content.firstElementChild.cloneNode(true);
  SIDES.forEach((side, index) => {
    const cell = Object.assign(row.querySelector(`.${side}`), { textContent: entry[side], lang: languages[index] ?? "" });
    cell.classList.toggle("corrected", isCorrected(entry, index));
  });
  const kind = entry.details?.kind ?? "term";
  row.querySelector(".kind").textContent = kind === "term" ? "" : kind;
  const rivals = listsOf(entry)[2];
  row.querySelector(".rivals").textContent = rivals.length ? `also ${listed(rivals)}` : "";
  row.querySelector(".score").textContent = entry.score.toFixed(4);
  row.querySelector(".count").textContent = withCommas(entry.count);
  row.querySelector("input").setAttribute("aria-label", `Accept ${entry.source}, ${entry.target}`);
  const disclosure = row.querySelector(".open");
  disclosure.textContent = `${entry.open ? "Hide" : "Show"} ${entry.examples.length || ""}`.trim();
  disclosure.setAttribute("aria-expanded", entry.open);
  disclosure.hidden = !entry.examples.length && !entry.details;
  showVerdict(row, entry);
  return row;
}

function showVerdict(row, { verdict }) {
  row.dataset.verdict = verdict;
  row.querySelector("input").checked = verdict === "accepted";
  row.querySelector(".reject").setAttribute("aria-pressed", verdict === "rejected");
}

function examplesRowOf(entry, { pairs, languages }) {
  const examples = entry.examples.map(([pair, sourceStart, sourceEnd, targetStart, targetEnd]) => element(
    "div",
    { className: "pair" },
    sentenceWithMark(pairs[pair][0], sourceStart, sourceEnd, languages[0]),
    sentenceWithMark(pairs[pair][1], targetStart, targetEnd, languages[1]),
    element("small", {}, pairs[pair][2] ? `Segment ${pairs[pair][2]}` : ""),
  ));
  const lists = listsOf(entry).map((forms, list) => [LIST_NAMES[list], listed(forms)]);
  const facts = (entry.details?.facts ?? []).map(({ category, value }) => [category || "note", value]);
  const remarks = [...lists, ...facts].filter(([, value]) => value).map(([name, value]) => `${name}: ${value}`);
  if (entry.count === 0 && entry.examples.length && !entry.details) remarks.push(UNLINKED);
  const paragraphs = remarks.map((remark) => element("p", { className: "apart", dir: "auto" }, remark));
  return element("tr", { className: "examples" }, element("td", { colSpan: 6 }, ...paragraphs, ...examples));
}

/** Asks for an entry's words, and offers the forms and translations that the text has. */
function askForCorrection(entry, languages, correct) {
  const { variants = [[], []], rivals = [] } = entry.details ?? {};
  SIDES.forEach((side, index) => {
    Object.assign(byId(`new-${side}`), { value: entry[side], lang: languages[index] ?? "" });
    const offers = [entry.found[index], ...[...variants[index], ...(index ? rivals : [])].map(({ text }) => text)];
    byId(`${side}-offers`).replaceChildren(...offers.map((value) => element("option", { value })));
  });
  const dialog = byId("correction");
  const confirm = () => {
    const [source, target] = SIDES.map((side) => byId(`new-${side}`).value.trim());
    if (!source || !target) return;
    dialog.close();
    correct({ source, target, verdict: "accepted" });
  };
  byId("confirm-correction").onclick = confirm;
  byId("cancel-correction").onclick = () => dialog.close();
  dialog.onkeydown = (event) => {
    if (event.key !== "Enter" || event.isComposing || event.target.tagName !== "INPUT") return;
    event.preventDefault();
    confirm();
  };
  dialog.showModal();
  byId("new-target").select();
}
