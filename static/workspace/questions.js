// The texts and questions of one screen, and the answers given so far.
import { button, config, el, say, sentence } from "./dom.js";
import { kindOf } from "./kinds/registry.js";
import { distressingSources } from "./work.js";

// Texts longer than this, together, stand side by side on a wide screen.
const LONGEST_STACKED = 450;

/** How screens are laid out. The modules in `extras` add to it, where a campaign needs them. */
export const layout = {
  slotsOf: (screen) => [...screen.slots.keys()],
  pageOf: (item) => [item],
};

/** Neighbours are cut short until asked for, so that the two main sentences stay in view. */
function contextToggle() {
  const isWhole = () => document.body.classList.contains("whole-context");
  const toggle = () => {
    document.body.classList.toggle("whole-context");
    for (const each of document.querySelectorAll(".context-toggle"))
      each.setAttribute("aria-expanded", isWhole());
  };
  return button(say("Context in full"), toggle, {
    class: "button quiet context-toggle",
    "aria-expanded": `${isWhole()}`,
  });
}

export function card(label, side, main, { before = [], after = [] }, ...rest) {
  const around = (texts, name, nearest) =>
    texts.map(
      (text, index) =>
        text &&
        el(
          "div",
          { class: index === nearest ? "neighbour" : "neighbour far" },
          el("span", { class: "unseen" }, name),
          sentence(text, side, ""),
        ),
    );
  const hasNeighbours = [...before, ...after].some(Boolean);
  main.classList.toggle("among-others", hasNeighbours);
  return el(
    "section",
    { class: `card ${side}` },
    el("h2", { class: "label" }, label),
    hasNeighbours && contextToggle(),
    around(before, say("Sentence before:"), before.length - 1),
    main,
    around(after, say("Sentence after:"), 0),
    ...rest,
  );
}

/** The screen without the neighbours whose sources are `hidden`. */
function without(hidden, screen) {
  const around = (texts) => {
    const kept = (side) => texts[side].map((text, n) => !hidden.has(screen[side][n]) && text);
    return { ...texts, before: kept("before"), after: kept("after") };
  };
  return { ...around(screen), slots: screen.slots.map(around) };
}

export function heading(criterion) {
  if (!criterion.guidance) return null;
  return el("p", { class: "guidance" }, criterion.guidance);
}

// `answers` is changed in place. With `hidesSource`, only what is asked before it is shown.
// `page` lists the sources of all the screens that are shown together. In `memos`, each question
// keeps what is not yet an answer.
export function buildScreen(whole, answers, { hidesSource, onChange, memos, page = [] }) {
  const isOnPage = page.length > 1;
  const isInColumns = config.side_by_side || isOnPage;
  const screen = without(new Set([...distressingSources(), ...(isOnPage ? page : [])]), whole);
  const criteria = config.criteria
    .filter((each) => kindOf(each).writes === screen.writes)
    .filter((each) => !hidesSource || each.is_asked_before_source);
  const isOnlyQuestion = !criteria.some((each) => each.is_required && kindOf(each).needsAction);
  const source = sentence(screen.source, "source");
  const questions = [];

  const ask = (criterion, index, translation) => {
    const name = `${criterion.key}-${index}`;
    const set = (answer) => {
      if (answer) answers[name] = { ...answer, criterion: criterion.key, slot: index };
      else delete answers[name];
      if (answer) complaint.textContent = "";
      onChange();
    };
    // What was answered blind is final once the judge has seen the original.
    const isLocked =
      criterion.is_asked_before_source &&
      !hidesSource &&
      (name in answers || !criterion.is_required);
    const complaint = el("p", { class: "problem", role: "alert" });
    const widget = kindOf(criterion).widget({
      criterion,
      name: isOnPage ? `${name}-${screen.key}` : name,
      set,
      screen,
      isOnlyQuestion,
      answer: answers[name],
      memo: (memos[name] ??= {}),
      slot: screen.slots[index],
      // A source that several translations share cannot show the marks of one of them.
      nodes: { source: !config.side_by_side && source, translation },
    });
    const node = el(
      "fieldset",
      { class: `question ${criterion.kind}`, "data-criterion": criterion.key, disabled: isLocked },
      el(
        "legend",
        { class: isInColumns && criteria.length === 1 && "unseen" },
        criterion.name,
      ),
      isLocked
        ? el(
            "p",
            { class: "guidance" },
            say("You answered this before seeing the original, so it cannot change."),
          )
        : !isInColumns && heading(criterion),
      widget.nodes,
      complaint,
    );
    if (isLocked) return node;
    questions.push({
      node,
      complaint,
      kind: kindOf(criterion),
      press: widget.press,
      holds: (target) => node.contains(target) || (isInColumns && target === widget.first),
      doubt: () => widget.doubt?.(),
      isAnswered: () => name in answers,
      problem: () =>
        widget.problem?.() ||
        (criterion.is_required &&
          !answers[name] &&
          (widget.unanswered ?? say("Answer this first."))),
      focus(options) {
        const find = (selector) => node.querySelector(selector);
        (widget.first ?? find("[data-first], textarea") ?? find(":checked") ?? find("input, button")).focus(
          options,
        );
      },
    });
    return node;
  };

  const sourceCard = hidesSource ? null : card(say("Original"), "source", source, screen);
  const isLong = (screen.source + screen.slots[0].text).length > LONGEST_STACKED;
  // On a phone this source scrolls within its place, which a keyboard must be able to do too.
  if (isInColumns || isLong) source.tabIndex = 0;
  if (isInColumns) return { questions, nodes: layout.inColumns(screen, sourceCard, criteria, ask) };
  const [slot] = screen.slots;
  const translation = sentence(slot.text, "target");
  const texts = [sourceCard, !screen.writes && card(say("Translation"), "target", translation, slot)];
  const notes = config.criteria.flatMap((each) => kindOf(each).notes?.(screen) ?? []);
  const asked = criteria.map((each) => ask(each, 0, translation));
  return {
    questions,
    nodes: [
      el("div", { class: isLong && sourceCard ? "texts long" : "texts", tabindex: -1 }, texts),
      el("div", { class: "questions" }, notes, asked),
    ],
  };
}
