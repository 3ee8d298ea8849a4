// A browser's translator puts nodes of its own in place of the page's text, so that the page would go
// on changing nodes that are no longer shown. Before the page changes an element, the translator's
// work in it is undone. The translator then does that element again.

/** @type {WeakMap<Node, MutationRecord[]>} */
const foreignChanges = new WeakMap();
/** @type {WeakMap<Node, Node>} */
const formerParents = new WeakMap();

/** @param {MutationRecord[]} records */
function note(records) {
  for (const record of records) {
    foreignChanges.set(record.target, [...(foreignChanges.get(record.target) ?? []), record]);
    record.removedNodes.forEach((node) => formerParents.set(node, record.target));
  }
}

const observer = new MutationObserver(note);
observer.observe(/** @type {Node} */ (document.getElementById("page")), { childList: true, subtree: true });

const { insertBefore, removeChild } = Node.prototype;

/** @param {Node} parent */
function undo(parent) {
  for (const { addedNodes, removedNodes, nextSibling } of foreignChanges.get(parent)?.reverse() ?? []) {
    addedNodes.forEach((node) => node.parentNode === parent && removeChild.call(parent, node));
    const next = nextSibling?.parentNode === parent ? nextSibling : null;
    removedNodes.forEach((node) => insertBefore.call(parent, node, next));
  }
  foreignChanges.delete(parent);
}

// A translator runs apart from the page's scripts, so only the page's own changes come through here.
/**
 * @param {Function} change
 * @param {(node: Node) => Node | null | undefined} changed
 */
function onOriginal(change, changed) {
  /** @this {Node} */
  return function (/** @type {unknown[]} */ ...values) {
    note(observer.takeRecords());
    const parent = changed(this);
    if (parent) undo(parent);
    const result = change.apply(this, values);
    observer.takeRecords();
    return result;
  };
}

for (const name of /** @type {const} */ (["appendChild", "insertBefore", "removeChild"])) {
  Node.prototype[name] = onOriginal(Node.prototype[name], (node) => node);
}
const text = /** @type {{ set: Function }} */ (Object.getOwnPropertyDescriptor(Node.prototype, "nodeValue"));
const set = onOriginal(text.set, (node) => formerParents.get(node) ?? node.parentNode);
Object.defineProperty(Node.prototype, "nodeValue", { set });
