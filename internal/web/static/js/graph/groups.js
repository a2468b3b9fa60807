// Sorts the drawn nodes into the groups of the legend, each with a colour of its own.
import { capital, colourOf, nounOf } from '../format.js';
/** @import { DrawingReply, DrawnNode } from 'calls' */

/**
 * A note is drawn as a square.
 * @typedef {{name: string, colour: string, isNote: boolean}} Group
 */

const spareColours = ['#8d6e55', '#2f6f7e', '#c04fc0', '#4f8a3d', '#34478f', '#e0c030'];
const grey = '#8b93a5';

/**
 * Gives each name its usual colour. Where that is taken, it gets one that is still free.
 * @param {string[]} names
 * @param {Map<string, string>} [given] Colours that must stay. It is added to.
 * @param {string[]} [taken] By others.
 */
function distinctColours(names, given = new Map(), taken = []) {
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

/**
 * Returns the group of each node, by its id.
 * @param {DrawingReply} drawing
 * @param {Map<string, string>} folderColours Those given so far, so that none changes as folders come and go.
 * @returns {Map<string, Group>}
 */
export function groupsOf({ nodes, types }, folderColours) {
  const typeColours = distinctColours(types);
  distinctColours([...new Set(nodes.flatMap(node => node.folder ?? []))].sort(), folderColours, [...typeColours.values()]);
  /** @param {DrawnNode} node @returns {Group} */
  const groupOf = node => ({
    name: node.folder ? `Notes in ${node.folder}` : capital(nounOf(node)),
    colour: (node.folder ? folderColours.get(node.folder) : typeColours.get(node.type)) ?? grey,
    isNote: node.class === 'note',
  });
  return new Map(nodes.map(node => [node.id, groupOf(node)]));
}

/**
 * Each group once: things before notes, and then by name.
 * @param {Map<string, Group>} groups
 */
export function legendOf(groups) {
  const byName = new Map([...groups.values()].map(group => [group.name, group]));
  return [...byName.values()].sort((a, b) => Number(a.isNote) - Number(b.isNote) || a.name.localeCompare(b.name));
}
