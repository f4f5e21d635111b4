export const byId = (id) => document.getElementById(id);

export const config = JSON.parse(byId("config").textContent);

/** Fills the {places} of a text, which must be a literal: the server translates it in the script. */
export function say(text, values = {}) {
  return text.replace(/\{(\w+)\}/g, (_, key) => values[key]);
}

/** Build an element. Children that are strings stay text, whatever they hold. */
export function el(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : value);
  }
  return fill(node, ...children);
}

export function fill(node, ...children) {
  node.replaceChildren(...children.flat().filter(Boolean));
  return node;
}

export function button(label, onclick, attributes = {}) {
  return el("button", { type: "button", class: "button", onclick, ...attributes }, label);
}

// WebKit takes the middle of a Burmese stack for a place to break a line, and leaves a gap that
// looks like a space. So the style sheet turns its breaking off, and these say where to break.
// Other browsers are shown no <wbr>, since their dictionaries need the words whole.
export const syllables = (text) =>
  text.match(/.(\u1039.|[က-ဪ](?=\u1037?[\u1039\u103a])|[^က-ဪ])*/gs) ?? [];
export const withBreaks = (parts) =>
  parts.flatMap((part, n) => [n && /^[က-ဪ]/.test(part.textContent ?? part) && el("wbr"), part]);

const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/;

/** A browser goes by the first letter, so one Arabic name would turn a Burmese sentence round. */
export function directionOf(text) {
  const words = text
    .split(/\s/)
    .flatMap(syllables)
    .filter((word) => /\p{L}/u.test(word));
  const turned = words.filter((word) => RIGHT_TO_LEFT.test(word)).length;
  if (!turned || turned * 2 === words.length) return "auto";
  return turned * 2 > words.length ? "rtl" : "ltr";
}

/** A text of the dataset, on the "source" or the "target" side. */
export function sentence(text, side, className = "sentence") {
  if (!text.trim()) return el("p", { class: `${className} absent` }, say("(empty)"));
  const attributes = { class: className, lang: config[side], translate: "no" };
  return el("p", { ...attributes, dir: directionOf(text) }, withBreaks(syllables(text)));
}

export const quotation = (text, lang) => el("q", { lang, dir: directionOf(text) }, text);

/** crypto.randomUUID is missing on plain HTTP. */
export function uuid() {
  const random = () => crypto.getRandomValues(new Uint8Array(1))[0] & 15;
  return "xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx".replace(/x/g, () => random().toString(16));
}

export function toast(message) {
  const note = el("p", {}, message);
  fill(byId("toast"), note);
  setTimeout(() => note.remove(), 8000);
}
