// Picks the player's language, and fetches its catalogue.

const TAGS = ["en", "es", "fr", "de", "xx"];
const PREFERENCE = "liars-dice/language";

/**
 * What `examples/assemble` wrote for the language. English needs nothing.
 * @type {{ tag: string, messages: unknown, failure: string[] } | undefined}
 */
export let catalogue;

function preferred() {
  try {
    return localStorage.getItem(PREFERENCE);
  } catch {
    return null;
  }
}

// If it cannot be had, the page is in English.
export async function fetchCatalogue() {
  const wishes = [new URLSearchParams(location.search).get("lang"), preferred(), ...navigator.languages];
  const tag = wishes.map((wish) => wish?.toLowerCase().split(/[-_]/)[0] ?? "").find((it) => TAGS.includes(it));
  if (tag && tag !== "en") catalogue = await fetch(`${tag}.json`).then((it) => it.json()).catch(() => {});
  document.documentElement.lang = catalogue?.tag ?? "en";
  return catalogue;
}

/** @param {string} tag */
export function chooseLanguage(tag) {
  const address = new URL(location.href);
  try {
    localStorage.setItem(PREFERENCE, tag);
    address.searchParams.delete("lang");
  } catch {
    address.searchParams.set("lang", tag);
  }
  history.replaceState(history.state, "", address);
  location.reload();
}
