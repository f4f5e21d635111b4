// What belongs to this phone or laptop: its fonts, its settings and its offline copy.
import { byId, config, say, toast } from "./dom.js";
import { applyTextSize, preference, setPreference } from "./preferences.js";
import { erase } from "./store.js";
import { link, sync } from "./sync.js";
import { queue, unsent, work } from "./work.js";

const CACHE = "daing-workspace";
let isCopying = false;

/** Stacked letters are one letter wide in a Unicode font, and wider in Zawgyi or in none. */
async function stacksLetters(sample) {
  const font = `20px ${getComputedStyle(sample).fontFamily}`;
  await document.fonts.load(font, "က").catch(() => {});
  const canvas = document.createElement("canvas").getContext("2d");
  canvas.font = font;
  return canvas.measureText("က္က").width < 1.5 * canvas.measureText("က").width;
}

/** Returns a function that gives the verdict: the judge's own, or else the measured one. */
export function checkFont() {
  const check = byId("font-check");
  if (!check) return () => null;
  let measured = null;
  const verdict = () => {
    const said = check.querySelector(":checked");
    return said ? said.value === "yes" : measured;
  };
  const advise = () => (byId("font-advice").hidden = verdict() !== false);
  check.addEventListener("change", advise);
  stacksLetters(byId("font-sample")).then((result) => {
    measured = result;
    advise();
  });
  return verdict;
}

/** Copy this page and its files for the service worker. Plain HTTP and some apps have none. */
export async function keepPageOffline() {
  if (isCopying) return;
  isCopying = true;
  try {
    await navigator.serviceWorker.register(config.worker, { scope: "/j/" });
    const files = [...document.querySelectorAll("link[href], script[src], img")].map(
      (tag) => tag.href ?? tag.src,
    );
    await (await caches.open(CACHE)).addAll([...new Set([location.pathname, ...files])]);
    await navigator.serviceWorker.ready;
    document.body.dataset.offline = "ready";
  } catch {
    isCopying = false;
  }
}

async function saveForOffline() {
  byId("menu").close();
  navigator.storage?.persist?.().catch(() => {});
  await sync({ forOffline: true });
  if (link.isDown) return toast(say("This needs a connection."));
  if (work.isVolatile) return toast(byId("volatile").textContent);
  const advice = document.body.dataset.offline
    ? ""
    : ` ${say("Keep this page open: this browser cannot reload it offline.")}`;
  toast(say("{count} items are ready to rate offline.", { count: queue().length }) + advice);
}

async function forget() {
  if (
    !confirm(
      unsent().length
        ? say("{count} answers are not sent, and will be lost. Remove them anyway?", {
            count: unsent().length,
          })
        : say("Remove this study’s texts and answers from this device?"),
    )
  )
    return;
  const steps = [
    erase,
    async () => (await caches.open(CACHE)).delete(location.pathname, { ignoreVary: true }),
    async () => localStorage.clear(),
  ];
  work.outbox.clear();
  await Promise.allSettled(steps.map((step) => step()));
  setPreference("forgotten", "yes");
  location.replace("about:blank");
}

/** The browser's Back button must not reopen work that was removed from this device. */
export const wasForgotten = () =>
  preference("forgotten") && performance.getEntriesByType("navigation")[0]?.type === "back_forward";

/** Plain HTTP has no clipboard API, and the older command works everywhere. */
function copyLink({ currentTarget }) {
  getSelection().selectAllChildren(currentTarget.parentNode.querySelector("code"));
  if (document.execCommand("copy")) toast(say("The link is copied."));
}

/** Without a connection the other language cannot load, and the page would be lost. */
async function switchLanguage(event) {
  event.preventDefault();
  try {
    if (!(await fetch(event.currentTarget.href, { method: "HEAD" })).ok) throw new Error();
    location.replace(byId("language").href);
  } catch {
    toast(say("This needs a connection."));
  }
}

export function setUpMenu() {
  for (const size of document.getElementsByName("size")) {
    size.checked = size.value === document.documentElement.dataset.size;
    size.onchange = () => {
      setPreference("size", size.value);
      applyTextSize();
    };
  }
  const shortcuts = byId("shortcuts");
  shortcuts.checked = preference("shortcuts") !== "off";
  shortcuts.onchange = () => setPreference("shortcuts", shortcuts.checked ? "on" : "off");
  byId("open-menu").onclick = () => byId("menu").showModal();
  byId("save-offline").onclick = saveForOffline;
  for (const card of document.querySelectorAll(".own-link")) {
    card.querySelector("code").textContent = location.origin + location.pathname;
    card.querySelector("button").onclick = copyLink;
  }
  byId("forget").onclick = forget;
  byId("language").onclick = switchLanguage;
}
