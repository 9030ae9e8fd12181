/** Profiles that outlast a reload, in the browser's own storage. */
import type { Bytes } from "../base/bytes.ts";

export interface Stored {
  title: string;
  bytes: Bytes;
}

const TABLE = "profiles";
const KEY = "baseline";

async function inStore<T>(use: (store: IDBObjectStore) => IDBRequest<T>): Promise<T> {
  const opening = indexedDB.open("elm-impact");
  opening.onupgradeneeded = () => opening.result.createObjectStore(TABLE);
  await new Promise((resolve, reject) =>
    Object.assign(opening, { onsuccess: resolve, onerror: () => reject(opening.error!) }),
  );
  try {
    const transaction = opening.result.transaction(TABLE, "readwrite");
    const request = use(transaction.objectStore(TABLE));
    await new Promise((resolve, reject) =>
      Object.assign(transaction, { oncomplete: resolve, onabort: () => reject(transaction.error!) }),
    );
    return request.result;
  } finally {
    opening.result.close();
  }
}

export const storeBaseline = (baseline: Stored): Promise<unknown> => inStore((store) => store.put(baseline, KEY));
export const storedBaseline = (): Promise<Stored | undefined> =>
  inStore((store) => store.get(KEY) as IDBRequest<Stored | undefined>);
export const forgetBaseline = (): Promise<undefined> => inStore((store) => store.delete(KEY));
