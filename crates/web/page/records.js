// Named records of bytes in IndexedDB. A failure rejects with the browser's own exception.

const STORE = "records";
/** @type {Promise<IDBDatabase>} */
let connection;

/** @returns {Promise<IDBDatabase>} */
function connect() {
  return new Promise((resolve, reject) => {
    const request = indexedDB.open("liars-dice", 1);
    request.onupgradeneeded = () => request.result.createObjectStore(STORE);
    request.onerror = () => reject(request.error);
    request.onsuccess = () => {
      request.result.onversionchange = () => request.result.close();
      resolve(request.result);
    };
  });
}

// Runs `work` in one transaction, and returns once that is on the disk.
/**
 * @template T
 * @param {IDBTransactionMode} mode
 * @param {(store: IDBObjectStore, transaction: IDBTransaction) => T} work
 * @returns {Promise<T>}
 */
async function transact(mode, work) {
  const begin = async () => (await connection).transaction(STORE, mode, { durability: "strict" });
  // There is no connection at first, and a browser may close one, as when it clears a site's data.
  const transaction = await begin().catch(() => ((connection = connect()), begin()));
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(result);
    transaction.onabort = () => {
      // Safari loses its connection in the background, and says so only in this way.
      if (transaction.error?.name === "UnknownError") transaction.db.close();
      reject(transaction.error ?? new Error("aborted"));
    };
    const result = work(transaction.objectStore(STORE), transaction);
  });
}

// A name that ends with a slash stands for every record whose name begins with it.
/** @param {string} name */
const named = (name) => IDBKeyRange.bound(name, name.endsWith("/") ? name + "\uffff" : name);

/** @param {string} name */
export async function read(name) {
  const [names, values] = await transact("readonly", (store) => [
    store.getAllKeys(named(name)),
    store.getAll(named(name)),
  ]);
  return names.result.map((name, index) => [name, values.result[index]]);
}

// Says whether the changes were made. With a `guard`, they are made only if that record holds the
// `expected` bytes, or is absent when none are expected.
/**
 * @param {string[]} deletions
 * @param {[string, Uint8Array][]} puts
 * @param {string} [guard]
 * @param {Uint8Array} [expected]
 */
export async function commit(deletions, puts, guard, expected) {
  let made = false;
  await transact("readwrite", (store, transaction) => {
    const change = () => {
      deletions.forEach((name) => store.delete(named(name)));
      puts.forEach(([name, bytes]) => store.put(bytes, name));
      transaction.commit();
      made = true;
    };
    if (guard === undefined) return change();
    const held = store.get(guard);
    held.onsuccess = () => indexedDB.cmp(held.result ?? 0, /** @type {any} */ (expected) ?? 0) === 0 && change();
  });
  return made;
}

// Adds a record that must be new, and says whether the record `after` was there meanwhile. Unlike a
// guarded `commit`, it sends all its requests at once, which spares a round trip to the database.
/**
 * @param {string} name
 * @param {Uint8Array} bytes
 * @param {string} after
 */
export async function append(name, bytes, after) {
  const [added, found] = await transact("readwrite", (store, transaction) => {
    const sent = [store.add(bytes, name), store.count(after)];
    transaction.commit();
    return sent;
  });
  // A request that fails after `commit` does not abort its transaction in every browser.
  if (added.error) throw added.error;
  return found.result === 1;
}
