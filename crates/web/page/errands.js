// Hands slow work to a Worker, which runs the page's own module. See `src/runtime/worker.rs`.

import { catalogue } from "./language.js";

/** @type {Worker | undefined} */
let worker;
let [count, hasFailed] = [0, false];
/** @type {Map<number, (result?: Uint8Array) => void>} */
const awaited = new Map();

function giveUp() {
  hasFailed = true;
  worker?.terminate();
  awaited.forEach((resolve) => resolve());
}

/** @param {WebAssembly.Module} module */
function start(module) {
  const started = new Worker("worker.js", { type: "module" });
  started.onerror = giveUp;
  started.onmessage = ({ data: [number, result] }) => {
    awaited.get(number)?.(result);
    awaited.delete(number);
  };
  started.postMessage([module, catalogue]);
  return started;
}

// Gives nothing if no Worker can run, as when the page's server has gone.
/**
 * @param {WebAssembly.Module} module
 * @param {Uint8Array} errand
 */
export function delegate(module, errand) {
  return new Promise((resolve) => {
    if (hasFailed) return resolve(undefined);
    awaited.set(++count, resolve);
    try {
      (worker ??= start(module)).postMessage([count, errand]);
    } catch {
      giveUp();
    }
  });
}

// Gives nothing if the file cannot be had.
/** @param {string} name */
export async function fetchFile(name) {
  const bytes = await fetch(name).then((it) => (it.ok ? it.arrayBuffer() : undefined)).catch(() => {});
  return bytes && new Uint8Array(bytes);
}
