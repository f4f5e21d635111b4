// Serves the copy that the page keeps of itself, when the network is down or too slow.
const PATIENCE_MS = 4000;
let isPageFromCache = false;

self.addEventListener("install", () => self.skipWaiting());
self.addEventListener("activate", (event) => event.waitUntil(self.clients.claim()));

self.addEventListener("fetch", (event) => {
  const { request } = event;
  const isFile = ["script", "style", "font", "image"].includes(request.destination);
  if (request.method === "GET" && (isFile || request.mode === "navigate")) {
    event.respondWith(respond(request, isFile));
  }
});

async function respond(request, isFile) {
  const options = { ignoreSearch: !isFile, ignoreVary: true };
  // Storage that has failed must not keep a page from the network.
  const copy = await caches.match(request, options).catch(() => null);
  if (!copy) return fetch(request);
  // If the page timed out, so would its files.
  if (isFile && isPageFromCache) return copy;
  const timeout = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS));
  const fresh = await Promise.race([fetch(request).catch(() => null), timeout]);
  // A tunnel that has ended may answer with any error, but never with this header of Daing's.
  const isUsable = fresh && fresh.status < (fresh.headers.has("X-Robots-Tag") ? 500 : 400);
  if (!isFile) isPageFromCache = !isUsable;
  return isUsable ? fresh : copy;
}
