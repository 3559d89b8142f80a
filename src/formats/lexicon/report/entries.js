// The entries, and the searching and sorting of them. The scripts of this folder are joined into one, this one first.
"use strict";

const SIDES = ["source", "target"];
// Latin, Greek and Cyrillic accents, Hebrew points, Arabic vowels. Other scripts' marks are letters, so they stay.
const ACCENTS = /[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u0640\u064b-\u065f\u0670]/g;
// Unicode does not decompose these.
const STROKED_LETTERS = { "Ø": "O", "Ł": "L", "Đ": "D", "Ħ": "H" };

const byId = (id) => document.getElementById(id);
const withCommas = new Intl.NumberFormat("en").format;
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

class Lexicon {
  constructor({ languages, tags, entries, pairs }) {
    Object.assign(this, { languages, tags, pairs });
    this.entries = entries.map(([source, target, score, count, examples, details]) => (
      { source, target, score, count, examples, details, found: [source, target], verdict: "open", searchText: null, open: false }
    ));
    this.isTermbase = this.entries.some(({ details }) => details);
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

  /** After a correction, the order and the search must see the new words. */
  forget(entry) {
    entry.searchText = null;
    this.sortedEntries.clear();
  }

  matching({ query, leastScore, verdict, kind, sort }) {
    const wanted = withoutCaseOrAccents(query).trim();
    // A score that is displayed as the limit passes it.
    const limit = leastScore - 0.00005;
    return this.sorted(sort).filter((entry) => {
      if (entry.score < limit || (verdict && entry.verdict !== verdict)) return false;
      if (kind && (entry.details?.kind ?? "term") !== kind) return false;
      if (!wanted) return true;
      const forms = listsOf(entry).flat().map(({ text }) => text);
      entry.searchText ??= withoutCaseOrAccents([entry.source, entry.target, ...forms].join("\n"));
      return entry.searchText.includes(wanted);
    });
  }
}

const LIST_NAMES = ["source variants", "target variants", "other translations"];
const listed = (forms) => forms.map(({ text, count }) => `${text} (${count})`).join("; ");
const isCorrected = (entry, side) => entry[SIDES[side]] !== entry.found[side];

/** Whether a side is still the same word, so that its variants and examples still belong to it. */
function isSameWord(entry, side) {
  const [now, ...known] = [entry[SIDES[side]], entry.found[side], ...(entry.details?.variants[side] ?? []).map(({ text }) => text)];
  return known.map(withoutCaseOrAccents).includes(withoutCaseOrAccents(now));
}

/** The variants of each side, and the other translations, as they are after any correction. */
function listsOf(entry) {
  if (!entry.details) return [[], [], []];
  const { variants, rivals } = entry.details;
  const own = (side) => (isSameWord(entry, side) ? variants[side].filter(({ text }) => text !== entry[SIDES[side]]) : []);
  const replaced = isSameWord(entry, 1) ? [] : [{ text: entry.found[1], count: entry.count }];
  return [own(0), own(1), [...replaced, ...rivals.filter(({ text }) => text !== entry.target)]];
}
