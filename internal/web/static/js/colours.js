// The colours of types, which are the same in every view.
import { call } from './api.js';
import { words } from './format.js';
import { useLoad } from './load.js';
import { Store, useStore } from './store.js';
import { useLayoutEffect } from './ui.js';

const palette = ['#5b6ee8', '#1fa391', '#e8913a', '#d9608c', '#9366d6', '#3b9fd8', '#86a832', '#d4584b', '#b8932a'];
const spareColours = ['#8d6e55', '#2f6f7e', '#c04fc0', '#4f8a3d', '#34478f', '#e0c030'];

/**
 * A colour that depends on the name alone, and so is the same at every load.
 * @param {string} name
 */
function colourOf(name) {
  const hash = [...name].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 1_000_003, 0);
  return palette[hash % palette.length];
}

/**
 * Gives each name its usual colour. Where that is taken, it gets one that is still free.
 * @param {string[]} names
 * @param {Map<string, string>} [given] Colours that must stay. It is added to.
 * @param {string[]} [taken] By others.
 */
export function distinctColours(names, given = new Map(), taken = []) {
  const isUnused = (/** @type {string} */ colour) => ![...given.values()].includes(colour);
  const isFree = (/** @type {string} */ colour) => isUnused(colour) && !taken.includes(colour);
  for (const name of names) {
    if (!given.has(name) && isFree(colourOf(name))) given.set(name, colourOf(name));
  }
  for (const name of names.filter(name => !given.has(name))) {
    const others = Array.from({ length: 40 }, (_, i) => colourOf(name + i));
    given.set(name, [...others, ...spareColours].find(isFree) ?? others.find(isUnused) ?? colourOf(name));
  }
  return given;
}

/** The colour of each type of thing that the memory holds. */
export const typeColours = new Store(/** @type {Map<string, string>} */ (new Map()));

/** Keeps typeColours in step with the memory. */
export function useTypeColours() {
  const types = useLoad(() => call('drawing', {}), []).data?.types;
  useLayoutEffect(() => {
    if (types) typeColours.value = distinctColours(types);
  }, [JSON.stringify(types)]);
}

/**
 * Loregraph's own types, such as _project, have the colour of the user's.
 * @param {string} type
 */
export function useColourOf(type) {
  const colours = useStore(typeColours);
  return colours.get(type) ?? colours.get(words(type)) ?? colourOf(type);
}
