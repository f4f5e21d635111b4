// Connects what the judge does, and what the server and other tabs report, to the views.
import { saveAnswerFile } from "./answer_file.js";
import { checkFont, keepPageOffline, setUpMenu, wasForgotten } from "./device.js";
import { byId, config, say, toast } from "./dom.js";
import { followMove, setUpMoving } from "./moving.js";
import {
  finished,
  finishedRows,
  hasUnsavedChange,
  isComplete,
  isLookingBack,
  isUntouched,
  shownItem,
  shownItems,
  skipped,
} from "./rating.js";
import { drawAnswers, drawFeedback, showReferences } from "./review.js";
import { fetchWorkDone, link, sync } from "./sync.js";
import {
  hasStarted,
  isOnBreak,
  isStopped,
  neighbour,
  notePlace,
  rate,
  refreshStatus,
  resume,
  returnTo,
  show,
  showAnswers,
  showRest,
  shownView,
} from "./views.js";
import {
  answer,
  distressingSources,
  keepDraft,
  latest,
  load,
  madeHere,
  note,
  otherTabs,
  queue,
  refused,
  unsafe,
  unsent,
  work,
} from "./work.js";

const form = byId("rating");
const warnedOf = new Set();

/** A sentence that distressed the judge would come up again with each other translation. */
async function skipOtherVersions() {
  const sources = distressingSources();
  const others = queue().filter((item) => !item.judgement && sources.has(item.screen.source));
  const skip = { answers: [], skip_reason: "distressing", comment: "" };
  await Promise.all(others.map((item) => answer(item, skip)));
  return others.length > 0;
}

/** Resolves to whether the answers are safe. The screen takes no input in the meantime. */
async function save(results) {
  if (!results.length || form.inert) return false;
  form.inert = true;
  await Promise.all(results.map(({ item, fields, blind }) => answer(item, fields, blind)));
  form.dispatchEvent(new CustomEvent("saved", { detail: results }));
  if (results[0].fields.skip_reason === "distressing") await skipOtherVersions();
  if (unsafe().length) await sync();
  form.inert = false;
  if (unsafe().some((entry) => !entry.refusal)) {
    scrollTo(0, 0);
    toast(say("This answer could not be saved. Check your connection and try again."));
    return false;
  }
  sync();
  return true;
}

async function submit(results) {
  if (!(await save(results))) return;
  const item = latest(shownItem());
  // After a row is skipped, the judge stays on its page.
  const row = shownItems().find(({ key }) => work.items.has(key) && !work.items.get(key).judgement);
  if (item.screen.practice && !results[0].fields.skip_reason && drawFeedback(item)) show("feedback");
  else if (row && !isStopped()) rate(row);
  else resume();
}

/** Leave the screen. A change to an earlier answer is saved first, or given up knowingly. */
async function leave(go) {
  if (form.inert) return;
  if (shownView() === "rating" && hasUnsavedChange()) {
    if (isComplete()) {
      if (!(await save(finished()))) return notePlace();
    } else if (confirm(say("Your change is not finished. Drop it, and keep your earlier answer?")))
      keepDraft(shownItem(), null);
    else return notePlace();
  }
  go();
  // What is about to be shown may have been changed on another device.
  if (hasStarted()) sync();
}

function refreshItem(shown) {
  if (shownView() !== "rating" || !shownItems().includes(shown)) return;
  const stored = work.items.get(shown.key);
  if (isStopped() && !shown.judgement) return resume();
  // Another judge has this item now, since the lease ran out or the researcher released it.
  if (!stored) return isUntouched() && resume();
  if (stored.judgement?.key === shown.judgement?.key) return;
  if (isUntouched()) return shown.judgement ? rate(stored) : resume();
  const key = stored.judgement?.key;
  if (!warnedOf.has(key) && !madeHere.has(key))
    toast(
      say("This item was just answered on another device or tab. Saving will change that answer."),
    );
  warnedOf.add(key);
}

function refreshView() {
  refreshStatus();
  const view = shownView();
  if (view === "rating" && !form.inert) shownItems().forEach(refreshItem);
  else if (view === "rest") isOnBreak() ? showRest("break") : resume();
  else if (view === "answers") drawAnswers(rate);
}

async function onSynced() {
  if (followMove()) return;
  const usesOldRubric = refused().some(
    ({ refusal, judgement }) =>
      refusal === "rubric-changed" &&
      judgement.rubric === config.rubric &&
      judgement.deviceTime > performance.timeOrigin,
  );
  if (!link.isDown && (usesOldRubric || (link.state === "consent" && hasStarted())))
    return location.reload();
  if (!link.isDown) keepPageOffline();
  if (await skipOtherVersions()) sync();
  refreshView();
}

function connect() {
  sync().then(fetchWorkDone).then(refreshView);
  resume();
}

async function start() {
  await load();
  if (!hasStarted() && wasForgotten()) return location.replace("about:blank");
  setUpMenu();
  const drawsUnicode = checkFont();
  link.onChange = onSynced;
  setUpMoving();

  const actions = {
    resume: () => leave(resume),
    answers: () => leave(showAnswers),
    instructions: () => leave(() => show("welcome")),
    "take-break": async () => {
      if (shownView() === "rating") await save(finishedRows());
      leave(() => (hasStarted() ? showRest("break") : resume()));
    },
    "answer-file": saveAnswerFile,
    close: (target) => target.closest("dialog").close(),
    back: () => leave(() => rate(neighbour(-1))),
    skip: () => byId("skip-reasons").showModal(),
    "check-reference": () =>
      leave(() => {
        rate(shownItem());
        showReferences(shownItem());
      }),
    "skip-because": (target) => {
      byId("skip-reasons").close();
      submit(skipped(target.value));
    },
    start: async () => {
      link.state = null;
      await note({ consentStamp: config.consent_stamp, drawsUnicode: drawsUnicode() });
      connect();
    },
  };
  document.addEventListener("click", (event) => {
    const target = event.target.closest("[data-action]");
    if (target) actions[target.dataset.action](target);
  });
  form.addEventListener("draft", refreshStatus);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (!isLookingBack()) submit(finished());
    else if (neighbour(1)) rate(neighbour(1));
    else resume();
  });
  addEventListener("popstate", ({ state }) => {
    for (const dialog of document.querySelectorAll("dialog")) dialog.close();
    leave(() => returnTo(state));
  });
  addEventListener("beforeunload", (event) => unsafe().length && event.preventDefault());
  const wake = async () => {
    if (document.hidden || !hasStarted()) return;
    await load(); // A tab that was asleep has heard nothing from the others.
    sync();
  };
  for (const type of ["online", "focus", "visibilitychange"]) addEventListener(type, wake);
  otherTabs?.addEventListener("message", () => load().then(refreshView));
  if (hasStarted()) return connect();
  resume();
  if (unsent().length) sync();
}

start();
