import { showCrash } from "./device.js";
// @ts-expect-error: the build makes this file.
import init, { run } from "./liars_dice_web.js";

// These words cannot come from the module, since it is what failed to load.
const advice = "Check your connection, and reload it. It needs a browser with WebAssembly.";
init().then(run, (/** @type {unknown} */ error) => showCrash("The page could not be loaded", advice, error));
