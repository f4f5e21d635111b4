// The judge's work on this device: items, answers and the outbox, mirrored in the store.
import { config, say, uuid } from "./dom.js";
import { readAll, write } from "./store.js";

export const HISTORY_LENGTH = 200;
const FIXABLE = ["invalid", "rubric-changed", "too-large"];
const REFUSALS = {
  "unknown-item": say("The study no longer has this item. Please tell the researcher."),
  closed: say("The study had closed. This will be sent again if it reopens."),
  "too-large": say("This answer is too large to send. Please shorten it, or skip the item."),
};

export const work = {
  items: new Map(), // { key, passage, order, screen, draft, judgement, answeredAt, blindAnswers }
  outbox: new Map(), // { key, judgement, refusal }
  notes: { key: "notes", held: [], done: 0 },
  isVolatile: false,
};

/** Tells the judge's other tabs that the store has changed. */
export const otherTabs = (() => {
  try {
    return new BroadcastChannel(config.store);
  } catch {
    // It is missing in older browsers, and may be refused wherever storage is.
  }
})();

let version = 0;
let isRead = false;
/** The latest change to each record that is not yet known to be in the store. */
const unwritten = new Map();
/** The keys of the judgements made on this page, which the judge has therefore seen. */
export const madeHere = new Set();

function apply(change) {
  const [table, key, record] = change;
  unwritten.set(table + key, change);
  if (table === "notes") work.notes = record;
  else if (record) work[table].set(key, record);
  else work[table].delete(key);
}

async function read() {
  const asked = version;
  const [items, outbox, [notes]] = await readAll();
  if (asked !== version) return read();
  work.items = new Map(items.map((item) => [item.key, item]));
  work.outbox = new Map(outbox.map((entry) => [entry.key, entry]));
  work.notes = notes ?? work.notes;
  unwritten.forEach(apply);
  // A store that was nearly full may have taken an answer, but not the change to its item.
  for (const { judgement } of entries().reverse()) {
    const item = work.items.get(judgement.item);
    if (item && !item.judgement) apply(changing(item, { judgement, answeredAt: Date.now() }));
  }
  isRead = true;
}

export const load = () => read().catch(() => (work.isVolatile = true));

async function flush(isWanted) {
  if (!isRead) await read();
  const due = [...unwritten].filter(([, [table]]) => isWanted(table));
  await write(due.map(([, change]) => change));
  for (const [place, change] of due) if (unwritten.get(place) === change) unwritten.delete(place);
}

/** Resolves to whether the changes reached the store. Those that did not go with the next. */
async function commit(changes, { isQuiet = false } = {}) {
  version += 1;
  changes.forEach(apply);
  try {
    await flush(() => true);
    work.isVolatile = false;
    if (!isQuiet) otherTabs?.postMessage(0);
    return true;
  } catch {
    // There may still be room for the answers alone.
    await flush((table) => table === "outbox").catch(() => {});
    work.isVolatile = true;
    return false;
  }
}

// A phone that is short of space may empty the store under an open page.
addEventListener("store-empty", () => {
  if (!work.outbox.size) return;
  const all = (table) => [...work[table]].map((pair) => [table, ...pair]);
  commit([...all("items"), ...all("outbox"), noting()]);
});

const noting = (values) => ["notes", "notes", { ...work.notes, ...values }];
const sending = (entry, refusal) => ["outbox", entry.key, { ...entry, refusal }];
const entryFor = (judgement) => ({ key: judgement.key, judgement });
const changing = (item, values) => ["items", item.key, { ...item, ...values }];
const orderOf = (entry) => entry.order ?? entry.judgement.made_at;
export const entries = () => [...work.outbox.values()].sort((a, b) => orderOf(a) - orderOf(b));
const itemsInOutbox = () => new Set(entries().map((entry) => entry.judgement.item));

// A note is quiet, since a tab that redraws takes one, and two tabs would wake each other for ever.
export const note = (values) => commit([noting(values)], { isQuiet: true });
export const unsent = () => entries().filter((entry) => !entry.refusal);
export const refused = () => entries().filter((entry) => entry.refusal);
/** The answers that neither the server nor the store has, and that would end with this page. */
export const unsafe = () =>
  entries().filter((entry) => work.isVolatile && unwritten.has(`outbox${entry.key}`));
export const refusalOf = (item) => refused().find((e) => e.judgement.item === item.key)?.refusal;
export const isFixable = (refusal) => FIXABLE.includes(refusal);
export const refusalWords = (refusal) =>
  REFUSALS[refusal] ?? say("This answer does not fit the questions. Please answer it again.");
const isDistressing = (item) => item.judgement?.skip_reason === "distressing";
export const latest = (item) => work.items.get(item.key) ?? item;

/** What is left to answer, in order. An answer that was refused comes round again. */
export function queue() {
  const again = new Set(
    refused()
      .filter((entry) => isFixable(entry.refusal))
      .map((entry) => entry.judgement.item),
  );
  const place = new Map(work.notes.held.map((passage, index) => [passage, index]));
  const placeOf = (item) => place.get(item.passage) ?? -1;
  return [...work.items.values()]
    .filter((item) => !item.judgement || again.has(item.key))
    .sort((a, b) => placeOf(a) - placeOf(b) || a.order - b.order);
}

/** What has been answered, oldest first. */
export function history() {
  return [...work.items.values()]
    .filter((item) => item.judgement)
    .sort((a, b) => a.answeredAt - b.answeredAt);
}

