// Empties the outbox and fetches work ahead. One request is in flight at a time.
import { config, say, toast } from "./dom.js";
import {
  HISTORY_LENGTH,
  dropPassages,
  history,
  note,
  queue,
  refuse,
  sendAllAgain,
  takeReceipts,
  takeStanding,
  takeWork,
  unsent,
  work,
} from "./work.js";

const BATCH = 50;
// A slow connection must be able to send this much before the request times out.
const BATCH_BYTES = 100_000;
const FIRST_HISTORY = 50;
const FIRST_WANT = 5;
const WANT = 200;
const OFFLINE_WANT = 300;
const TIMEOUT_MS = 60_000;
const POLL_MS = 30_000;
const ROUND_POLL_MS = 4_000;

export const token = location.pathname.split("/").filter(Boolean).pop();

/** `state` is the campaign's, or "revoked". It is unknown until the server has answered. */
export const link = {
  state: null,
  isDown: false,
  isIdle: false,
  awaitsRound: false,
  origin: "", // Where the server is, if it has moved.
  refusedWith: null, // The HTTP status, if the server turned the whole request away.
  onChange() {},
};

let running = null;
let isAskedAgain = false;
let wantsOffline = false;
let dropped = [];
let failures = 0;
let batchSize = BATCH;
let timer;

export async function request(path, body, origin = link.origin) {
  const abort = new AbortController();
  const deadline = setTimeout(() => abort.abort(), TIMEOUT_MS);
  try {
    const response = await fetch(origin + config.api + path, {
      method: body ? "POST" : "GET",
      headers: { Authorization: `Judge ${token}`, "Content-Type": "application/json" },
      body: body && JSON.stringify(body),
      signal: abort.signal,
    });
    if (!response.ok) throw Object.assign(new Error(path), { status: response.status });
    return await response.json();
  } finally {
    clearTimeout(deadline);
  }
}

/** Resolves when the outbox is empty or the server cannot be reached. It never rejects. */
export function sync({ forOffline = false } = {}) {
  isAskedAgain = true;
  wantsOffline ||= forOffline;
  link.isIdle = false;
  return (running ??= run());
}

async function run() {
  clearTimeout(timer);
  try {
    while (isAskedAgain) {
      isAskedAgain = false;
      await exchange();
      failures = 0;
      link.isDown = false;
      link.refusedWith = null;
      isAskedAgain ||= unsent().length > 0;
      link.isIdle = !isAskedAgain;
      link.onChange();
    }
  } catch (error) {
    failures += 1;
    link.isDown = true;
    if (error.status === 401) link.state = "revoked";
    link.refusedWith = error.status < 500 && error.status !== 401 ? error.status : null;
    link.onChange();
  }
  running = null;
  wantsOffline = false;
  const poll = link.awaitsRound ? ROUND_POLL_MS : POLL_MS;
  const wait = failures ? Math.min(POLL_MS, 500 * 2 ** failures) : poll;
  const isWaiting = failures || link.state !== "open" || !queue().length;
  if (isWaiting && link.state !== "revoked") timer = setTimeout(sync, wait);
}

/** The server is told the answer's age, because this device's clock may be wrong. */
export function outgoing({ deviceTime, ...judgement }) {
  // An answer that was left here by 0.2.0 has the device's time as `made_at`.
  if (deviceTime === undefined) [deviceTime, judgement.made_at] = [judgement.made_at, null];
  const ticket = work.items.get(judgement.item)?.screen.ticket;
  return { ...judgement, ticket, age_ms: deviceTime && Math.max(0, Date.now() - deviceTime) };
}

export const consent = () => ({
  consent: Boolean(work.notes.consentStamp),
  consent_stamp: work.notes.consentStamp,
  draws_unicode: work.notes.drawsUnicode,
});

/** The oldest unsent answers that fit in a request. One that fits in none is refused here. */
async function nextBatch() {
  const batch = [];
  let total = 0;
  for (const entry of unsent().slice(0, batchSize)) {
    const { size } = new Blob([JSON.stringify(entry.judgement)]);
    if (size > config.largest_request - BATCH_BYTES) await refuse(entry, "too-large");
    else if ((total += size) <= BATCH_BYTES || !batch.length) batch.push(entry);
    else break;
  }
  return batch;
}

