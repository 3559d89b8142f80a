
// The scores of the mined sentence pairs.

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
  byId("mining-caption").textContent = "How well each sentence matches its best partner in the other corpus. Those right "
    + `of the cut were taken as translations: kept ${withCommas(kept)} of ${candidates}. Heights are square roots.`;
  byId("mining").hidden = false;
}
