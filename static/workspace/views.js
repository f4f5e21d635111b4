// Decides which view is on screen, and keeps the browser's Back and Forward within the workspace.
import { byId, config } from "./dom.js";
import { noteNewScreen } from "./gestures.js";
import { hasUnsavedChange, showItem, shownItem } from "./rating.js";
import { canReport, drawAnswers, drawWorkDone } from "./review.js";
import { drawStatus } from "./status.js";
import { link } from "./sync.js";
import { distressingSources, halfChanged, history, latest, queue, work } from "./work.js";

let view = "loading";

export const shownView = () => view;
// Starting notes which consent text was agreed to, so that new wording is put to the judge again.
export const hasStarted = () => work.notes.consentStamp === config.consent_stamp;
export const isStopped = () => Boolean(link.state) && link.state !== "open";
export const isOnBreak = () => view === "rest" && byId("rest").dataset.reason === "break";

export const refreshStatus = () =>
  drawStatus({ hasStarted: hasStarted(), isChanging: view === "rating" && hasUnsavedChange() });

/** Give the view on screen an entry in the browser's history. Waiting for work keeps none. */
export function notePlace() {
  const place = { view: isOnBreak() ? "break" : view, key: view === "rating" && shownItem().key };
  const last = window.history.state;
  if (last?.view === place.view && last.key === place.key) return;
  const isPassing = !last || ["rest", "feedback"].includes(last.view);
  // Without its ?lang, an entry opens in the language that the judge chose last.
  const address = navigator.cookieEnabled ? location.pathname : location.href;
  try {
    window.history[isPassing ? "replaceState" : "pushState"](place, "", address);
  } catch {
    // Safari limits how often this may be done.
  }
}

export function show(name) {
  const isNew = view !== name;
  view = name;
  byId("menu").close();
  for (const section of document.querySelectorAll(".view")) section.hidden = section.id !== name;
  if (name === "rating") return;
  if (isNew) {
    noteNewScreen();
    scrollTo(0, 0);
    byId(name).querySelector("h1").focus({ preventScroll: true });
  }
  notePlace();
  refreshStatus();
}

export function rate(item) {
  show("rating");
  showItem(latest(item));
  byId("back").disabled = !neighbour(-1);
  byId("check-reference").hidden = !canReport(latest(item));
  notePlace();
  refreshStatus();
}

/** The answered item before (-1) or after (1) the one on screen. Distressing ones are left out. */
export function neighbour(step) {
  const hidden = distressingSources();
  const { key } = shownItem();
  const answered = history().filter((item) => item.key === key || !hidden.has(item.screen.source));
  const place = answered.findIndex((item) => item.key === key);
  return answered[(place < 0 ? answered.length : place) + step];
}

/** Go on to the next item, or say why there is none. */
export function resume() {
  if (!hasStarted()) return show("welcome");
  // The pages of a passage take turns in the queue, and one that is begun comes first.
  const begun = queue().filter((item) => item.draft && "page" in item.screen);
  const [next] = [...halfChanged(), ...begun, ...queue()];
  if (next && !isStopped()) return rate(next);
  if (isStopped()) return showRest(link.state);
  if (link.isDown) return showRest("offline");
  if (!link.isIdle) return showRest("fetching");
  if (link.awaitsRound) return showRest("round");
  showRest(work.notes.done ? "finished" : "taken");
}

export function showRest(reason) {
  byId("rest").dataset.reason = reason;
  for (const part of byId("rest").querySelectorAll("[data-when]")) {
    part.hidden = !part.dataset.when.split(" ").includes(reason);
  }
  show("rest");
  if (["finished", "completed", "settled", "round", "paused", "closed", "break"].includes(reason))
    drawWorkDone();
  else byId("receipt").hidden = true;
}

export function showAnswers() {
  drawAnswers(rate);
  show("answers");
}

/** Show what an entry of the browser's history stands for. */
export function returnTo(place) {
  if (!hasStarted() || place?.view === "welcome") return show("welcome");
  if (place?.view === "answers") return showAnswers();
  if (place?.view === "break") return showRest("break");
  const item = work.items.get(place?.key);
  if (item?.judgement && !distressingSources().has(item.screen.source)) return rate(item);
  // Whatever comes next takes this entry's place, so that Back can go on from here.
  window.history.replaceState(null, "");
  resume();
}