/** Say what became of answers that another device or tab had also given. */
async function takeConflicts(receipts) {
  const standing = receipts.filter((each) => each.current).map((each) => each.current);
  const keyOf = ({ item }) => work.items.get(item)?.judgement?.key;
  const before = standing.map(keyOf);
  await takeStanding(standing.map((judgement) => ({ judgement })));
  if (receipts.some((each) => each.replaced_unseen))
    toast(say("Your answer replaced one that you gave on another device or tab."));
  else if (standing.some((each, n) => keyOf(each) !== before[n]))
    toast(say("A newer change from another device was kept. See “Your answers”."));
}

/** Take the reply's work. Its count of judgements shows if any came from elsewhere, or were lost. */
async function catchUp(known, reply) {
  const { received, receipts, restored_at: restoredAt } = reply;
  const saved = receipts.filter((receipt) => receipt.status === "saved").length;
  const added = received - (known ?? 0);
  // What came by file can make up the count, and so hide a loss.
  const isRestored = added < saved || restoredAt !== (work.notes.restoredAt ?? 0);
  // This comes first, because taking work forgets the oldest answers.
  if (isRestored) await sendAllAgain();
  if (reply.state === "open") await takeWork(reply);
  if (isRestored) {
    // A passage's id may now mean other items. Naming an unknown correction fetches them afresh.
    await note({ restoredAt, lastCorrection: Number.MAX_SAFE_INTEGER });
    isAskedAgain = true;
  }
  if (added > saved) {
    const limit = Math.min(added, history().length ? HISTORY_LENGTH : FIRST_HISTORY);
    // What is too old to be listed may have changed too, so it is no longer offered for change.
    await takeStanding(await request(`history/?limit=${limit}`), { forgetsOthers: added > limit });
    await fetchWorkDone();
  }
  if (received !== known) await note({ received });
}

async function exchange() {
  const batch = await nextBatch();
  const known = work.notes.received;
  const waiting = queue();
  const have = {};
  // The server takes an item for unanswered until its answer comes, and would send it again.
  const later = unsent().slice(batch.length).filter(({ judgement }) => !judgement.replaces);
  for (const item of [...waiting, ...later.map((each) => work.items.get(each.judgement.item))])
    if (item?.passage !== undefined) have[item.passage] = (have[item.passage] ?? 0) + 1;
  // A few items come first, so that a slow connection shows the first one soon.
  const want = wantsOffline ? OFFLINE_WANT : waiting.length ? WANT : FIRST_WANT;
  let reply;
  try {
    reply = await request("sync/", {
      judgements: batch.map((entry) => outgoing(entry.judgement)),
      want,
      have,
      last_correction: work.notes.lastCorrection,
      give_back: dropped.splice(0),
      offline: wantsOffline,
      ...consent(),
    });
  } catch (error) {
    if (error.status !== 413 || !batch.length) throw error;
    // One answer that is too large for a proxy must not hold up those behind it.
    if (batch.length === 1) await refuse(batch[0], "too-large");
    batchSize = Math.ceil(batch.length / 2);
    isAskedAgain = true;
    return;
  }
  link.state = reply.state;
  link.awaitsRound = reply.next_round;
  dispatchEvent(new CustomEvent("synced", { detail: reply }));
  await takeReceipts(reply);
  if (reply.receipts.some((receipt) => receipt.zawgyi))
    toast(say("What you typed was in Zawgyi. It has been saved in Unicode too."));
  await takeConflicts(reply.receipts);
  await catchUp(known, reply);
  if (reply.spare.length && !wantsOffline) dropped = await dropPassages(reply.spare);
  isAskedAgain ||= reply.has_more || dropped.length > 0 || (want === FIRST_WANT && queue().length > 0);
}

/** The server's count of the work done, or null without a connection. */
export async function fetchWorkDone() {
  try {
    const before = work.notes.done;
    const wasAllSent = !unsent().length;
    const { work_done } = await request("");
    if (wasAllSent && before === work.notes.done) {
      await note({ done: work_done.rated + work_done.skipped });
    }
    return work_done;
  } catch {
    return null;
  }
}
