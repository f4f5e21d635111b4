// Shades the stretches of a translation that most of the others on the screen lack.
import { el, fill, syllables, withBreaks } from "../dom.js";
import { layout } from "../questions.js";

function splitAt(node, text, ranges) {
  const points = [...text];
  const cuts = [0, ...ranges.flat(), points.length];
  const pieces = cuts.slice(1).map((end, n) => points.slice(cuts[n], end).join(""));
  const spanOf = (piece) => el("span", {}, withBreaks(syllables(piece)));
  fill(node, withBreaks(pieces.filter(Boolean).map(spanOf)));
}

layout.decorate = (node, { text, differences = [] }) => {
  if (!differences.length) return;
  // A text in which errors are marked is already cut at every syllable.
  if (!node.querySelector("span")) splitAt(node, text, differences);
  let offset = 0;
  for (const piece of node.querySelectorAll("span")) {
    const differs = differences.some(([start, end]) => start <= offset && offset < end);
    piece.toggleAttribute("data-differs", differs);
    offset += [...piece.textContent].length;
  }
};
