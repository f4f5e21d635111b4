import { button, config, el, say } from "../dom.js";
import { textBox } from "../typing.js";
import { confirmation } from "../widgets/confirmation.js";
import { KINDS } from "./registry.js";

function widget({ criterion, name, answer, set, slot }) {
  const original = slot.text;
  // A text box turns every line break into \n, which is no edit of the judge's.
  const isEdited = (text) => text !== original.replace(/\r\n?/g, "\n");
  const unchanged = confirmation(say("No changes needed"), answer?.text === original, (isChecked) =>
    set(isChecked ? { text: original } : null),
  );
  const changed = (text) => {
    set(isEdited(text) ? { text } : null);
    unchanged.withdraw(isEdited(text));
    reset.hidden = !isEdited(text);
  };
  const attributes = {
    name,
    class: "sentence",
    lang: config.target,
    rows: Math.min(12, 3 + Math.floor(original.length / 40)),
    maxlength: config.longest_edit,
    "aria-label": criterion.name,
  };
  const [box, warning] = textBox(attributes, answer?.text ?? original, changed, original);
  const reset = button(say("Undo my changes"), () => {
    box.value = original;
    box.dispatchEvent(new Event("input"));
    box.focus();
  });
  unchanged.node.hidden = isEdited(box.value);
  reset.hidden = !isEdited(box.value);
  return {
    nodes: [box, warning, el("div", { class: "actions" }, unchanged.node, reset)],
    press: unchanged.press,
    doubt: () =>
      !box.value.trim() &&
      original.trim() &&
      say("Your correction is empty. Save it with no text?"),
    unanswered: say("Correct the text, or choose “No changes needed”."),
  };
}

KINDS.text = {
  widget,
  count: () => null,
  keysHint: say("Next (Ctrl+Enter in a text box)"),
};
