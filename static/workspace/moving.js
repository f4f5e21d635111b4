// A browser keeps answers under the address that they were given at. When the shared address
// changes, the copy of this page from the old one sends them on, and then goes to the new one.
import { byId, say, toast } from "./dom.js";
import { link, request, sync } from "./sync.js";
import { work } from "./work.js";

/** A judge who joined by an open link is sent that again, so only the link's address is used. */
async function moveTo(text) {
  const origin = text.match(/(https:\/\/[\w.:-]+)\/(j|join)\//)?.[1];
  if (!origin) return toast(say("That is not a link to this study. Copy the whole link."));
  try {
    await request("", undefined, origin);
  } catch {
    return toast(say("That link does not answer for you. Your answers are still on this device."));
  }
  link.origin = origin;
  await sync();
  if (link.isDown) sync(); // That was a request to the old address, which was still on its way.
}

/** Returns whether the page is leaving, which it does only once every answer has its receipt. */
export function followMove() {
  if (byId("moving")) byId("moving").hidden = !link.isDown;
  const isLeaving = link.origin && link.isIdle && !work.outbox.size;
  if (isLeaving) location.replace(link.origin + location.pathname);
  return isLeaving;
}

export function setUpMoving() {
  byId("moving")?.addEventListener("submit", (event) => {
    event.preventDefault();
    moveTo(byId("new-link").value);
  });
  if (location.hash.startsWith("#moved=")) moveTo(location.hash);
}
