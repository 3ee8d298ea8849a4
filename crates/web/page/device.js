// The screen, the clipboard and downloads. A page at a LAN address is not a secure
// context, so nothing here may depend on one.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {object} properties
 * @returns {HTMLElementTagNameMap[Tag]}
 */
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

let isAwakeWanted = false;
/** @type {Promise<WakeLockSentinel | undefined> | undefined} */
let lock;
/** @type {HTMLVideoElement | undefined} */
let film;

// Every player is needed for each roll, so a phone that dims holds up the whole table.
/** @param {boolean} wanted */
export function stayAwake(wanted) {
  isAwakeWanted = wanted;
  holdScreen();
}

// A video may start only at a touch.
for (const event of ["visibilitychange", "click", "keydown"]) addEventListener(event, holdScreen);

// Where there is no Wake Lock, a video that plays does the same. WebKit counts only one that has a
// sound track, is not muted and does not loop, so this one is silent and is wound back by hand.
function holdScreen() {
  const hold = isAwakeWanted && !document.hidden;
  if (!hold) {
    lock?.then((held) => held?.release());
    lock = undefined;
    film?.pause();
  } else if (navigator.wakeLock) {
    lock ??= navigator.wakeLock.request().catch(() => (lock = undefined));
  } else {
    film ??= document.body.appendChild(blankFilm());
    if (film.paused) film.play().catch(() => {});
  }
}

function blankFilm() {
  const video = element("video", { playsInline: true, ariaHidden: "true", className: "awake" });
  // Safari plays a file only from a server that serves ranges, which a blob does not need.
  fetch("awake.mp4")
    .then(async (answer) => {
      video.src = URL.createObjectURL(await answer.blob());
      holdScreen();
    })
    .catch(() => {});
  video.ontimeupdate = () => video.currentTime > 2 && (video.currentTime = 0);
  return video;
}

let slept = 0;
let offset = Date.now() - performance.now();

// Milliseconds since the page was loaded. The browser's steady clock may stop while a phone sleeps,
// so any leap of the date counts too.
export function elapsed() {
  const steady = performance.now();
  const leap = Date.now() - steady - offset;
  offset += leap;
  if (leap > 1000) slept += leap;
  return steady + slept;
}

// Whether this is the browser inside an app such as a messenger, which has a storage of its own.
export function isInsideAnApp() {
  return /; wv\)|FBA[NV]|Instagram|Line\/|MicroMessenger|Snapchat|TikTok|musical_ly/.test(navigator.userAgent);
}

// Asks the browser not to clear the player's key when it is short of room, or after a week unused.
export function keepStorage() {
  // Firefox would put a question over the table.
  if (!navigator.userAgent.includes("Firefox")) navigator.storage?.persist?.().catch(() => {});
}

// Says whether the text reached the clipboard.
/** @param {string} text */
export function copy(text) {
  const focused = /** @type {HTMLElement} */ (document.activeElement);
  const field = element("textarea", { value: text, readOnly: true, className: "unshown" });
  (document.querySelector("dialog[open]") ?? focused.parentElement)?.append(field);
  field.select();
  const isCopied = document.execCommand("copy");
  field.remove();
  focused.focus();
  return isCopied;
}

/**
 * @param {string} name
 * @param {Uint8Array<ArrayBuffer>} bytes
 */
export function saveFile(name, bytes) {
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {number} milliseconds */
export function localDate(milliseconds) {
  return new Date(milliseconds).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
}

// Replaces the whole page, which can no longer draw itself.
/**
 * @param {string} title
 * @param {string} advice
 * @param {unknown} detail
 */
export function showCrash(title, advice, detail) {
  console.error(detail);
  const notice = element("main", { className: "notice", role: "alert" });
  notice.append(element("h1", { textContent: title }), element("p", { textContent: advice }));
  document.body.replaceChildren(notice);
}
