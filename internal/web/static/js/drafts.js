// Keeps what the person has typed and not saved, in the browser, through a reload or a restart of the server.
import { parse } from './json.js';
import { memoryId } from './session.js';
import { useMemo, useState } from './ui.js';

const prefix = 'loregraph:draft:';
const life = 7 * 86_400_000;

/** @param {string} key @returns {{at: number, value: unknown}|undefined} */
function stored(key) {
  const text = localStorage.getItem(key);
  try {
    return text ? /** @type {{at: number, value: unknown}} */ (parse(text)) : undefined;
  } catch {
    return undefined; // a damaged draft must not stop the page
  }
}

const draftKeys = () => Object.keys(localStorage).filter(key => key.startsWith(prefix));

/** @param {string} name */
const keyOf = name => `${prefix}${memoryId()}:${name}`;

/** @param {string} name */
export const hasDraft = name => localStorage.getItem(keyOf(name)) !== null;

/** For signing out, and for erasing: a draft may hold what was erased. */
export function dropDrafts() {
  draftKeys().forEach(key => localStorage.removeItem(key));
}

export function dropOldDrafts() {
  draftKeys().filter(key => Date.now() - (stored(key)?.at ?? 0) > life).forEach(key => localStorage.removeItem(key));
}

/**
 * Like useState, but the value lasts until drop is called. restored says that it was typed earlier.
 * @template T
 * @param {string} name Such as "correct:ID".
 * @param {T} initial
 * @returns {{value: T, set: (value: T) => void, drop: () => void, restored: boolean}}
 */
export function useDraft(name, initial) {
  const key = keyOf(name);
  const draft = useMemo(() => ({ kept: stored(key), restored: localStorage.getItem(key) !== null }), [key]);
  const [, redraw] = useState({});
  return {
    value: draft.kept ? /** @type {T} */ (draft.kept.value) : initial,
    restored: draft.restored,
    set(value) {
      draft.kept = { at: Date.now(), value };
      redraw({});
      try {
        localStorage.setItem(key, JSON.stringify(draft.kept));
      } catch {
        localStorage.removeItem(key); // it is too long for the browser's store, and an older text would mislead
      }
    },
    drop() {
      Object.assign(draft, { kept: undefined, restored: false });
      localStorage.removeItem(key);
      redraw({});
    },
  };
}
