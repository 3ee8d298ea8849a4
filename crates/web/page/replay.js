// Shows the verifier's replay page inside `host`. Its template has escaped every player's text.
//
// That page keeps its styles inline, which this page's policy forbids, so they are taken out and
// applied through the object model. A shadow root keeps them apart from this page's own.
/**
 * @param {HTMLElement} host
 * @param {string} page
 */
export function showReplay(host, page) {
  /** @type {(start: string, end: string) => string} */
  const between = (start, end) => page.slice(page.indexOf(start) + start.length, page.lastIndexOf(end));
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(between("<style>", "</style>").replace(/:root|^body/gm, ":host"));

  const root = host.attachShadow({ mode: "open" });
  root.adoptedStyleSheets = [sheet];
  root.innerHTML = between("<body>", "</body>").replaceAll(' style="', ' data-style="');
  /** @type {NodeListOf<HTMLElement>} */
  const styled = root.querySelectorAll("[data-style]");
  styled.forEach((part) => (part.style.cssText = part.dataset.style ?? ""));

  // The address's fragment belongs to this page, so links within the replay only scroll.
  root.addEventListener("click", (event) => {
    const link = /** @type {Element} */ (event.target).closest("a");
    if (!link) return;
    event.preventDefault();
    root.querySelector(link.hash)?.scrollIntoView();
  });
}
