// IndexedDB, with one database for each judge. Its name does not depend on the link, so
// unsent answers still arrive after a link is replaced.
import { config } from "./dom.js";

const TABLES = ["items", "outbox", "notes"];
const PATIENCE_MS = 5000;
let connection;
let overdue = 0;
let wasErased = false;

const resultOf = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/** Some browsers never answer. While one request is overdue, the others fail at once. */
function inTime(step) {
  return new Promise((resolve, reject) => {
    if (overdue) return reject();
    let isLate = false;
    const timer = setTimeout(() => {
      isLate = true;
      overdue += 1;
      reject();
    }, PATIENCE_MS);
    step()
      .then(resolve, reject)
      .then(() => (isLate ? (overdue -= 1) : clearTimeout(timer)));
  });
}

async function open() {
  const request = indexedDB.open(config.store);
  request.onupgradeneeded = () => {
    TABLES.forEach((name) => request.result.createObjectStore(name, { keyPath: "key" }));
    if (!wasErased) dispatchEvent(new Event("store-empty"));
  };
  const database = await resultOf(request);
  database.onversionchange = () => {
    wasErased = true;
    database.close();
  };
  return database;
}

async function begin(mode) {
  try {
    return (await (connection ??= open())).transaction(TABLES, mode);
  } catch {
    // Phones close the connection of a tab that has been in the background.
    return (await (connection = open())).transaction(TABLES, mode);
  }
}

export const readAll = () =>
  inTime(async () => {
    const transaction = await begin("readonly");
    return Promise.all(TABLES.map((name) => resultOf(transaction.objectStore(name).getAll())));
  });

/** Apply [table, key, record] changes, all or none. A change without a record deletes. */
export const write = (changes) =>
  inTime(async () => {
    const transaction = await begin("readwrite");
    try {
      for (const [table, key, record] of changes) {
        if (record) transaction.objectStore(table).put(record);
        else transaction.objectStore(table).delete(key);
      }
    } catch {
      transaction.abort();
    }
    await new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = reject;
    });
  });

export const erase = () => inTime(async () => resultOf(indexedDB.deleteDatabase(config.store)));
