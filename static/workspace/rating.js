// The rating screen: one item or a page of them, their drafts, and the keys that drive them.
import { activeMs, startClock } from "./clock.js";
import { byId, config, fill, say } from "./dom.js";
import { noteNewScreen } from "./gestures.js";
import { kindOf } from "./kinds/registry.js";
import { preference } from "./preferences.js";
import { buildScreen, layout } from "./questions.js";
import { textBox } from "./typing.js";
import { isFixable, keepDraft, refusalOf, refusalWords } from "./work.js";

const form = byId("rating");
const hasKeyboard = matchMedia("(pointer: fine)").matches;
const blindKeys = config.criteria.filter((c) => c.is_asked_before_source).map((c) => c.key);
const LONGEST_ACTIVE_MS = 24 * 3600 * 1000;
const DOUBLE_PRESS_MS = 400;
const SCROLL_STEPS = { ArrowUp: -0.1, ArrowDown: 0.1, PageUp: -0.9, PageDown: 0.9 };

// Each has an `item` as it was when it was drawn, its `draft` and `questions`, and `isTouched`.
let sheets = [];
let sheet = null; // The one that the judge is working on.
let shownAt = 0;

const allQuestions = () => sheets.flatMap((each) => each.questions);

export const shownItem = () => sheet.item;
export const shownItems = () => sheets.map((each) => each.item);
export const isUntouched = () => !sheets.some((each) => each.isTouched);
export const hasUnsavedChange = () => sheet.isTouched && Boolean(sheet.item.judgement);
/** The judge is only looking at an earlier answer, and there is nothing to save. */
export const isLookingBack = () =>
  !sheet.isTouched && Boolean(sheet.item.judgement) && !isFixable(refusalOf(sheet.item));

export function draftOf({ draft: kept, judgement, blindAnswers }) {
  if (kept?.rubric === config.rubric) return kept;
  const stands = judgement?.rubric === config.rubric;
  const given = !stands ? [] : judgement.skip_reason ? (blindAnswers ?? []) : judgement.answers;
  return {
    rubric: config.rubric,
    answers: Object.fromEntries(
      given.map((answer) => [`${answer.criterion}-${answer.slot}`, answer]),
    ),
    comment: judgement?.comment ?? "",
    activeMs: judgement?.active_ms ?? 0,
    hidesSource: blindKeys.length > 0 && !given.length,
    keptSkip: judgement?.skip_reason,
  };
}

/** The clock runs for one sheet at a time, so the times on a page add up to the page's. */
function workOn(next) {
  sheet.draft.activeMs = activeMs();
  sheet = next;
  startClock(sheet.draft.activeMs);
}

function keep(changed) {
  workOn(changed);
  sheet.isTouched = true;
  keepDraft(sheet.item, sheet.draft);
  drawNext();
  form.dispatchEvent(new Event("draft"));
}

function commentBox(own) {
  const attributes = { "aria-label": say("Comment"), maxlength: config.longest_comment };
  return textBox(attributes, own.draft.comment, (text) => {
    own.draft.comment = text;
    keep(own);
  });
}

export function showItem(item) {
  const before = shownItems().map((each) => each.key);
  sheets = layout
    .pageOf(item)
    .map((each) => ({ item: each, draft: draftOf(each), isTouched: Boolean(each.draft) }));
  [sheet] = sheets;
  shownAt = performance.now();
  startClock(sheet.draft.activeMs);
  fill(byId("comment-box"), commentBox(sheet));
  byId("comment").open = Boolean(sheet.draft.comment);
  byId("practice").hidden = !item.screen.practice;
  const refusal = refusalOf(item);
  byId("refusal").textContent = refusal ? refusalWords(refusal) : "";
  byId("earlier").hidden = !item.judgement || isFixable(refusal);
  byId("keys-hint").textContent = kindOf(
    config.criteria.find((each) => kindOf(each).writes === item.screen.writes),
  ).keysHint;
  form.dataset.item = item.key;
  // After a row is skipped, the rest of its page stays where it was.
  draw(sheets.length > 1 && before.includes(item.key) ? scrollY : 0);
}

function nodesOf(own) {
  const { item, draft } = own;
  let isBuilt = false;
  const onChange = () => {
    if (!isBuilt) return;
    draft.keptSkip = "";
    keep(own);
  };
  const { questions, nodes } = buildScreen(item.screen, draft.answers, {
    hidesSource: draft.hidesSource,
    onChange,
    memos: (draft.memos ??= {}),
    page: shownItems().map((each) => each.screen.source),
  });
  isBuilt = true;
  Object.assign(own, { questions, node: nodes[0] });
  if (sheets.length > 1)
    layout.addTools(own.node, commentBox(own), Boolean(draft.comment), () => workOn(own));
  return nodes;
}

function draw(top) {
  fill(byId("screen"), sheets.flatMap(nodesOf));
  drawNext();
  noteNewScreen();
  scrollTo(0, top);
  // On a phone, focus in a box would open the keyboard over the sentence.
  ((hasKeyboard && firstOpen()) || sheets[0].node).focus({ preventScroll: true });
}

