// The speaker, the screen, the clipboard and downloads. A page at a LAN address is not a secure
// context, so nothing here may depend on one.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {object} properties
 * @returns {HTMLElementTagNameMap[Tag]}
 */
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

/** @type {AudioContext | undefined} */
let audio;

// A browser lets a page make sound only once it has been touched.
for (const gesture of ["click", "keydown"]) {
  addEventListener(gesture, () => {
    audio ??= window.AudioContext && new AudioContext();
    if (audio?.state !== "running") audio?.resume();
    holdScreen();
  });
}

// Setting up a sound takes a while, so it waits until the turn has been drawn.
export function ring() {
  setTimeout(chime, 50);
}

// Two rising notes, and a buzz on a phone that can.
function chime() {
  const speaker = audio;
  if (!speaker) return;
  navigator.vibrate?.([70, 50, 70]);
  if (speaker.state !== "running") return;
  [660, 880].forEach((frequency, index) => {
    const start = speaker.currentTime + index * 0.13;
    const [note, volume] = [new OscillatorNode(speaker, { frequency }), new GainNode(speaker)];
    volume.gain.setValueAtTime(0.25, start).exponentialRampToValueAtTime(0.001, start + 0.35);
    note.connect(volume).connect(speaker.destination);
    note.start(start);
    note.stop(start + 0.35);
  });
}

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

document.addEventListener("visibilitychange", holdScreen);

// Where there is no Wake Lock, a video that plays does the same.
function holdScreen() {
  const hold = isAwakeWanted && !document.hidden;
  if (!hold) {
    lock?.then((held) => held?.release());
    lock = undefined;
    film?.pause();
  } else if (navigator.wakeLock) {
    lock ??= navigator.wakeLock.request().catch(() => (lock = undefined));
  } else if ("captureStream" in HTMLCanvasElement.prototype) {
    film ??= document.body.appendChild(blankFilm());
    if (film.paused) film.play().catch(() => {});
  }
}

function blankFilm() {
  const canvas = element("canvas", { width: 2, height: 2 });
  const pen = canvas.getContext("2d");
  const srcObject = canvas.captureStream();
  const draw = () => pen?.fillRect(0, 0, 2, 2);
  draw();
  setInterval(draw, 5000);
  return element("video", { srcObject, muted: true, playsInline: true, ariaHidden: "true", className: "awake" });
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
