// Who is using the memory now, and who did lately.
import { call } from '../api.js';
import { clientName, count, day, moment } from '../format.js';
import { useLoad } from '../load.js';
import { ItemLink } from '../parts/layout.js';
import { loaded } from '../parts/states.js';
import { html } from '../ui.js';
import { Section } from './section.js';
/** @import { HttpserverClientsReply, HttpserverShownClient, HttpserverStatusReply, RecentClient } from 'calls' */

/** @param {string} time */
function ago(time) {
  const minutes = Math.floor((Date.now() - Date.parse(time)) / 60_000);
  if (minutes < 1) return 'just now';
  if (minutes < 60) return `${count(minutes, 'minute')} ago`;
  return minutes < 24 * 60 ? `${count(Math.floor(minutes / 60), 'hour')} ago` : `on ${day(time)}`;
}

/** @param {{status: HttpserverStatusReply}} props */
export function Clients({ status }) {
  const load = useLoad(() => call('clients', {}), [], { live: false, every: 2000 });
  const isShared = status.memory.bytes === undefined;
  return html`
    <${Section} title="Connected now" purpose=${isShared && 'Clients of other computers show only once they have changed something.'}>
      ${loaded(load, reply => html`
        <${Connected} clients=${reply.clients.filter(client => client.connected)} />
        <${Lately} others=${latelyActive(reply, status.recent_clients)} />`)}
    <//>`;
}

/** @param {{clients: HttpserverShownClient[]}} props */
function Connected({ clients }) {
  if (!clients.length) return html`<p class="quiet">No client is connected. One shows here while it runs with this memory.</p>`;
  return html`<ul class="lines">${clients.map(client => html`<${Client} client=${client} />`)}</ul>`;
}

/** @param {{client: HttpserverShownClient}} props */
const Client = ({ client }) => html`
  <li>
    <div class="spread">
      <p><span class="dot live" /><strong>${clientName(client.name)}</strong> ${client.read_only && html`<span class="tag">Only reads</span>`}</p>
      <span class="quiet">Active ${ago(client.last_active)}</span>
    </div>
    <p class="meta">
      ${client.project && html`<span>Working on <${ItemLink} to=${client.project} /></span>`}
      ${!client.project && client.folder && client.folder !== '/' && html`<span>In ${client.folder}</span>`}
      ${client.over_http && html`<span>Over HTTP${client.address && ` from ${client.address}`}</span>`}
      <span>Since ${moment(client.since)}</span>
    </p>
  </li>`;

/** @typedef {{name: string, at: string, how: string}} Trace */

/**
 * The latest trace of each client that is not connected.
 * @param {HttpserverClientsReply} reply
 * @param {RecentClient[]} writers
 * @returns {Trace[]}
 */
function latelyActive({ clients, hooks }, writers) {
  const most = 8;
  const connected = new Set(clients.filter(client => client.connected).map(client => clientName(client.name)));
  const traces = [
    ...hooks.map(hook => ({ name: hook.name, at: hook.last_active, how: 'Through its hooks' })),
    ...clients.map(client => ({ name: client.name, at: client.last_active, how: 'Over HTTP' })),
    ...writers
      .filter(({ name }) => name !== 'page' && name !== 'upkeep')
      .map(({ name, last_at }) => ({ name, at: last_at, how: 'Changed something' })),
  ].toSorted((a, b) => Date.parse(b.at) - Date.parse(a.at));
  const byName = Map.groupBy(traces, trace => clientName(trace.name));
  return [...byName].filter(([name]) => !connected.has(name)).map(([name, [latest]]) => ({ ...latest, name })).slice(0, most);
}

/** @param {{others: Trace[]}} props */
const Lately = ({ others }) => others.length > 0 && html`
  <h3>Active lately</h3>
  <ul class="lines">
    ${others.map(({ name, at, how }) => html`<li class="spread"><span>${name}</span><span class="quiet">${how} ${ago(at)}</span></li>`)}
  </ul>`;
