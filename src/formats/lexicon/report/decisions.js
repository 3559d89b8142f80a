
// What the reviewer has decided: kept in the browser, saved to a file, and undone.

const VERDICTS = { o: "open", a: "accepted", r: "rejected" };
const FILE_FORMAT = "libbli review 1";
const MOST_UNDONE = 100;

/** Two 32-bit FNV hashes. All pages from file:// may share one storage, so each report's work needs a key of its own. */
function fingerprint(text) {
  let [low, high] = [0x811c9dc5, text.length];
  for (let index = 0; index < text.length; index += 1) {
    low = Math.imul(low ^ text.charCodeAt(index), 0x01000193);
    high = Math.imul(high ^ (low >>> 7), 0x01000193);
  }
  return `${low >>> 0}-${high >>> 0}`;
}

class Decisions {
  constructor(lexicon, dataText) {
    Object.assign(this, { lexicon, key: `libbli-review-${fingerprint(dataText)}`, history: [], isStored: true });
    this.restore();
  }

  apply(entry, { verdict = entry.verdict, source = entry.source, target = entry.target }) {
    if (source !== entry.source || target !== entry.target) this.lexicon.forget(entry);
    Object.assign(entry, { verdict, source, target });
  }

  /** Takes pairs of an entry and its new verdict, source or target. They are undone together. */
  change(changes) {
    this.history.push(changes.map(([entry]) => [entry, { verdict: entry.verdict, source: entry.source, target: entry.target }]));
    this.history.splice(0, this.history.length - MOST_UNDONE);
    for (const [entry, change] of changes) this.apply(entry, change);
    this.store();
  }

  undo() {
    for (const [entry, before] of this.history.pop() ?? []) this.apply(entry, before);
    this.store();
  }

  /** A letter for each entry, since storage is small. */
  store() {
    const { entries } = this.lexicon;
    const verdicts = entries.map(({ verdict }) => verdict[0]).join("");
    const corrected = entries.flatMap((entry, index) => (
      isCorrected(entry, 0) || isCorrected(entry, 1) ? [[index, entry.source, entry.target]] : []
    ));
    try {
      localStorage.setItem(this.key, JSON.stringify({ verdicts, corrected }));
      this.isStored = true;
    } catch {
      this.isStored = false;
    }
  }

  restore() {
    const { entries } = this.lexicon;
    try {
      const { verdicts, corrected } = JSON.parse(localStorage.getItem(this.key));
      entries.forEach((entry, index) => {
        this.apply(entry, { verdict: VERDICTS[verdicts[index]], source: entry.found[0], target: entry.found[1] });
      });
      for (const [index, source, target] of corrected) this.apply(entries[index], { source, target });
    } catch {
      // Nothing is stored yet, or the browser allows no storage.
    }
  }

  /** Entries are named by their words, so the file also fits a report that is made again. */
  asFile() {
    const touched = this.lexicon.entries.filter((entry) => entry.verdict !== "open" || isCorrected(entry, 0) || isCorrected(entry, 1));
    const decisions = touched.map(({ found, verdict, source, target }) => ({ found, verdict, source, target }));
    return JSON.stringify({ format: FILE_FORMAT, decisions }, null, 1);
  }

  /** Returns how many decisions fit this report, and how many the file has. Throws if it is no saved review. */
  load(text) {
    const { format, decisions } = JSON.parse(text);
    const isValid = ({ verdict, source, target }) => (
      Object.values(VERDICTS).includes(verdict) && [source, target].every((word) => typeof word === "string" && word)
    );
    if (format !== FILE_FORMAT || !decisions.every(isValid)) throw new TypeError(format);
    const byWords = new Map(decisions.map((decision) => [JSON.stringify(decision.found), decision]));
    const changes = this.lexicon.entries.map((entry) => [entry, byWords.get(JSON.stringify(entry.found))]).filter(([, found]) => found);
    this.change(changes);
    return [changes.length, decisions.length];
  }
}
