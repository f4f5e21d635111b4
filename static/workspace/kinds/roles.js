// Who did what to whom. The judge marks a source's events and roles once, and then gives each a
// verdict in every translation. A role belongs to the last event before it in the list.
import { button, byId, config, el, fill, quotation, say, toast } from "../dom.js";
import { draftOf } from "../rating.js";
import { markable } from "../widgets/markable.js";
import { keepDraft, latest, work } from "../work.js";
import { KINDS } from "./registry.js";

const VERDICTS = {
  correct: say("Yes"),
  partial: say("In part"),
  wrong: say("Wrong"),
  missing: say("Missing"),
};

const KEY = config.criteria.find((each) => each.kind === "roles")?.key;

const isAdded = (filler) => filler.verdict === "added";
const isEvent = (filler) => filler.role === "event";
const inSource = (answer) => (answer?.roles ?? []).filter((each) => !isAdded(each));
const addedIn = (answer) => (answer?.roles ?? []).filter(isAdded);
const answerIn = (judgement) => judgement?.answers.find((each) => each.criterion === KEY);
const versionsOf = ({ source }) =>
  [...work.items.values()].filter((item) => item.screen.source === source);

/** What tells each filler from the others: its role, its words and its event. */
function keysOf(fillers) {
  let event;
  return fillers.map(({ role, start, end }) => {
    if (role === "event") event = [start, end];
    return `${event} ${role} ${start} ${end}`;
  });
}

const areAlike = (a, b) => `${keysOf(a).sort()}` === `${keysOf(b).sort()}`;

/** An answer on these marks, with whatever `earlier` said that still applies. */
function onMarks(marks, earlier) {
  if (!marks.length) return { not_applicable: true };
  const old = inSource(earlier);
  const verdicts = new Map(keysOf(old).map((key, n) => [key, old[n].verdict]));
  const kept = keysOf(marks).map((key, n) => ({ ...marks[n], verdict: verdicts.get(key) }));
  return { roles: [...kept, ...addedIn(earlier)] };
}

function markedBefore(screen) {
  const [newest] = versionsOf(screen)
    .map((item) => item.judgement)
    .filter(answerIn)
    .sort((a, b) => (b.made_at ?? b.deviceTime) - (a.made_at ?? a.deviceTime));
  return newest ? inSource(answerIn(newest)) : screen.marked;
}

// Systems are compared on the same marks, so a change brings the other translations round again.
byId("rating").addEventListener("saved", ({ detail: [{ item, fields }] }) => {
  const [saved, before] = [fields, item.judgement].map(answerIn);
  const marks = inSource(saved);
  if (!saved || (before && areAlike(marks, inSource(before)))) return;
  for (const other of versionsOf(item.screen)) {
    const draft = draftOf(latest(other));
    const old = draft.answers[`${KEY}-0`];
    if (!old || areAlike(marks, inSource(old))) continue;
    draft.answers[`${KEY}-0`] = { ...onMarks(marks, old), criterion: KEY, slot: 0 };
    keepDraft(other, draft);
    if (other.judgement)
      toast(say("You changed the marks, so please check the other translations again."));
  }
});

