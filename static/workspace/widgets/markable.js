// Makes a sentence selectable by its units (syllables or words, cut by the server), by tapping,
// dragging or keyboard. Offsets are in code points: JavaScript's own count an emoji twice.
import { el, fill, withBreaks } from "../dom.js";
import { onDrag } from "../gestures.js";

export function markable(node, text, units, { selection, onSelect, onTap, onCancel, hintId }) {
  const points = [...text];
  const cut = (start, end) => points.slice(start, end).join("");
  const pieces = [];
  const addPiece = (start, end, unit) => {
    if (start < end)
      pieces.push({ start, end, node: el("span", { "data-unit": unit }, cut(start, end)) });
  };
  let done = 0;
  units.forEach(([start, end], unit) => {
    addPiece(done, start);
    addPiece(start, end, unit);
    done = end;
  });
  addPiece(done, points.length);

  const clamp = (unit) => Math.max(0, Math.min(units.length - 1, unit));
  const select = (anchor, focus) => onSelect(clamp(anchor), clamp(focus));
  const unitAt = (event) => {
    const target = document.elementFromPoint(event.clientX, event.clientY);
    return node.contains(target) && target.dataset.unit ? Number(target.dataset.unit) : null;
  };

  if (units.length) {
    fill(node, withBreaks(pieces.map((piece) => piece.node)));
    node.classList.add("markable");
    node.tabIndex = 0;
    node.setAttribute("role", "application");
    node.setAttribute("aria-label", text);
    node.setAttribute("aria-describedby", hintId);
  }

  let pressed = null;
  onDrag(node, {
    start: (event) => (pressed = unitAt(event)),
    move(event) {
      const unit = unitAt(event);
      if (unit !== null) select((pressed ??= unit), unit);
    },
    cancel: onCancel,
  });
  node.addEventListener(
    "click",
    ({ target }) => target.dataset.unit && onTap(+target.dataset.unit),
  );

  let resting = 0;
  node.addEventListener("keydown", (event) => {
    const forward = getComputedStyle(node).direction === "rtl" ? -1 : 1;
    const steps = { ArrowRight: forward, ArrowLeft: -forward, Home: -Infinity, End: Infinity };
    if (!(event.key in steps) || event.altKey) return;
    event.preventDefault();
    const current = selection();
    const step = steps[event.key];
    const focus = current ? current.focus + step : Number.isFinite(step) ? resting : step;
    resting = clamp(focus);
    select(event.shiftKey && current ? current.anchor : focus, focus);
  });

  return {
    node,
    units,
    select,
    /** The first and the last unit of a marked stretch. */
    unitsOf: ({ start, end }) => [
      clamp(units.filter((unit) => unit[1] <= start).length),
      clamp(units.filter((unit) => unit[0] < end).length - 1),
    ],
    place(anchor, focus) {
      const start = units[Math.min(anchor, focus)][0];
      const end = units[Math.max(anchor, focus)][1];
      return { start, end, text: cut(start, end) };
    },
    /** Each piece takes the class of the last range that covers it. */
    paint(ranges) {
      for (const piece of pieces) {
        const covering = ranges.filter(({ start, end }) => start < piece.end && piece.start < end);
        piece.node.className = covering.pop()?.className ?? "";
      }
    },
  };
}
