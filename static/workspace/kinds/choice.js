import { el } from "../dom.js";
import { KINDS } from "./registry.js";

function widget({ criterion, name, answer, set }) {
  const boxes = criterion.choices.map(({ key }) =>
    el("input", {
      type: "checkbox",
      name,
      value: key,
      checked: Boolean(answer?.choices?.includes(key)),
    }),
  );
  const update = () => set({ choices: boxes.filter((box) => box.checked).map((box) => box.value) });
  const labels = criterion.choices.map(({ label }, index) =>
    el("label", { class: "point chip" }, boxes[index], el("span", {}, label)),
  );
  update();
  return { nodes: [el("div", { class: "tags", onchange: update }, labels)] };
}

KINDS.choice = {
  widget,
  count: (answer) => answer.choices?.length,
  isPassedOverByKeys: true,
};
