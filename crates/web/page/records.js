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
    transaction.onabort = () => reject(transaction.error ?? new Error("aborted"));
    const result = work(transaction.objectStore(STORE), transaction);
  });
}

/** @param {string} prefix */
const startingWith = (prefix) => IDBKeyRange.bound(prefix, prefix + "\uffff");

/** @param {string} prefix */
export async function read(prefix) {
  const [names, values] = await transact("readonly", (store) => [
    store.getAllKeys(startingWith(prefix)),
    store.getAll(startingWith(prefix)),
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
      deletions.forEach((prefix) => store.delete(startingWith(prefix)));
      puts.forEach(([name, bytes]) => store.put(bytes, name));
      transaction.commit();
      made = true;
    };
    if (guard === undefined) return change();
    const held = store.get(guard);
    held.onsuccess = () => String(held.result) === String(expected) && change();
  });
  return made;
}

// Adds one record unless the record `barrier` exists, and gives what `guard` held meanwhile. Unlike
// a guarded `commit`, it sends all its requests at once, which spares a round trip to the database.
/**
 * @param {string} name
 * @param {Uint8Array} bytes
 * @param {string} barrier
 * @param {string} guard
 */
export async function append(name, bytes, barrier, guard) {
  const requests = await transact("readwrite", (store, transaction) => {
    const sent = [store.add(bytes, barrier), store.delete(barrier), store.add(bytes, name), store.get(guard)];
    transaction.commit();
    return sent;
  }).catch((error) => (error.name === "ConstraintError" ? [] : Promise.reject(error)));
  return requests.some((request) => request.error) ? undefined : requests.at(-1)?.result;
}
