// The home page: what is open, what is coming, what is new, and what an agent is told.
import { clocks, href, inPast, useAddress } from '../address.js';
import { call } from '../api.js';
import { openNewFact } from '../forms/actions.js';
import { ProjectFilter } from '../lists/filters.js';
import { SteadyList } from '../lists/row.js';
import { useLoad } from '../load.js';
import { Button } from '../parts/button.js';
import { Heading, NewItems } from '../parts/layout.js';
import { Empty, loaded } from '../parts/states.js';
import { useMayEdit } from '../session.js';
import { useSteady } from '../steady.js';
import { html } from '../ui.js';
import { Briefing } from './briefing.js';
/** @import { Card } from 'calls' */
/** @import { Params } from '../address.js' */
/** @import { Row } from '../steady.js' */

/**
 * A short list of facts. filter opens the whole of it in the view Facts.
 * @typedef {{title: string, none: string, filter: Params}} Shelf
 */

/** @type {Shelf[]} */
const shelves = [
  { title: 'Open tasks', none: 'Nothing is open', filter: { status: 'open' } },
  { title: 'Coming up', none: 'Nothing is coming up', filter: { status: 'upcoming' } },
  { title: 'Learned lately', none: 'Nothing has been learned', filter: {} },
];

/** @param {string} [project] */
async function loadHome(project) {
  const common = { classes: ['fact'], project, ...clocks() };
  /** @param {'open'|'upcoming'} status */
  const inAll = async status => project ? (await call('browse', { ...common, project: '', status, limit: 1 })).total : 0;
  const [briefing, totalsInAll, ...lists] = await Promise.all([
    call('show_briefing', { project, ...clocks() }),
    Promise.all([inAll('open'), inAll('upcoming')]),
    call('browse', { ...common, status: 'open', order: 'date', limit: 5 }),
    call('browse', { ...common, status: 'upcoming', order: 'date', limit: 4 }),
    call('browse', { ...common, limit: 15 }),
  ]);
  // What is listed as a task or an event is left out of "Learned lately".
  const told = new Set([...lists[0].cards, ...lists[1].cards].map(card => card.id));
  lists[2].cards = lists[2].cards.filter(card => !told.has(card.id)).slice(0, 6);
  return { briefing, lists, elsewhere: lists.map((list, i) => Math.max(0, (totalsInAll[i] ?? 0) - list.total)) };
}

export function Home() {
  const { project } = useAddress().params;
  const mayEdit = useMayEdit();
  const load = useLoad(() => loadHome(project), [project]);
  const open = useSteady(load, load.data?.lists[0].cards, card => card.id);
  const coming = useSteady(load, load.data?.lists[1].cards, card => card.id);
  const latest = useSteady(load, load.data?.lists[2].cards, card => card.id);
  const steady = [open, coming, latest];
  const today = new Date().toLocaleDateString(undefined, { weekday: 'long', day: 'numeric', month: 'long' });
  return html`
    <div class="sheet wide home">
      <${Heading} title="What your agents know" purpose=${!inPast() && today}>
        <div class="filters"><${ProjectFilter} /></div>
        ${mayEdit && html`<${Button} kind="primary" icon="plus" onClick=${() => openNewFact()}>New fact<//>`}
      <//>
      <${NewItems} waiting=${open.waiting + coming.waiting + latest.waiting} catchUp=${() => steady.forEach(list => list.catchUp())} />
      ${loaded(load, ({ briefing, lists, elsewhere }) => briefing.is_empty ? html`<${Welcome} />` : html`
        <div class="home-columns">
          <div class="home-shelves">
            ${shelves.map((shelf, i) => html`<${ShelfList} shelf=${shelf} rows=${steady[i].rows} total=${lists[i].total} elsewhere=${elsewhere[i]} />`)}
          </div>
          <${Briefing} load=${load} briefing=${briefing} />
        </div>`)}
    </div>`;
}

/**
 * elsewhere counts those outside the chosen project.
 * @param {{shelf: Shelf, rows: Row<Card>[], total: number, elsewhere: number}} props
 */
function ShelfList({ shelf, rows, total, elsewhere }) {
  const { project } = useAddress().params;
  return html`
    <section aria-label=${shelf.title}>
      <div class="spread">
        <h2>${shelf.title}</h2>
        <span class="buttons">
          ${total > rows.filter(row => !row.gone).length && html`<a href=${href('facts', shelf.filter)}>All ${total.toLocaleString('en')}</a>`}
          ${elsewhere > 0 && html`<a href=${href('facts', { ...shelf.filter, project: '' })}>${elsewhere.toLocaleString('en')} outside this project</a>`}
        </span>
      </div>
      ${rows.length === 0
        ? html`<p class="home-none">${total > 0 ? 'Only what is above' : shelf.none}${project && ' in this project'}.</p>`
        : html`<${SteadyList} rows=${rows} omit=${project} />`}
    </section>`;
}

function Welcome() {
  if (inPast()) return html`<${Empty} icon="clock" title="The memory held nothing then" />`;
  return html`
    <${Empty} icon="home" title="This memory is empty">
      <p>Tell your agent something to keep, such as “Remember that I prefer short answers”. It will show here at once.</p>
    <//>`;
}
