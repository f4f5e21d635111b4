// A judge's own translation, and the reasons for which a draft came back.
import { config, el, quotation, say, sentence } from "../dom.js";
import { textBox } from "../typing.js";
import { KINDS } from "./registry.js";

function widget({ criterion, name, answer, set, slot }) {
  const attributes = {
    name,
    class: "sentence",
    lang: config.target,
    rows: 5,
    maxlength: config.longest_edit,
    "aria-label": criterion.name,
  };
  const changed = (text) => set(text.trim() ? { text } : null);
  const [box, warning] = textBox(attributes, answer?.text ?? slot.text, changed, slot.text);
  changed(box.value);
  return {
    nodes: [box, warning],
    // Sending it unchanged uses up a round, so it must not happen by a slip.
    doubt: () =>
      box.value.trim() === slot.text &&
      say("You have not changed this translation. Send it again as it is?"),
    unanswered: say("Write your translation first."),
  };
}

function notes({ writes, reasons = [], tags = [], comment }) {
  const labels = config.criteria.flatMap((each) => each.choices);
  const lines = [
    ...reasons.map(([name, text]) => [
      config.loop.reasons[name],
      text && sentence(text, "target", ""),
    ]),
    labels
      .filter(({ key }) => tags.includes(key))
      .map(({ label }) => label)
      .join(", "),
    comment && quotation(comment),
  ].filter(Boolean);
  const title = writes ? say("Sent back to you, because:") : say("Automatic checks noticed:");
  return [
    config.loop.register && el("p", { class: "notice" }, config.loop.register),
    lines.length > 0 &&
      el(
        "div",
        { class: "notice warning reasons" },
        el("b", {}, title),
        el("ul", {}, lines.map((line) => el("li", {}, line))),
      ),
  ];
}

KINDS.translate = {
  widget,
  notes,
  writes: true,
  count: () => null,
  alwaysTakesFocus: true,
  keysHint: say("Next (Ctrl+Enter in a text box)"),
};
