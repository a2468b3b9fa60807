// What sets the lists apart: their nodes, their filters and their words.
/** @import { Card } from 'calls' */
/** @import { Option } from './filters.js' */

/**
 * A list without orders is a search, and goes by how well its items match.
 * @typedef {object} Listing
 * @property {string} view
 * @property {string} noun
 * @property {string} plural
 * @property {Card['class'][]} classes
 * @property {string} clientLabel
 * @property {string} timeLabel
 * @property {string} [nameBox] The label of the box that narrows the list as one types.
 * @property {'kind'|'type'} [groupedBy]
 * @property {Option[]} [statuses]
 * @property {Option[]} [orders]
 */

/** @type {Option[]} */
const byAge = [['newest', 'Newest first'], ['oldest', 'Oldest first']];

/** @type {Option[]} */
const plainStatuses = [['', 'Current'], ['ended', 'Ended'], ['all', 'Current or not']];

/** @type {Listing} */
export const facts = {
  view: 'facts',
  noun: 'fact',
  plural: 'facts',
  classes: ['fact'],
  clientLabel: 'Stored by',
  timeLabel: 'Learned',
  nameBox: 'Filter by words',
  groupedBy: 'kind',
  statuses: [
    ['', 'Current'], ['open', 'Open tasks'], ['upcoming', 'Coming up'], ['done', 'Done tasks'], ['replaced', 'Replaced'],
    ['retracted', 'Retracted or expired'], ['ended', 'All that ended'], ['all', 'Current or not'],
  ],
  orders: [...byAge, ['date', 'By date']],
};

/** @type {Listing} */
export const things = {
  view: 'things',
  noun: 'thing',
  plural: 'things',
  classes: ['thing'],
  clientLabel: 'Stored by',
  timeLabel: 'Added',
  nameBox: 'Filter by name',
  groupedBy: 'type',
  statuses: plainStatuses,
  orders: [['name', 'By name'], ...byAge],
};

/** @type {Listing} */
export const notes = {
  view: 'notes',
  noun: 'note',
  plural: 'notes',
  classes: ['note'],
  clientLabel: 'Stored by',
  timeLabel: 'Changed',
  nameBox: 'Filter by title',
  orders: [...byAge, ['name', 'By title']],
};

/** @type {Listing} */
export const chats = {
  view: 'chats',
  noun: 'chat',
  plural: 'chats',
  classes: ['chat'],
  clientLabel: 'Held in',
  timeLabel: 'When',
  nameBox: 'Filter by title',
  orders: [...byAge, ['name', 'By title']],
};

const asSearch = { view: 'search', noun: 'match', plural: 'matches', nameBox: undefined, orders: undefined };

/**
 * The searches, by the address's parameter "in".
 * @type {Map<string, Listing>}
 */
export const searches = new Map([
  ['', { ...asSearch, classes: [], clientLabel: 'Client', timeLabel: 'When', statuses: plainStatuses }],
  ['facts', { ...facts, ...asSearch }],
  ['things', { ...things, ...asSearch }],
  ['notes', { ...notes, ...asSearch, classes: ['note', 'passage'] }],
  ['chats', { ...chats, ...asSearch, classes: ['chat', 'message'] }],
]);
