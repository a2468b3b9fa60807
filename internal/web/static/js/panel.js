// The side panel: the chosen node, or else a summary of the memory.
import { latestChanges, namesOf, tool, wholeProperties } from './api.js';
import { chatsPart, latestChats, messagesPart } from './chats.js';
import { button, byId, draw, empty, h, nodeLink, part, quiet } from './dom.js';
import { count, dotted } from './format.js';
import { historyPart } from './history.js';
import { keepFresh } from './live.js';
import { nodeParts } from './nodeparts.js';
import { inPast, on, select, state } from './state.js';

const usualChanges = 8;
const details = h('div', { tabIndex: -1 }), talks = h('div', { tabIndex: -1 }), past = h('div', { tabIndex: -1 });
let changesShown = usualChanges, withEnded = false, shownId = '';

const refreshDetails = keepFresh('graph', async () => {
  const id = state.selected;
  const [data, build] = id ? await loadNode(id) : [state.overview, summary];
  if (id === state.selected) draw(details, [id, state.clocks, withEnded, data], build);
});

const refreshChats = keepFresh('graph', async () => {
  const id = state.selected, latest = await latestChats(id);
  if (id === state.selected) draw(talks, latest, () => chatsPart(latest));
});

// The journal is slower to read than the graph, so nothing waits for it.
const refreshHistory = keepFresh('graph', async () => {
  const id = state.selected;
  const page = await latestChanges(id, changesShown).catch(unlessMissing);
  const names = id ? undefined : await namesOf(page.changes.slice(0, 50).flatMap(c => c.ids.slice(0, 3)));
  if (id === state.selected) draw(past, [id, inPast(), page], () => page && historyPart(id ? 'History' : 'Recent changes', page, older, names));
});

function older() {
  changesShown *= 3;
  return refreshHistory();
}

function toggleEnded() {
  withEnded = !withEnded;
  return refreshDetails();
}

function summary() {
  const { overview } = state;
  const cluster = c => h('li.row', {}, nodeLink(c.key_members[0].id, c.label), h('span.quiet', {}, count(c.size, 'node')));
  return [
    h('header', {}, h('h2', {}, 'This memory'),
      quiet(overview ? dotted(count(overview.nodes, 'node'), count(overview.edges, 'edge'), 'facts included', overview.chats && count(overview.chats, 'chat')) : 'Counting…'),
      overview?.nodes > 0 && h('p', {}, 'Choose a node to see what is known of it. Double-click one to show its neighbours.')),
    overview?.communities.length > 0 && part('Clusters', h('ul', {}, overview.communities.map(cluster))),
  ];
}

/** @param {string} id */
async function loadNode(id) {
  const found = await tool('get_node', { id, include: ['edges', 'facts'], include_obsolete: withEnded, ...state.clocks }).catch(unlessMissing);
  if (!found) {
    const why = inPast() ? 'The memory did not hold it at that time.' : 'It has been deleted, or never was.';
    return [null, () => h('header', {}, empty('No such node', why), button('Back to the overview', () => select('')))];
  }
  if (found.node.id !== id && state.selected === id) select(found.node.id); // it was merged
  if (found.truncated && !inPast()) found.node.properties = await wholeProperties(id);
  const talk = found.chat && await tool('get_node', { id, include: ['messages'], ...state.clocks });
  const names = await namesOf((found.edges ?? []).flatMap(e => [e.source_id, e.target_id]), state.clocks);
  return [[found, talk, [...names]], () => [
    ...nodeParts(found, names, button(withEnded ? 'Hide ended' : 'Show ended', toggleEnded, 'plain')), talk && messagesPart(talk),
  ]];
}

/** @param {Error & {code?: string}} error */
function unlessMissing(error) {
  if (error.code !== 'not_found') throw error;
}

export function startPanel() {
  byId('panel').append(details, talks, past);
  on(['time', 'overview'], refreshDetails);
  on(['time'], refreshHistory);
  on(['time'], refreshChats);
  on(['route'], () => {
    if (state.selected === shownId) return;
    [shownId, changesShown, byId('panel').scrollTop] = [state.selected, usualChanges, 0];
    for (const later of [talks, past]) draw(later, null, () => null);
  });
}
