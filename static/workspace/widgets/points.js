import { el, fill, say } from "../dom.js";

/** One button for each whole number of the criterion. */
export function points({ criterion, name, answer, set }) {
  const labels = new Map(criterion.labels.map(({ value, label }) => [Number(value), label]));
  const caption = el("p", { class: "caption", "aria-hidden": "true" });
  const describe = (chosen) => {
    const ends = [criterion.minimum, criterion.maximum].map(
      (end) => labels.has(end) && el("span", {}, el("b", {}, `${end} `), labels.get(end)),
    );
    const label = chosen?.not_applicable ? say("Not applicable") : labels.get(chosen?.value);
    fill(caption, label ? el("strong", {}, label) : ends);
  };
  const inputs = new Map();
  const option = (key, face, label, chosen, isChecked) => {
    const input = el("input", { type: "radio", name, value: key, checked: isChecked });
    input.addEventListener("change", () => {
      set(chosen);
      describe(chosen);
    });
    inputs.set(key, input);
    return el("label", { class: "point" }, input, el("b", {}, face), el("small", {}, label));
  };
  const options = [];
  for (let value = criterion.minimum; value <= criterion.maximum; value++) {
    options.push(
      option(`${value}`, `${value}`, labels.get(value), { value }, answer?.value === value),
    );
  }
  if (criterion.allows_not_applicable) {
    const isChecked = Boolean(answer?.not_applicable);
    options.push(
      option("n", say("N/A"), say("Not applicable"), { not_applicable: true }, isChecked),
    );
  }
  describe(answer);
  const isMany = options.length > 6;
  // A category's number says nothing, so its words are always shown.
  const layout = criterion.is_nominal ? "categories" : isMany ? "points many" : "points";
  return {
    nodes: [el("div", { class: layout }, options), ...(criterion.is_nominal ? [] : [caption])],
    press(key) {
      const input = inputs.get(key) ?? (key === "0" && inputs.get("10"));
      if (input) input.click();
      return Boolean(input);
    },
  };
}
