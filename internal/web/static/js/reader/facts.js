// The facts that belong to a node.
import { clocks, useAddress } from '../address.js';
import { call } from '../api.js';
import { SteadyList } from '../lists/row.js';
import { useLoad } from '../load.js';
import { NewItems } from '../parts/layout.js';
import { SmallPager } from '../parts/pager.js';
import { loaded } from '../parts/states.js';
import { useSteady } from '../steady.js';
import { html, useRef } from '../ui.js';
import { EndedSwitch, useLastLoaded, useSmallPage } from './paging.js';
/** @import { Calls, Card } from 'calls' */
/** @import { Load } from '../load.js' */

const perPage = 10;

/**
 * hasRows stays true when the last fact leaves the list, since its row keeps its place.
 * @param {Calls['read_facts']['request']} request
 */
export function useFacts(request) {
  const load = useLastLoaded(useLoad(() => call('read_facts', { ...request, ...clocks() }), [request]));
  const keyWithRows = useRef('');
  if (load.data?.total) keyWithRows.current = load.key;
  return { ...load, hasRows: keyWithRows.current === load.key };
}

/**
 * The facts about a node. Only a thing shows the section when there are none.
 * @param {{card: Card}} props
 */
export function FactsAbout({ card }) {
  const withEnded = Boolean(useAddress().params.facts);
  const paging = useSmallPage('facts_page', perPage);
  const load = useFacts({ id: card.id, ended: withEnded, offset: paging.offset, limit: perPage });
  if (card.class !== 'thing' && !load.hasRows && !load.data?.ended && !load.error) return null;
  return html`
    <section class="stack facts-about">
      <div class="spread">
        <h2>${card.class === 'thing' ? 'Facts' : 'Facts about it'}</h2>
        ${Boolean(load.data?.ended) && html`<${EndedSwitch} name="facts">${`Show ${load.data?.ended} that ended`}<//>`}
      </div>
      ${loaded(load, ({ total, ended }) => load.hasRows
        ? html`<${FactRows} load=${load} omit=${card.id} /><${SmallPager} ...${paging} total=${total} of="facts" />`
        : html`<p class="quiet">${ended ? 'No fact about it holds at this time.' : 'No facts about it yet.'}</p>`)}
    </section>`;
}

/**
 * The facts that have a note or a chat as their source.
 * @param {{card: Card}} props
 */
export function DrawnFacts({ card }) {
  const paging = useSmallPage('drawn_page', perPage);
  const load = useFacts({ id: card.id, drawn: true, ended: true, offset: paging.offset, limit: perPage });
  if (!load.hasRows && !load.error) return null;
  return html`
    <section class="stack facts-drawn">
      <h2>Facts drawn from this ${card.class}</h2>
      ${loaded(load, ({ total }) => html`
        <${FactRows} load=${load} omit=${card.id} />
        <${SmallPager} ...${paging} total=${total} of="the facts drawn from it" />`)}
    </section>`;
}

/** @param {{load: Load<{cards: Card[]}>, omit: string}} props */
export function FactRows({ load, omit }) {
  const { rows, waiting, catchUp } = useSteady(load, load.data?.cards, card => card.id);
  return html`
    <${SteadyList} rows=${rows} omit=${omit} />
    <${NewItems} waiting=${waiting} catchUp=${catchUp} />`;
}
