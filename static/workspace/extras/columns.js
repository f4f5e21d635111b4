// Translations in columns beside their source, each with its own questions.
import { config, el, say, sentence } from "../dom.js";
import { card, heading, layout } from "../questions.js";

const MOST_ACROSS = 3;

/** The same for one judge on every visit, and unrelated between judges. */
function shuffledSlots(screen) {
  const hash = (slot) =>
    [...`${slot}${config.store}${screen.key}${slot}`].reduce((sum, letter) => {
      const mixed = Math.imul(sum ^ letter.charCodeAt(0), 0x5bd1e995);
      return mixed ^ (mixed >>> 15);
    }, 0);
  return [...screen.slots.keys()].sort((a, b) => hash(a) - hash(b));
}

/** The server has balanced the columns. Turning them keeps that, and gives each judge another. */
layout.slotsOf = ({ columns, ...screen }) =>
  columns?.map((_, place) => columns[(place + config.turn) % columns.length]) ??
  shuffledSlots(screen);

const labelAt = (place) => `${say("Translation")} ${String.fromCharCode(65 + place)}`;

layout.labelOf = (screen, slot) => labelAt(layout.slotsOf(screen).indexOf(slot));

/** What every column would repeat is said once. The stylesheet hides it in the columns. */
function guide(criteria, column) {
  const questions = column.querySelectorAll(".question");
  return criteria.map((criterion, index) => {
    const copies = [...questions[index].querySelectorAll(":scope > :is(.hint, .anchors)")].map(
      (node) => node.cloneNode(true),
    );
    copies.forEach((copy) => copy.removeAttribute("id"));
    const name = criteria.length > 1 && el("b", {}, criterion.name);
    return el("div", { class: "guide" }, name, heading(criterion), copies);
  });
}

layout.inColumns = (screen, sourceCard, criteria, ask) => {
  const slots = layout.slotsOf(screen);
  const columns = slots.map((index, place) => {
    const first = slots.indexOf(index);
    if (index === null) return el("div");
    if (first < place) {
      const words = say("The same as {other}.", { other: labelAt(first) });
      const text = sentence(screen.slots[index].text, "target");
      return card(labelAt(place), "same", text, {}, el("p", { class: "absent" }, words));
    }
    const slot = screen.slots[index];
    const translation = sentence(slot.text, "target");
    const asked = criteria.map((each) => ask(each, index, translation));
    layout.decorate?.(translation, slot);
    const label = slots.length > 1 ? labelAt(place) : say("Translation");
    return card(label, "target", translation, slot, asked);
  });
  const rated = columns.find((column) => column.matches(".target"));
  const across = slots.length === 4 ? 2 : Math.min(slots.length, MOST_ACROSS);
  const grid = el("div", { class: "questions" }, columns);
  grid.style.setProperty("--across", across);
  grid.style.setProperty("--rows", rated.children.length);
  const texts = el("div", { class: "texts" }, sourceCard, guide(criteria, rated));
  return [el("div", { class: `row across-${across}`, tabindex: -1 }, texts, grid)];
};
