// Sorts the drawn nodes into the groups of the legend, each with a colour of its own.
import { distinctColours, typeColours } from '../colours.js';
import { capital, nounOf } from '../format.js';
/** @import { DrawingReply, DrawnNode } from 'calls' */

/**
 * A note is drawn as a square.
 * @typedef {{name: string, colour: string, isNote: boolean}} Group
 */

const grey = '#8b93a5';

/**
 * Returns the group of each node, by its id.
 * @param {DrawingReply} drawing
 * @param {Map<string, string>} folderColours Those given so far, so that none changes as folders come and go.
 * @returns {Map<string, Group>}
 */
export function groupsOf({ nodes, types }, folderColours) {
  const colours = distinctColours(types, new Map(typeColours.value));
  distinctColours([...new Set(nodes.flatMap(node => node.folder ?? []))].sort(), folderColours, [...colours.values()]);
  /** @param {DrawnNode} node @returns {Group} */
  const groupOf = node => ({
    name: node.folder ? `Notes in ${node.folder}` : capital(nounOf(node)),
    colour: (node.folder ? folderColours.get(node.folder) : colours.get(node.type)) ?? grey,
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
