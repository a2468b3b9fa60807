// Keeps a list still while agents write, so that a click lands on the row that it was meant for.
import { useRef, useState } from './ui.js';
/** @import { Load } from './load.js' */

/**
 * gone marks an item that the list no longer has. It keeps its place.
 * @template T
 * @typedef {{key: string, item: T, gone: boolean}} Row
 */

/**
 * Returns the rows in the order in which they were first shown, with their latest content.
 * waiting counts those that are new since, and catchUp lets them in. The person's own change does so too, unless followOwn is false.
 * @template T
 * @param {Load<unknown>} load
 * @param {T[]|undefined} items Taken from the load's data.
 * @param {(item: T) => string} keyOf
 * @param {{followOwn?: boolean}} [options]
 * @returns {{rows: Row<T>[], waiting: number, catchUp: () => void}}
 */
export function useSteady(load, items, keyOf, { followOwn = true } = {}) {
  const [catchUps, setCatchUps] = useState(0);
  const shown = useRef({ generation: '', rows: /** @type {Row<T>[]} */ ([]) });
  const latest = new Map(items?.map(item => [keyOf(item), item]));
  // The rows are taken anew whenever this changes.
  const generation = JSON.stringify([load.key, catchUps, followOwn && load.ownChanges]);
  const startsAnew = generation !== shown.current.generation || shown.current.rows.length === 0;
  const rows = startsAnew
    ? [...latest].map(([key, item]) => ({ key, item, gone: false }))
    : shown.current.rows.map(({ key, item }) => ({ key, item: latest.get(key) ?? item, gone: !latest.has(key) }));
  shown.current = { generation, rows };
  return { rows, waiting: latest.size - rows.filter(row => !row.gone).length, catchUp: () => setCatchUps(catchUps + 1) };
}
