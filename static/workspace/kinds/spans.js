import { button, config, el, fill, quotation, say, sentence } from "../dom.js";
import { confirmation } from "../widgets/confirmation.js";
import { markable } from "../widgets/markable.js";
import { KINDS } from "./registry.js";

// Of several translations, only one has a selection, since on a phone their editors share a place.
let putDown = null;

function widget(question) {
  const { criterion, name, answer, set, memo, screen, slot, nodes: shown, isOnlyQuestion } = question;
  // Removing the last error is not yet an answer, but must not bring back the prefilled ones.
  let marks = answer?.spans ?? ((!memo.isEmpty && slot.prefilled) || []);
  memo.isEmpty = !marks.length;
  let selected = null; // { side, anchor, focus }
  let opened = null; // The mark that the selection will replace.
  const hintId = `${name}-hint`;
  const hasCategories = criterion.choices.length > 0;

  const copy = hasCategories && !shown.source && sentence(screen.source, "source");
  const nodes = { ...shown, source: shown.source || copy };
  const copyBox = copy && el("div", { class: "source-copy" }, copy);
  const showCopy = () => {
    copyBox.hidden = false;
    copier.hidden = true;
  };
  const copier = button(say("Mark in the original"), () => {
    showCopy();
    copy.focus();
  });
  if (copy) copyBox.hidden = true;

  const texts = {};
  const offer = (side, text, units) => {
    texts[side] = markable(nodes[side], text, units, {
      hintId,
      selection: () => (selected?.side === side ? selected : null),
      onSelect: (anchor, focus) => choose({ side, anchor, focus }),
      onTap: (unit) => tap(side, unit),
      onCancel: () => selected && leave(),
    });
    nodes[side].addEventListener("keydown", onKey);
  };
  offer("translation", slot.text, slot.units);
  if (hasCategories) offer("source", screen.source, screen.units);

  const placeOf = ({ side, anchor, focus }) => ({ side, ...texts[side]?.place(anchor, focus) });
  const labelOf = (options, key) => options.find((option) => option.key === key)?.label;
  const quote = ({ side, text }) =>
    side === "missing"
      ? el("em", {}, say("Something is missing"))
      : quotation(text, side === "source" ? config.source : config.target);

  const quoted = el("p", { class: "quoted", "aria-live": "polite" });
  const nudge = (end, step, face, label) =>
    button(
      face,
      () => {
        const ends = [selected.anchor, selected.focus].sort((a, b) => a - b);
        ends[end] += step;
        if (ends[0] <= ends[1]) texts[selected.side].select(...ends);
      },
      { "aria-label": label, title: label },
    );
  const nudges = el(
    "div",
    { class: "nudges" },
    nudge(0, -1, "‹ [", say("Start earlier")),
    nudge(0, 1, "[ ›", say("Start later")),
    nudge(1, -1, "‹ ]", say("End earlier")),
    nudge(1, 1, "] ›", say("End later")),
  );
  const category = el(
    "select",
    { "aria-label": say("Kind of error") },
    el("option", { value: "" }, say("Kind of error")),
    criterion.choices.map(({ key, label }) => el("option", { value: key }, label)),
  );
  const complaint = el("p", { class: "problem", role: "alert" });
  const severities = criterion.severities.map(({ key, label }) =>
    button(label, () => mark(key), { class: `button severity ${key}` }),
  );
  const remover = button(say("Remove"), () => remove(opened), { class: "button quiet" });
  const editor = el(
    "div",
    { class: "span-editor", onkeydown: onKey },
    el(
      "div",
      { class: "quoted-row" },
      quoted,
      remover,
      button(say("Cancel"), leave, { class: "button quiet" }),
    ),
    nudges,
    hasCategories && category,
    complaint,
    el("div", { class: "actions" }, severities),
  );
  const list = el("ul", { class: "marks" });
  const missing = button(say("Something is missing"), () => choose({ side: "missing" }));
  const clean = confirmation(say("No errors"), answer?.spans?.length === 0, (isChecked) =>
    set(isChecked ? { spans: [] } : null),
  );
  // Errors that a program marked become an answer only when the judge has done something.
  const kept = confirmation(say("I have checked these errors"), false, (isChecked) =>
    set(isChecked ? { spans: marks } : null),
  );
  kept.node.hidden = Boolean(answer) || !marks.length;
  const ticks = isOnlyQuestion && [clean.node, kept.node];
  const tools = el("div", { class: "actions" }, missing, copy && copier, ticks);

  /** With nothing selected, a tap on a mark opens it: the shortest, if several lie there. */
  function tap(side, unit) {
    if (selected?.side === side) return choose({ ...selected, focus: unit });
    const { start, end } = texts[side].place(unit, unit);
    const [tapped] = marks
      .filter((each) => each.side === side && each.start < end && start < each.end)
      .sort((a, b) => a.end - a.start - (b.end - b.start));
    if (tapped) open(tapped, unit);
    else choose({ side, anchor: unit, focus: unit });
  }

  function open(existing, unit) {
    const ends = texts[existing.side]?.unitsOf(existing) ?? [];
    const [anchor, focus] = unit === ends[1] ? ends.reverse() : ends;
    choose({ side: existing.side, anchor, focus }, existing);
  }

  function forget() {
    selected = opened = null;
    draw();
  }

  function choose(selection, existing) {
    if (putDown !== forget) putDown?.();
    putDown = forget;
    if (copy && selection.side === "source") showCopy();
    if (existing || selected?.side !== selection.side) {
      opened = existing;
      category.value = existing?.category ?? "";
    }
    selected = selection;
    draw();
    if (selection.side === "missing") return focusEditor();
    // On a phone the editor lies over the foot of the screen.
    const piece = [...nodes[selection.side].querySelectorAll(".selected")].pop();
    const covered = piece.getBoundingClientRect().bottom - editor.getBoundingClientRect().top;
    if (covered > 0 && getComputedStyle(editor).position === "fixed") scrollBy(0, covered + 48);
  }

  function focusEditor() {
    (hasCategories && !category.value ? category : severities[0]).focus();
  }

  function leave() {
    const text = texts[selected.side];
    forget();
    (text?.node ?? missing).focus({ preventScroll: true });
  }

  function mark(severity) {
    if (hasCategories && !category.value) {
      complaint.textContent = say("Choose the kind of error first.");
      return focusEditor();
    }
    const made = { ...placeOf(selected), severity, category: category.value };
    // Marking the same place again changes the mark. Omissions have no place to tell them apart.
    const isSamePlace = ({ side, start, end }) =>
      side !== "missing" && side === made.side && start === made.start && end === made.end;
    const others = marks.filter((each) => each !== opened && !isSamePlace(each));
    if (others.length >= config.most_spans) {
      complaint.textContent = say("You can mark up to {count} errors here.", {
        count: config.most_spans,
      });
      return;
    }
    update([...others, made]);
    leave();
  }

  function remove(existing) {
    update(marks.filter((each) => each !== existing));
    if (existing === opened) return leave();
    draw();
    (selected ? severities[0] : missing).focus();
  }

  function update(newMarks) {
    marks = newMarks;
    memo.isEmpty = !marks.length;
    set(marks.length || !isOnlyQuestion ? { spans: marks } : null);
    clean.withdraw(marks.length > 0);
    kept.withdraw(true);
  }

  function onKey(event) {
    if (!selected || event.ctrlKey || event.metaKey) return;
    const severity = criterion.severities[Number(/\d$/.exec(event.code)?.[0]) - 1];
    if (event.key === "Escape") leave();
    else if (event.key === "Enter" && !editor.contains(event.target)) focusEditor();
    else if (severity) mark(severity.key);
    else return;
    event.preventDefault();
  }

  function draw() {
    const ranges = marks
      .filter((each) => each !== opened)
      .map((each) => ({ ...each, className: `marked ${each.severity}` }));
    if (selected) ranges.push({ ...placeOf(selected), className: "selected" });
    for (const [side, text] of Object.entries(texts))
      text.paint(ranges.filter((each) => each.side === side));
    editor.hidden = !selected;
    remover.hidden = !opened;
    criterion.severities.forEach(({ key }, index) =>
      severities[index].setAttribute("aria-current", key === opened?.severity),
    );
    tools.hidden = Boolean(selected);
    nudges.hidden = selected?.side === "missing";
    complaint.textContent = "";
    fill(quoted, selected && quote(placeOf(selected)));
    fill(
      list,
      marks.map((each) => {
        const kind = [
          labelOf(criterion.severities, each.severity),
          labelOf(criterion.choices, each.category),
        ];
        const face = [quote(each), el("small", {}, kind.filter(Boolean).join(" · "))];
        const edit = () => {
          open(each);
          focusEditor();
        };
        return el(
          "li",
          { class: each.severity },
          button(face, edit, { class: "mark" }),
          button(say("Remove"), () => remove(each), { class: "button quiet" }),
        );
      }),
    );
  }

  if (!isOnlyQuestion) update(marks);
  clean.node.hidden = marks.length > 0;
  draw();
  const hint = el(
    "p",
    { class: "hint", id: hintId },
    say("Tap the first and the last part of an error, or drag across it."),
    " ",
    el(
      "span",
      { class: "with-keyboard" },
      say("Keys: ← → move, Shift extends, and 1, 2, 3 say how serious it is."),
    ),
  );
  return {
    nodes: [hint, copyBox, editor, list, tools],
    first: slot.units.length ? nodes.translation : missing,
    press: (key) => isOnlyQuestion && (clean.press(key) || kept.press(key)),
    problem: () => selected && say("Say how serious this error is, or cancel it."),
    get unanswered() {
      return marks.length
        ? say("Change these errors, or say that you have checked them.")
        : say("Mark an error, or choose “No errors”.");
    },
  };
}

KINDS.spans = { widget, count: (answer) => answer.spans?.length, alwaysTakesFocus: true };
