// Shows the verifier's replay inside `host`. Its template has escaped every player's text.
/**
 * @param {HTMLElement} host
 * @param {string} style
 * @param {string} body
 */
export function showReplay(host, style, body) {
  // A shadow root keeps the two pages' styles apart. The sheet is linked, since the policy forbids
  // an inline one and Safari before 16.4 cannot construct one. A blob needs no network.
  const root = host.attachShadow({ mode: "open" });
  const sheet = document.createElement("link");
  sheet.rel = "stylesheet";
  sheet.href = URL.createObjectURL(new Blob([style], { type: "text/css" }));
  sheet.onload = sheet.onerror = () => {
    URL.revokeObjectURL(sheet.href);
    sheet.insertAdjacentHTML("afterend", body);
  };
  root.append(sheet);

  // The address's fragment belongs to this page, so links within the replay only scroll.
  root.addEventListener("click", (event) => {
    const link = /** @type {Element} */ (event.target).closest("a");
    if (!link) return;
    event.preventDefault();
    root.querySelector(link.hash)?.scrollIntoView();
  });
}
