// Back closes a sheet, and asks before it leaves a table. For that, a spare entry with the same
// address lies on top of the browser's history.

/** @type {(() => void) | undefined} */
let askToLeave;
let guarded = "";

export function catchBack() {
  guarded = location.href;
  if (!history.state?.isSpare) history.pushState({ isSpare: true }, "");
}

// With no `ask`, Back leaves the screen again.
/** @param {() => void} [ask] */
export function askOnBack(ask) {
  askToLeave = ask;
  if (ask) catchBack();
}

addEventListener("popstate", () => {
  if (location.href !== guarded) guarded = "";
  if (!guarded || history.state?.isSpare) return;
  const sheet = [...document.querySelectorAll("dialog")].filter((dialog) => dialog.open).pop();
  if (!sheet && !askToLeave) return history.back();
  catchBack();
  if (sheet) sheet.close();
  else askToLeave?.();
});
