
// The accepted entries as files, in the forms that the library writes.

function cellsOf(entry, lexicon, field) {
  const cells = [field(entry.source), field(entry.target), entry.score.toFixed(4), entry.count];
  return lexicon.isTermbase ? [...cells, ...listsOf(entry).map(listed).map(field), entry.details?.kind ?? "term"] : cells;
}

function asTsv(entries, lexicon) {
  const field = (text) => text.replace(/[\t\r\n]/g, " ");
  return entries.map((entry) => `${cellsOf(entry, lexicon, field).join("\t")}\n`).join("");
}

function asCsv(entries, lexicon) {
  // A spreadsheet runs a cell that starts like a formula, even a quoted one.
  const field = (text) => `"${text.replace(/^(?=\s*[=+\-@]|[\t\r])/, "'").replaceAll('"', '""')}"`;
  const header = ["source", "target", "score", "count", ...(lexicon.isTermbase ? [...LIST_NAMES, "kind"] : [])];
  const lines = [header, ...entries.map((entry) => cellsOf(entry, lexicon, field))];
  // Without the byte-order mark, Excel reads a legacy encoding.
  return `\ufeff${lines.map((cells) => `${cells.join(",")}\r\n`).join("")}`;
}

function xmlText(text) {
  const references = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&apos;", "\r": "&#13;" };
  return text.toWellFormed().replace(/[^\t\n\r\x20-\ufffd]/g, " ").replace(/[&<>"'\r]/g, (letter) => references[letter]);
}

function xmlFact({ element: name, category, value }) {
  if (!["termNote", "descrip", "admin"].includes(name)) return `<note>${xmlText(value)}</note>`;
  return `<${name} type="${xmlText(category)}">${xmlText(value)}</${name}>`;
}

const STATUS = "administrativeStatus";
const xmlNote = (value) => xmlFact({ value });
const xmlStatus = (status) => xmlFact({ element: "termNote", category: STATUS, value: `${status}Term-admn-sts` });
const xmlList = (entry, list) => (listsOf(entry)[list].length ? xmlNote(`${LIST_NAMES[list]}: ${listed(listsOf(entry)[list])}`) : "");
const factsOf = (entry, side) => (entry.details?.facts ?? []).filter((fact) => fact.side === side);

/** An accepted term is the preferred one. */
function xmlTerm(entry, side, pairs) {
  const facts = factsOf(entry, side).filter(({ category }) => category !== STATUS);
  const ordered = [true, false].flatMap((isOwn) => facts.filter((fact) => (fact.element === "termNote") === isOwn));
  const quoted = isSameWord(entry, side) ? entry.examples.map(([pair]) => pairs[pair]).filter((pair) => pair[side]) : [];
  const contexts = quoted.map((pair) => {
    const source = pair[2 + side] ? xmlFact({ element: "admin", category: "source", value: `segment ${pair[2 + side]}` }) : "";
    return `<descripGrp>${xmlFact({ element: "descrip", category: "context", value: pair[side] })}${source}</descripGrp>`;
  });
  const parts = [xmlStatus("preferred"), ...ordered.map(xmlFact), ...contexts, xmlList(entry, side)];
  return `<tig><term>${xmlText(entry[SIDES[side]])}</term>${parts.join("")}</tig>`;
}

function asTbx(entries, { tags, pairs }) {
  const concept = (entry, index) => {
    const kind = (entry.details?.kind ?? "term") === "term" ? "" : xmlNote(`kind: ${entry.details.kind}`);
    const notes = [xmlNote(`score ${entry.score.toFixed(4)}, ${entry.count} links`), kind, xmlList(entry, 2), ...factsOf(entry, null).map(xmlFact)];
    const languages = tags.map((tag, side) => {
      const deprecated = (entry.details?.deprecated[side] ?? []).map((text) => `<tig><term>${xmlText(text)}</term>${xmlStatus("deprecated")}</tig>`);
      return `  <langSet xml:lang="${xmlText(tag)}">${xmlTerm(entry, side, pairs)}${deprecated.join("")}</langSet>\n`;
    });
    return `<termEntry id="c${index + 1}">\n  ${notes.join("")}\n${languages.join("")}</termEntry>\n`;
  };
  return `<?xml version="1.0" encoding="UTF-8"?>
<martif type="TBX-Basic" xml:lang="${xmlText(tags[0])}">
<martifHeader>
  <fileDesc><sourceDesc><p>Induced by libbli</p></sourceDesc></fileDesc>
  <encodingDesc><p type="XCSURI">TBXBasicXCSV02.xcs</p></encodingDesc>
</martifHeader>
<text><body>
${entries.map(concept).join("")}</body></text>
</martif>
`;
}

function download(name, type, text) {
  const href = URL.createObjectURL(new Blob([text], { type: `${type};charset=utf-8` }));
  element("a", { href, download: name }).click();
  // Some browsers read the address only after their save dialog closes.
  setTimeout(() => URL.revokeObjectURL(href), 600_000);
}
