// Says, on every view, whether the judge's answers have reached the server.
import { byId, say } from "./dom.js";
import { link } from "./sync.js";
import { halfChanged, queue, refused, unsafe, unsent, work } from "./work.js";

export function drawStatus({ hasStarted, isChanging }) {
  const waiting = unsent().length;
  const rejected = refused().length;
  const atRisk = unsafe().length;
  const isUnsaved = isChanging || halfChanged().length > 0;
  const parts = [
    rejected && say("{count} refused", { count: rejected }),
    waiting && say("{count} unsent", { count: waiting }),
    isUnsaved && say("Change not saved"),
  ].filter(Boolean);
  const status = byId("status");
  const quietState = link.isDown ? "offline" : "sent";
  status.textContent = parts.join(" · ") || (link.isDown ? say("Offline") : say("All sent"));
  status.dataset.state = rejected || atRisk ? "refused" : parts.length ? "unsent" : quietState;
  status.hidden = byId("save-offline").hidden = !hasStarted;
  byId("unsafe").hidden = !atRisk;
  byId("unsafe-count").textContent = atRisk;
  byId("volatile").hidden = !work.isVolatile || atRisk > 0;
  for (const promise of document.querySelectorAll(".if-kept")) promise.hidden = work.isVolatile;
  byId("turned-away").textContent = link.refusedWith
    ? say("The server refused to answer (error {status}). Please tell the researcher.", {
        status: link.refusedWith,
      })
    : "";
  const count = waiting + rejected;
  byId("still-unsent").textContent = count
    ? say(
        "Answers not yet received: {count}. Keep this page open and online until they are sent.",
        { count },
      )
    : "";
  for (const offer of document.querySelectorAll(".answer-file")) offer.hidden = !count;
  byId("may-close").hidden = count > 0;
  const { done } = work.notes;
  const left = queue().length;
  byId("progress-text").textContent = say("{done} done · {left} on this device", { done, left });
  Object.assign(byId("progress"), { max: done + left || 1, value: done });
}
