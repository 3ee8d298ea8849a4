// The service worker, which lets the page start with no network. The build puts the names of the
// files, and a hash of them all, in front of this as FILES and VERSION.

/* global FILES, VERSION */
const worker = /** @type {any} */ (self);
const OWN = `liars-dice ${worker.registration.scope} `;
// @ts-expect-error: the build defines these.
const [cacheName, files] = [OWN + VERSION, FILES];
// The query names the catalogue of the player's language.
if (location.search) files.push(location.search.slice(1));

const HOST = "host.txt";
const DAY = 24 * 60 * 60 * 1000;

worker.addEventListener("install", (/** @type {any} */ event) => {
  const requests = ["./", HOST, ...files].map((name) => new Request(name, { cache: "no-cache" }));
  event.waitUntil(caches.open(cacheName).then((cache) => cache.addAll(requests)));
});

worker.addEventListener("message", () => worker.skipWaiting());

worker.addEventListener("activate", (/** @type {any} */ event) => {
  const isOld = (/** @type {string} */ name) => name.startsWith(OWN) && name !== cacheName;
  event.waitUntil(caches.keys().then((names) => Promise.all(names.filter(isOld).map((name) => caches.delete(name)))));
});

/** @param {Request} request */
async function answer(request) {
  const cache = await caches.open(cacheName);
  const stored = await cache.match(request, { ignoreSearch: true, ignoreVary: true });
  if (!stored) {
    const fetched = await fetch(request);
    // The endgames are large, and few players need them. A server may answer for a missing file with a page.
    const isFile = fetched.ok && !fetched.headers.get("content-type")?.includes("html");
    if (isFile && request.url.endsWith("/endgames.bin")) cache.put(request, fetched.clone()).catch(() => {});
    return fetched;
  }
  if (!request.url.endsWith(`/${HOST}`) || (request.cache !== "no-cache" && (await isLasting(stored)))) return stored;
  const fresh = await fetch(request, { signal: AbortSignal.timeout(2000) }).catch(() => undefined);
  if (!fresh?.ok) return stored;
  await cache.put(request, fresh.clone()).catch(() => {});
  return fresh;
}

// A program that serves the page may be another by now, but a web host's list of relays seldom changes.
/** @param {Response} host */
async function isLasting(host) {
  const age = Date.now() - Date.parse(host.headers.get("date") ?? "");
  return Math.abs(age) < DAY && (await host.clone().text()).startsWith("static");
}

worker.addEventListener("fetch", (/** @type {any} */ event) => {
  if (event.request.method === "GET") event.respondWith(answer(event.request));
});