/** Earlier answers with a change that the judge began and has not saved. */
export const halfChanged = () =>
  history().filter((item) => item.draft && !isFixable(refusalOf(item)));

/** The server lists those skipped on other devices, or longer ago than this one remembers. */
export function distressingSources() {
  const skipped = history().filter(isDistressing);
  return new Set([...config.distressing, ...skipped.map((item) => item.screen.source)]);
}

export function keepDraft(item, draft) {
  if (work.items.has(item.key)) commit([changing(latest(item), { draft })], { isQuiet: true });
}

/** Put a judgement in the outbox. Once this resolves, it is stored or else listed by `unsafe`. */
export function answer(shown, fields, blindAnswers = shown.blindAnswers) {
  const item = latest(shown);
  const dropped = refused().filter((entry) => entry.judgement.item === item.key);
  const seen = madeHere.has(item.judgement?.key) ? item.judgement : shown.judgement;
  const { clockLag } = work.notes;
  const judgement = {
    rubric: config.rubric,
    ...fields,
    key: uuid(),
    item: item.key,
    // It names what the judge saw, so that the server can tell if there is something newer.
    replaces: dropped.length ? dropped[0].judgement.replaces : seen?.key,
    made_at: clockLag == null ? null : Math.max(1, Date.now() + clockLag),
    deviceTime: Date.now(),
  };
  madeHere.add(judgement.key);
  const isNew = !item.judgement && !item.screen.practice;
  // A clock that is set back must not change the order.
  const after = (earlier) => Math.max(Date.now(), earlier + 1);
  const order = after(Math.max(0, ...entries().map(orderOf)));
  const answeredAt = item.answeredAt ?? after(history().pop()?.answeredAt ?? 0);
  return commit([
    ...dropped.map((entry) => ["outbox", entry.key]),
    sending({ ...entryFor(judgement), order }),
    changing(item, { judgement, answeredAt, blindAnswers, draft: null }),
    noting({ done: work.notes.done + Number(isNew) }),
  ]);
}

export const refuse = (entry, reason) => commit([sending(entry, reason)]);
export const discard = (entry) =>
  commit([
    ["outbox", entry.key],
    ["items", entry.judgement.item],
  ]);

/** Only a receipt takes an answer out of the outbox. */
export function takeReceipts({ receipts, now }) {
  const known = receipts.filter((receipt) => work.outbox.has(receipt.key));
  return commit([
    ...known.map(({ key, status, reason }) =>
      status === "refused" ? sending(work.outbox.get(key), reason) : ["outbox", key],
    ),
    noting({ clockLag: now - Date.now() }),
  ]);
}

/** For a server that was restored from a backup. It stores only those that it lacks. */
export function sendAllAgain() {
  const inOutbox = itemsInOutbox();
  const sent = history().filter((item) => !inOutbox.has(item.key));
  return commit(sent.map((item) => sending(entryFor(item.judgement))));
}

export function takeWork({ passages, held, last_correction }) {
  const inOutbox = itemsInOutbox();
  const changes = [noting({ held, lastCorrection: last_correction })];
  const listed = new Set();
  for (const passage of passages) {
    passage.items.forEach((screen, order) => {
      const item = work.items.get(screen.key) ?? { key: screen.key };
      listed.add(item.key);
      changes.push(changing(item, { passage: passage.id, order, screen }));
      // The server took this answer once and no longer has it: it was restored from a backup.
      if (item.judgement && !inOutbox.has(item.key))
        changes.push(sending(entryFor(item.judgement)));
    });
  }
  const untouched = new Set(held);
  passages.forEach((passage) => untouched.delete(passage.id));
  const gone = queue().filter((item) => !listed.has(item.key) && !untouched.has(item.passage));
  const old = history()
    .slice(0, -HISTORY_LENGTH)
    .filter((item) => !isDistressing(item));
  for (const item of [...gone, ...old]) {
    if (!inOutbox.has(item.key)) changes.push(["items", item.key]);
  }
  const welcomeNow = refused().filter(
    ({ refusal, judgement }) =>
      refusal === "closed" || (refusal === "unknown-item" && listed.has(judgement.item)),
  );
  return commit([...changes, ...welcomeNow.map((entry) => sending(entry))]);
}

/** Drop the passages that are not begun. Resolves to those that are gone from this device. */
export async function dropPassages(passages) {
  const items = [...work.items.values()];
  const begun = new Set(
    [queue()[0], ...items.filter((item) => item.judgement || item.draft)].map((i) => i?.passage),
  );
  const dropped = passages.filter((passage) => !begun.has(passage));
  const doomed = items.filter((item) => dropped.includes(item.passage));
  return (await commit(doomed.map((item) => ["items", item.key]))) ? dropped : [];
}

/** Take the judgements that stand on the server, except where this device has more to send. */
export function takeStanding(answered, { forgetsOthers = false } = {}) {
  const inOutbox = itemsInOutbox();
  const changes = [];
  for (const { judgement, screen } of answered) {
    const item = work.items.get(judgement.item) ?? { key: judgement.item, screen };
    if (!item.screen || inOutbox.has(item.key) || item.judgement?.key === judgement.key) continue;
    const answeredAt = item.answeredAt ?? judgement.made_at;
    const taken = { ...judgement, deviceTime: null };
    changes.push(changing(item, { judgement: taken, answeredAt, draft: null }));
  }
  if (forgetsOthers) {
    const kept = new Set([...inOutbox, ...answered.map(({ judgement }) => judgement.item)]);
    for (const { key } of history()) if (!kept.has(key)) changes.push(["items", key]);
  }
  return commit(changes);
}
