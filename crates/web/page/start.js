// Nothing is imported beforehand, so that this runs whichever other file fails to load.
const fetched = import("./language.js").then((it) => it.fetchCatalogue());

async function load() {
  // @ts-expect-error: the build makes this file.
  const [game] = await Promise.all([import("./liars_dice_web.js"), import("./taps.js"), import("./translation.js")]);
  for (const link of document.querySelectorAll("link")) {
    if (link.rel === "stylesheet" && !link.sheet?.cssRules.length) throw new Error(`${link.href} did not load`);
  }
  const [catalogue] = await Promise.all([fetched, game.default()]);
  if (catalogue) game.speak(catalogue.tag, JSON.stringify(catalogue.messages));
  return game;
}

/** @param {unknown} error */
async function showFailure(error) {
  console.error(error);
  const translated = (await fetched.catch(() => undefined))?.failure;
  document.body.replaceChildren(/** @type {HTMLTemplateElement} */ (document.getElementById("failure")).content);
  document.querySelectorAll("main > *").forEach((part, at) => (part.textContent = translated?.[at] ?? part.textContent));
  document.querySelector("button")?.addEventListener("click", () => location.reload());
}

load().then((game) => game.run(), showFailure);
