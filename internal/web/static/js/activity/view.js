// Every change, by day.
import { href, hrefOf, hrefWith, replace, useAddress } from '../address.js';
import { call } from '../api.js';
import { capital, clientName, clientsLike, count, daysAhead, nearDay, onTheClock } from '../format.js';
import { Choice, PeriodFilter, ProjectFilter, clientOptions } from '../lists/filters.js';
import { useLoad } from '../load.js';
import { Heading, NewItems } from '../parts/layout.js';
import { ListPager, usePage } from '../parts/pager.js';
import { Empty, loaded } from '../parts/states.js';
import { html, useRef } from '../ui.js';
import { useChanges } from './load.js';
import { ChangeRow } from './row.js';
/** @import { ActivityReply, ActivityRow } from 'calls' */

const pageSize = 30;

const periods = [
  ['', 'Any time'],
  ['today/', 'Today'],
  ['yesterday/yesterday', 'Yesterday'],
  ['7d/', 'In the last 7 days'],
  ['30d/', 'In the last 30 days'],
];

export function Activity() {
  const change = Number(useAddress().params.change);
  return change ? html`<${OneChange} key=${change} change=${change} />` : html`<${Changes} />`;
}

/** @param {{change: number}} props */
function OneChange({ change }) {
  const load = useLoad(() => call('activity', { change }), [change]);
  return html`
    <div class="sheet">
      <${Heading} title="One change"><a class="button" href=${href('activity')}>All activity</a><//>
      ${loaded(load, ({ rows: [row] }) => html`<ol class="rows"><${ChangeRow} row=${row} dated opened=${row.items > 0} /></ol>`)}
    </div>`;
}

function Changes() {
  const { id, project, client, since, until, captures } = useAddress().params;
  const { offset } = usePage(pageSize);
  const filters = { id, project, since, until, clients: client ? clientsLike(client) : [], captures: Boolean(captures) };
  const { load, catchUp } = useChanges(filters, { offset, limit: pageSize });
  // The list of clients stays while another page loads.
  const clients = useRef(/** @type {string[]} */ ([]));
  clients.current = load.data?.clients ?? clients.current;
  function showNewer() {
    catchUp();
    replace(hrefWith({ page: '' }));
    scrollTo(0, 0);
  }
  return html`
    <div class="sheet">
      <${Heading} title="Activity" purpose=${id ? html`<${OfItem} id=${id} />` : 'What has changed in this memory, and who changed it.'} />
      <div class="filters" role="group" aria-label="Filters">
        <${ProjectFilter} />
        <${Choice} label="Changed by" name="client" other=${clientName(client ?? '')}
          options=${[['', 'Anyone'], ...clientOptions(clients.current)]} />
        <${PeriodFilter} label="When" periods=${periods} />
      </div>
      <${NewItems} waiting=${load.data?.newer ?? 0} catchUp=${showNewer} />
      ${loaded(load, reply => html`
        <${Summary} reply=${reply} withCaptures=${Boolean(captures)} />
        ${reply.rows.length === 0 && html`<${NoChanges} isFiltered=${Boolean(id || project || client || since || until || offset)} />`}
        ${byDay(reply.rows).map(rows => html`<${Day} key=${rows[0].change} rows=${rows} />`)}
        <${ListPager} size=${pageSize} total=${reply.total} />`)}
    </div>`;
}

/** @param {{id: string}} props */
function OfItem({ id }) {
  const name = useLoad(() => call('cards', { ids: [id] }), [id]).data?.cards[0]?.name ?? 'one item';
  return html`The changes to <a href=${hrefOf(id)}>${name}</a>. <a href=${hrefWith({ id: '', page: '' })}>Show all changes</a>`;
}

/** @param {{reply: ActivityReply, withCaptures: boolean}} props */
function Summary({ reply: { total, captures }, withCaptures }) {
  const toggle = withCaptures ? 'Leave out saved chat turns' : `Also show ${count(captures, 'saved chat turn')}`;
  return total + captures > 0 && html`
    <p class="meta">
      ${count(total, 'change')}
      ${(withCaptures || captures > 0) && html`<a href=${hrefWith({ captures: withCaptures ? '' : 1, page: '' })}>${toggle}</a>`}
    </p>`;
}

/** @param {{isFiltered: boolean}} props */
const NoChanges = ({ isFiltered }) => isFiltered
  ? html`<${Empty} icon="activity" title="No change matches"><a href=${href('activity', { project: '' })}>Show all changes</a><//>`
  : html`<${Empty} icon="activity" title="Nothing has changed yet">Whatever you or your agents store will show here, and can be undone.<//>`;

/**
 * The day on the browser's clock.
 * @param {ActivityRow} row
 */
const dayOf = row => onTheClock(row.at).slice(0, 10);

/** @param {ActivityRow[]} rows */
function byDay(rows) {
  /** @type {ActivityRow[][]} */
  const days = [];
  rows.forEach((row, place) => {
    if (place === 0 || dayOf(row) !== dayOf(rows[place - 1])) days.push([]);
    days[days.length - 1].push(row);
  });
  return days;
}

/** @param {{rows: ActivityRow[]}} props */
function Day({ rows }) {
  const date = dayOf(rows[0]);
  const title = Math.abs(daysAhead(date)) <= 1 ? capital(nearDay(date)) : new Date(rows[0].at).toLocaleDateString(undefined, { dateStyle: 'full' });
  return html`
    <section class="day">
      <h2><a href=${hrefWith({ since: date, until: date, page: '' })} title="Show only this day">${title}</a></h2>
      <ol class="rows">${rows.map(row => html`<${ChangeRow} key=${row.change} row=${row} />`)}</ol>
    </section>`;
}