function drawNext() {
  const revealsSource = sheets.some(({ draft }) => draft.hidesSource && !draft.keptSkip);
  const words = sheet.item.judgement ? say("Save the change") : say("Next");
  byId("next").textContent = isLookingBack()
    ? say("Forward")
    : revealsSource
      ? say("Show the original")
      : words;
  byId("next").classList.toggle("forward", isLookingBack());
}

const firstOpen = () =>
  allQuestions().find((each) => each.kind.alwaysTakesFocus || !each.isAnswered()) ??
  allQuestions()[0];

/** What is to be saved of a sheet: its item, its judgement's fields, and its blind answers. */
function resultOf({ item, draft }, skip_reason = "") {
  workOn(sheet);
  const answers = Object.values(draft.answers);
  const fields = {
    answers: skip_reason ? [] : answers,
    skip_reason,
    reports_reference: item.judgement?.reports_reference ?? false,
    comment: draft.comment,
    active_ms: Math.min(draft.activeMs, LONGEST_ACTIVE_MS),
  };
  // Blind answers are kept with a skip, since they cannot be asked blind a second time.
  const blind = draft.hidesSource ? [] : answers.filter((a) => blindKeys.includes(a.criterion));
  return { item, fields, blind };
}

/** The results of a skip: none if the judge would rather keep their earlier rating. */
export function skipped(reason) {
  const { judgement } = sheet.item;
  const replacesRating = judgement && !judgement.skip_reason && !isFixable(refusalOf(sheet.item));
  return replacesRating &&
    !confirm(say("Skipping removes the rating that you gave this item. Skip it?"))
    ? []
    : [resultOf(sheet, reason)];
}

const isAnswered = ({ draft, questions }) =>
  !(draft.hidesSource || questions.some((each) => each.problem()));

export const isComplete = () => Boolean(sheet.draft.keptSkip) || isAnswered(sheet);

/** The results of a page's finished rows, for a judge who stops before the end of it. */
export const finishedRows = () =>
  sheets
    .filter((each) => sheets.length > 1 && each.isTouched && isAnswered(each))
    .filter(({ questions }) => !questions.some((each) => each.doubt()))
    .map((each) => resultOf(each));

/** The results of all that is shown: none if it needs more from the judge first. */
export function finished() {
  if (sheet.draft.keptSkip) return [resultOf(sheet, sheet.draft.keptSkip)];
  const open = allQuestions().find((question) => question.problem());
  if (open) {
    open.complaint.textContent = open.problem();
    open.focus({ preventScroll: true });
    open.node.scrollIntoView({ block: "center" });
    return [];
  }
  if (allQuestions().some((each) => each.doubt() && !confirm(each.doubt()))) return [];
  const blind = sheets.filter(({ draft }) => draft.hidesSource);
  if (!blind.length) return sheets.map((each) => resultOf(each));
  for (const each of blind) {
    each.draft.hidesSource = false;
    keep(each);
  }
  draw(0);
  return [];
}

function answerByKey(key, target) {
  const questions = allQuestions();
  const focused = questions.find((question) => question.holds(target));
  const question = focused?.press ? focused : questions.find((each) => each.problem());
  if (!question?.press?.(key)) return false;
  const following = questions
    .slice(questions.indexOf(question) + 1)
    .find((each) => !each.kind.isPassedOverByKeys);
  (following ?? question).focus();
  return true;
}

// Keys go by their place, not their letter, so that they work under a Burmese layout.
document.addEventListener("keydown", (event) => {
  if (form.hidden || form.inert || event.defaultPrevented || event.isComposing || event.altKey)
    return;
  if (document.querySelector("dialog[open]")) return;
  const { target } = event;
  const hasModifier = event.ctrlKey || event.metaKey;
  const key = /^(?:Digit|Numpad|Key)(.)$/.exec(event.code)?.[1].toLowerCase();
  const click = (id) => {
    event.preventDefault();
    if (!event.repeat) byId(id).click();
  };
  if (event.key in SCROLL_STEPS && target.matches("[type=radio], [type=range]")) {
    // These keys scroll a page, but here the browser would change the answer with them.
    event.preventDefault();
    scrollBy(0, SCROLL_STEPS[event.key] * innerHeight);
  } else if (["Home", "End"].includes(event.key) && target.matches("[type=range]")) {
    event.preventDefault();
  } else if (event.key === "Enter") {
    // A screen of optional questions would be answered unseen by the second of two presses.
    if (isUntouched() && !sheet.item.judgement && event.timeStamp - shownAt < DOUBLE_PRESS_MS)
      return event.preventDefault();
    if (hasModifier || !target.matches("textarea, button, a, summary, select")) click("next");
  } else if (!key || hasModifier || event.repeat || preference("shortcuts") === "off") {
    return;
  } else if (
    target.matches("textarea, select") ||
    (target.matches("[type=text]") && /\d/.test(key))
  ) {
    return;
  } else if (key === "b" || key === "s") {
    click(key === "b" ? "back" : "skip");
  } else if (key === "c") {
    event.preventDefault();
    const comment = sheet.node.querySelector("details") ?? byId("comment");
    comment.open = true;
    comment.querySelector("textarea").focus();
  } else if (answerByKey(key, target)) {
    event.preventDefault();
  }
});
