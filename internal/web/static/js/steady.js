// Keeps a list still while agents write and the person acts, so that a click lands on the row that it was meant for.
import { lastWrite } from './api.js';
import { useRef, useState } from './ui.js';
/** @import { Load } from './load.js' */

/**
 * gone marks an item that the list no longer has. It keeps its place.
 * @template T
 * @typedef {{key: string, item: T, gone: boolean}} Row
 */

/**
 * Returns the rows in the order in which they were first shown, with their latest content.
 * waiting counts those that are new since, and catchUp lets them in. What comes with the person's own change is let in at once.
 * @template T
 * @param {Load<unknown>} load
 * @param {T[]|undefined} items Taken from the load's data.
 * @param {(item: T) => string} keyOf
 * @returns {{rows: Row<T>[], waiting: number, catchUp: () => void}}
 */
export function useSteady(load, items, keyOf) {
  const [catchUps, setCatchUps] = useState(0);
  const shown = useRef({ generation: '', ownChanges: 0, rows: /** @type {Row<T>[]} */ ([]), seenAt: new Map() });
  const before = shown.current;
  const latest = new Map(items?.map(item => [keyOf(item), item]));
  const seenAt = new Map([...latest.keys()].map(key => [key, before.seenAt.get(key) ?? performance.now()]));
  // The rows are taken anew whenever this changes.
  const generation = JSON.stringify([load.key, catchUps]);
  let rows = before.rows.map(({ key, item }) => ({ key, item: latest.get(key) ?? item, gone: !latest.has(key) }));
  if (generation !== before.generation || rows.length === 0) {
    rows = letIn([], latest, () => true);
  } else if (load.ownChanges !== before.ownChanges) {
    // The news of a write may be quicker than its reply, so its items may have been seen already.
    rows = letIn(rows, latest, key => seenAt.get(key) >= lastWrite.began);
  }
  shown.current = { generation, ownChanges: load.ownChanges, rows, seenAt };
  return { rows, waiting: latest.size - rows.filter(row => !row.gone).length, catchUp: () => setCatchUps(catchUps + 1) };
}

/**
 * Adds each welcome item before the row that follows it in the list. One that has moved up from the next page goes last.
 * @template T
 * @param {Row<T>[]} rows
 * @param {Map<string, T>} latest
 * @param {(key: string) => boolean} isWelcome
 */
function letIn(rows, latest, isWelcome) {
  const all = [...rows];
  let place = all.length;
  for (const [key, item] of [...latest].toReversed()) {
    const own = all.findIndex(row => row.key === key);
    if (own >= 0) place = own;
    else if (isWelcome(key)) all.splice(place, 0, { key, item, gone: false });
  }
  return all;
}