function widget({ criterion, name, answer: given, set, screen, slot, nodes }) {
  const earlier = markedBefore(screen);
  const answer = given ?? (earlier && onMarks(earlier));
  let [marks, added] = [inSource(answer), addedIn(answer)];
  let hasNoEvent = Boolean(answer?.not_applicable);
  let isMarking = !marks.length || !(earlier || marks.some((each) => each.verdict));
  let event = marks.filter(isEvent).pop(); // New roles go to this one.
  let selected = null; // { anchor, focus }, in the text that can be marked now.
  const roles = [{ key: "event", label: say("Event") }, ...criterion.choices];
  const hint = el("p", { class: "hint", id: `${name}-hint` });
  const [editor, list, tools] = ["span-editor", "fillers", "actions"].map((className) =>
    el("div", { class: className }),
  );
  const side = () => (isMarking ? "source" : "target");

  const offer = (own, node, text, units) => {
    const select = (anchor, focus) => own === side() && choose({ anchor, focus });
    node.addEventListener("keydown", onKey);
    return markable(node, text, units, {
      hintId: hint.id,
      selection: () => own === side() && selected,
      onSelect: select,
      onTap: (unit) => select(selected?.anchor ?? unit, unit),
      onCancel: () => choose(null),
    });
  };
  const texts = {
    source: offer("source", nodes.source, screen.source, screen.units),
    target: offer("target", nodes.translation, slot.text, slot.units),
  };
  const place = () => texts[side()].place(selected.anchor, selected.focus);
  const quote = ({ text }, lang = config[side()]) => quotation(text, lang);
  const frameOf = (own) => {
    const rest = marks.slice(marks.indexOf(own) + 1);
    const next = rest.findIndex(isEvent);
    return [own, ...(next < 0 ? rest : rest.slice(0, next))];
  };

  function store() {
    const fillers = [...marks, ...added].map((each) => ({ ...each }));
    set(hasNoEvent ? { not_applicable: true } : marks.length ? { roles: fillers } : null);
  }

  function change(action) {
    action();
    store();
    choose(null);
    texts[side()].node.focus({ preventScroll: true });
  }

  function choose(selection) {
    selected = selection;
    draw();
    const piece = [...texts[side()].node.querySelectorAll(".selected")].pop();
    // On a phone the editor lies over the foot of the screen.
    const covered = piece?.getBoundingClientRect().bottom - editor.getBoundingClientRect().top;
    if (covered > 0 && getComputedStyle(editor).position === "fixed") scrollBy(0, covered + 48);
  }

  function mark(role) {
    const made = { role, ...place() };
    const isSame = (each) => ["role", "start", "end"].every((key) => each[key] === made[key]);
    if (!isMarking) added = [...added.filter((each) => !isSame(each)), { ...made, verdict: "added" }];
    else if (role === "event") {
      if (!marks.some(isSame)) marks.push(made);
      [event, hasNoEvent] = [marks.find(isSame), false];
    } else if (!frameOf(event).some(isSame))
      marks.splice(marks.indexOf(event) + frameOf(event).length, 0, made);
  }

  function remove(filler) {
    const gone = isEvent(filler) && !isAdded(filler) ? frameOf(filler) : [filler];
    if (gone.length > 1 && !confirm(say("Remove this event and its roles?"))) return;
    [marks, added] = [marks, added].map((own) => own.filter((each) => !gone.includes(each)));
    if (gone.includes(event)) event = marks.filter(isEvent).pop();
  }

  function turn() {
    isMarking = !isMarking;
    choose(null);
    scrollTo(0, 0);
    texts[side()].node.focus({ preventScroll: true });
  }

  function onKey(pressed) {
    if (!selected || pressed.ctrlKey || pressed.metaKey) return;
    const choices = editor.querySelectorAll("[data-role]");
    const chosen = choices[Number(/\d$/.exec(pressed.code)?.[0]) - 1];
    if (pressed.key === "Escape") choose(null);
    else if (pressed.key === "Enter" && !editor.contains(pressed.target)) choices[0].focus();
    else if (chosen) chosen.click();
    else return;
    pressed.preventDefault();
  }
  editor.addEventListener("keydown", onKey);

  const quiet = (label, action) => button(label, action, { class: "button quiet" });
  const verdictsFor = (filler, n) =>
    Object.entries(VERDICTS).map(([value, label]) => {
      const onchange = () => {
        filler.verdict = value;
        store();
      };
      const checked = filler.verdict === value;
      const input = el("input", { type: "radio", name: `${name}-${n}`, value, checked, onchange });
      return el("label", { class: "point" }, input, el("span", {}, label));
    });

  function row(filler, n) {
    const role = roles.find(({ key }) => key === filler.role)?.label;
    const title = isAdded(filler) ? `${say("Added")}: ${role}` : role;
    const lang = isAdded(filler) ? config.target : config.source;
    const words = el("p", {}, el("small", {}, title), " ", quote(filler, lang));
    const isJudged = !isMarking && !isAdded(filler);
    const kind = isAdded(filler) ? "added" : isEvent(filler) ? "event" : "role";
    return el(
      "div",
      { class: `filler ${kind}`, role: "group", "aria-label": `${title} ${filler.text}` },
      words,
      isMarking &&
        isEvent(filler) &&
        filler !== event &&
        quiet(say("Add its roles"), () => change(() => (event = filler))),
      isJudged
        ? el("div", { class: "points" }, verdictsFor(filler, n))
        : quiet(say("Remove"), () => change(() => remove(filler))),
    );
  }

  function drawEditor() {
    const isFull = marks.length + added.length >= config.most_spans;
    const choices = roles.map(({ key, label }) =>
      button(label, () => change(() => mark(key)), {
        "data-role": key,
        disabled: isFull || (isMarking && !event && key !== "event"),
      }),
    );
    const quoted = el("p", { class: "quoted", "aria-live": "polite" }, quote(place()));
    fill(
      editor,
      el("div", { class: "quoted-row" }, quoted, quiet(say("Cancel"), () => choose(null))),
      isMarking && event && el("p", { class: "guidance" }, say("Roles go to:"), " ", quote(event)),
      el("div", { class: "role-choices" }, choices),
    );
  }

  function draw() {
    for (const [own, fillers] of [["source", marks], ["target", added]]) {
      const ranges = [...fillers].sort((a, b) => isEvent(a) - isEvent(b)).map((each) => ({
        ...each,
        className: `marked ${isAdded(each) ? "major" : isEvent(each) ? "of-event" : "neutral"}`,
      }));
      if (selected && own === side()) ranges.push({ ...place(), className: "selected" });
      texts[own].paint(ranges);
    }
    editor.hidden = !selected;
    if (selected) drawEditor();
    hint.textContent = !isMarking
      ? say("Did each one come through? It is Wrong if other words took its role. Tap the translation to mark what it added.")
      : event
        ? say("Now tap the first and the last part of each role, or of another event.")
        : say("Tap the first and the last part of an event in the original.");
    list.classList.toggle("marking", isMarking && !hasNoEvent);
    fill(list, (isMarking ? marks : [...marks, ...added]).map(row));
    const box = el("input", { type: "checkbox", checked: hasNoEvent });
    box.addEventListener("change", () => change(() => (hasNoEvent = box.checked)));
    const noEvent = el("label", { class: "tag" }, box, say("This sentence has no event"));
    const turner = button(isMarking ? say("Show the translation") : say("Change the marks"), turn, {
      "data-turn": true,
    });
    fill(tools, marks.length ? turner : noEvent);
  }

  if (answer && !given) store();
  draw();
  const open = () => marks.findIndex((each) => !each.verdict);
  return {
    nodes: [hint, editor, list, tools],
    get first() {
      const next = !isMarking && list.children[open()]?.querySelector("input");
      return next || texts[side()].node;
    },
    press(key) {
      const input = !isMarking && list.children[open()]?.querySelectorAll("input")[key - 1];
      if (input) input.click();
      return Boolean(input);
    },
    problem: () =>
      (selected && say("Choose a role for these words, or cancel.")) ||
      (open() >= 0 &&
        (isMarking ? say("Show the translation first.") : say("Say whether each one came through."))),
    unanswered: say("Mark an event, or say that there is none."),
  };
}

KINDS.roles = {
  widget,
  count: (answer) =>
    `${inSource(answer).filter((each) => each.verdict === "correct").length}/${inSource(answer).length}`,
  needsAction: true,
  alwaysTakesFocus: true,
  keysHint: say("Keys: ← → move, Shift extends, and numbers choose a role or an answer."),
};
