// Decides which part of the memory the graph shows.
import { excerpt, tool } from './api.js';
import { drawnNode, markChosen, paint, reveal } from './canvas.js';
import { isTalk } from './chats.js';
import { button, byId, draw, empty, h } from './dom.js';
import { addNode } from './edits.js';
import { hint } from './hint.js';
import { coalesced } from './live.js';
import { emit, inPast, mayEdit, on, select, state } from './state.js';
import { cover } from './time.js';
/** @import { Mention } from './types.js' */

const atFirst = 60, unasked = 150, atMost = 300;
/** The ids must fit in an address, and the nodes in one reply with the neighbours that it adds. */
const mostBytes = 40_000;

/** The nodes to show whenever they hold, the oldest choice first, with the bytes that each takes. @type {Map<string, number>} */
const wanted = new Map();
/** Those that the user has hidden, which a change must not bring back. @type {Set<string>} */
const hidden = new Set();
/** The work for the next refresh. */
let next = { restart: true, expand: '', touched: [] };
/** @type {number|undefined} */
let seenChange;

/** @param {string} id */
function want(id) {
  const bytes = wanted.get(id) ?? 0;
  wanted.delete(id);
  wanted.set(id, bytes);
}

/** @param {Mention} node */
const bytesOf = node => new Blob([JSON.stringify({ ...node, id: encodeURIComponent(node.id) })]).size;

/** Lets go of the earliest choices, until the rest fit. */
function makeRoom() {
  let total = [...wanted.values()].reduce((sum, bytes) => sum + bytes, 0);
  for (const [id, bytes] of wanted) {
    if (wanted.size <= atMost && total <= mostBytes) return;
    wanted.delete(id);
    total -= bytes;
  }
}

const refresh = coalesced(async () => {
  if (state.view !== 'graph') return;
  const { expand, touched } = next, restart = next.restart && state.overview !== undefined;
  next = { restart: next.restart && !restart, expand: '', touched: [] };
  let more = expand ? { expand: [expand] } : {};
  if (restart) {
    const { communities, newest_unlinked: alone = [] } = state.overview;
    const keys = [...communities.flatMap(c => c.key_members.slice(0, 2)), ...alone].map(n => n.id);
    wanted.clear();
    hidden.clear();
    keys.forEach(want);
    more = { expand: keys, depth: 3, add: atFirst - keys.length };
  }
  if (state.selected) want(state.selected);
  makeRoom();
  const shown = await excerpt({ ids: [...wanted.keys(), ...touched], ...more, ...state.clocks });
  shown.nodes = shown.nodes.filter(n => wanted.has(n.id) || (n.type !== '_fact' && (!isTalk(n) || (expand && !touched.includes(n.id)))));
  shown.nodes.forEach(n => wanted.set(n.id, bytesOf(n)));
  paint(shown, restart);
  cover(shown);
  if (expand && !restart) reveal(drawnNode(expand).closedNeighborhood());
  draw(byId('blank'), [shown.nodes.length > 0, state.overview?.nodes, inPast()], () => !shown.nodes.length && blank());
});

/** Shows the nodes that the newest changes touched, while there is room for them. */
const showNews = coalesced(async () => {
  seenChange ??= state.change;
  if (state.view !== 'graph') return;
  const since = seenChange;
  seenChange = state.change;
  if (!(seenChange > since) || wanted.size >= unasked) return;
  const { changes } = await tool('history', { limit: 10 });
  const ids = changes.filter(c => c.change > since).flatMap(c => c.ids.slice(0, 5));
  request({ touched: [...next.touched, ...ids.filter(id => !hidden.has(id))] });
}, 1);

function blank() {
  if (!state.overview) return empty('Surveying the memory…', 'You can search meanwhile.');
  if (inPast()) return empty('Nothing at that time', 'Move the slider, or go back to now.');
  if (state.overview.nodes || state.overview.chats) return empty('Nothing on show', 'Search for a node, or go back to the overview.');
  const advice = empty('This memory is empty', 'Connect an agent with ', hint('install CLIENT'), ' and ask it to remember something. It will appear here at once.');
  if (mayEdit()) advice.append(h('p', {}, button('Add the first node', addNode, 'primary')));
  return advice;
}

/** @param {Partial<typeof next>} work */
function request(work) {
  Object.assign(next, work);
  return refresh();
}

// Finding clusters is the dearest read, so under a stream of writes it rests.
const survey = coalesced(async () => {
  if (state.view !== 'graph' || (state.overview && state.selected && !next.restart)) return;
  const wasEmpty = !state.overview?.nodes;
  state.overview = await tool('overview');
  emit('overview');
  // On a large memory it may come when the user has begun to explore, and must not sweep that away.
  if (wanted.size && state.overview.nodes > atMost) next.restart = false;
  else if (wasEmpty) request({ restart: true });
}, 5);

/** @param {string} id */
export const expand = id => request({ expand: id });

/** @param {string} id */
export function hide(id) {
  wanted.delete(id);
  hidden.add(id);
  select('');
}

export async function restart() {
  select('');
  state.overview = await tool('overview');
  emit('overview');
  await request({ restart: true });
}

export function startShowing() {
  const follow = () => {
    const node = drawnNode(state.selected);
    markChosen();
    reveal(node);
    request(node.empty() ? { expand: state.selected } : {});
  };
  on(['route'], follow);
  on(['change'], refresh);
  on(['route', 'change'], showNews);
  on(['time'], () => request({ expand: state.selected }));
  on(['route', 'change'], survey);
  follow();
  showNews();
  survey();
}
