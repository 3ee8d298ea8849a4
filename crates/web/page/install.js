// Keeps a copy of the page on the device, and replaces it only while no tab is at a table.

const AT_A_TABLE = "liars-dice/at-a-table";

/** @type {Promise<ServiceWorkerRegistration | undefined> | undefined} */
let registration;
/** @type {((_?: unknown) => void) | undefined} */
let leaveTable;

// Only a secure context has service workers and locks. The browser asks for a new version as often as
// the host's headers say, and at least once a day.
export function keepOffline() {
  const { lang } = document.documentElement;
  const script = lang === "en" ? "offline.js" : `offline.js?${lang}.json`;
  registration = navigator.serviceWorker?.register(script, { updateViaCache: "all" }).catch(() => undefined);
}

/** @param {boolean} isSeated */
export function noteSeated(isSeated) {
  leaveTable?.();
  if (!isSeated) return;
  const left = new Promise((resolve) => (leaveTable = resolve));
  navigator.locks?.request(AT_A_TABLE, { mode: "shared" }, () => left).catch(() => {});
  // Otherwise a browser that is short of room may delete the player's key.
  navigator.storage?.persist?.().catch(() => {});
}

// Loads this address again in a newer version, if there is one and the player has not moved on.
/** @param {boolean} isUrgent Whether to ask the host even if it has lately been asked. */
export async function upgrade(isUrgent) {
  const [address, installed] = [location.href, await registration];
  if (!installed || !navigator.serviceWorker.controller) return;
  const refresh = (/** @type {string} */ name) => fetch(name, { cache: "no-cache" }).then((it) => it.text());
  if (isUrgent) await Promise.allSettled(["offline.js", "host.txt"].map(refresh));
  await installed.update().catch(() => {});
  const coming = installed.installing;
  if (coming) await new Promise((resolve) => coming.addEventListener("statechange", resolve));
  await navigator.locks.request(AT_A_TABLE, { ifAvailable: true }, (isFree) => {
    if (!isFree || !installed.waiting || location.href !== address) return;
    navigator.serviceWorker.addEventListener("controllerchange", () => location.reload());
    installed.waiting.postMessage(null);
  });
}
