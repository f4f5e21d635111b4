import { config, directionOf, el, say } from "./dom.js";

// Sequences that Unicode Burmese never has: a sign with no consonant before it, a vowel typed
// before its consonant, a stack on nothing, and the code points that Zawgyi borrows.
const ZAWGYI =
  /(^|[\s၊။])[\u1031\u103b]|[\u102b-\u1032\u1036-\u103a]\u1031|\u1039[^\u1000-\u1021]|[\u1033\u1034\u105a\u1060-\u1097]/g;

const signsOfZawgyi = (text) => text.match(ZAWGYI)?.length ?? 0;

/** A text box that warns as soon as a Zawgyi keyboard types in it. Returns [box, warning]. */
export function textBox(attributes, value, onChange, prefilled = "") {
  const warning = el(
    "p",
    { class: "notice warning", role: "status", hidden: true },
    say("Your keyboard seems to type Zawgyi. Please switch it to Unicode."),
  );
  const box = el("textarea", { rows: 2, ...attributes });
  const check = () => {
    box.dir = directionOf(box.value);
    warning.hidden = !config.has_burmese || signsOfZawgyi(box.value) <= signsOfZawgyi(prefilled);
  };
  box.value = value;
  box.addEventListener("input", () => {
    check();
    onChange(box.value);
  });
  check();
  return [box, warning];
}
