// The Worker that `errands.js` starts. The module's imports run here too, so none of those may touch
// the document when it loads.

// @ts-expect-error: the build makes this file.
import init, { speak, work } from "./liars_dice_web.js";

// The first message is the module and any catalogue, and each later one an errand.
onmessage = ({ data: [module_or_path, catalogue] }) => {
  const ready = init({ module_or_path }).then(() => catalogue && speak(catalogue.tag, JSON.stringify(catalogue.messages)));
  onmessage = ({ data: [number, errand] }) =>
    ready.then(() => work(errand)).then((/** @type {Uint8Array} */ result) => postMessage([number, result]));
};

// The page hears only of errors.
onunhandledrejection = ({ reason }) => reportError(reason);
