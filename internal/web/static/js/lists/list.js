// A list of nodes with its filters and pages.
import { clocks, href, hrefWith, inPast, useAddress } from '../address.js';
import { call } from '../api.js';
import { clientsLike, count } from '../format.js';
import { useLoad } from '../load.js';
import { ItemLink, NewItems } from '../parts/layout.js';
import { ListPager, usePage } from '../parts/pager.js';
import { Empty, loaded } from '../parts/states.js';
import { useSteady } from '../steady.js';
import { html } from '../ui.js';
import { Filters, hrefWithoutFilters, isNarrowed, orderOf } from './filters.js';
import { SteadyList } from './row.js';
/** @import { BrowseReply, Calls } from 'calls' */
/** @import { Address } from '../address.js' */
/** @import { Load } from '../load.js' */
/** @import { Content } from '../ui.js' */
/** @import { Listing } from './listings.js' */

/** @typedef {Calls['browse']['request']} BrowseRequest */

const pageSize = 50;

/**
 * The server refuses a status or an order that was mistyped in the address.
 * @param {Listing} listing
 * @param {Address['params']} params
 * @returns {BrowseRequest}
 */
function requestFor(listing, params) {
  const { project, about, kind, type, client, name, since, until } = params;
  return {
    classes: listing.classes,
    query: listing.orders ? undefined : params.q,
    types: type ? [type] : [],
    clients: client ? clientsLike(client) : [],
    status: /** @type {BrowseRequest['status']} */ (params.status),
    order: /** @type {BrowseRequest['order']} */ (orderOf(listing, params)),
    project, about, kind, name, since, until,
    ...clocks(),
  };
}

/**
 * Its children say how the first items come to be. They show while the memory has none.
 * @param {{listing: Listing, children?: Content}} props
 */
export function List({ listing, children }) {
  const request = { ...requestFor(listing, useAddress().params), limit: pageSize, offset: usePage(pageSize).offset };
  const load = useLoad(() => call('browse', request), [request]);
  const classes = listing.classes.filter(name => name !== 'passage' && name !== 'message');
  const choices = useLoad(() => call('filter_choices', { classes, ...clocks() }), [classes]).data;
  if (choices?.total === 0 && children && inPast()) return html`<${Empty} icon="clock" title=${`The memory held no ${listing.plural} then`} />`;
  if (choices?.total === 0 && children) return html`<${Empty} icon=${listing.view} title=${`No ${listing.plural} yet`}>${children}<//>`;
  return html`
    <${Filters} listing=${listing} choices=${choices} />
    <div class="list-results">
      <div class="list-total" role="status">${load.data && html`<${Total} listing=${listing} found=${load.data} />`}</div>
      ${loaded(load, found => html`<${Rows} key=${load.key} listing=${listing} load=${load} found=${found} />`)}
    </div>`;
}

/**
 * Says how many there are, and offers what the filters hide.
 * @param {{listing: Listing, found: BrowseReply}} props
 */
function Total({ listing, found }) {
  const { params } = useAddress();
  return html`
    <span>
      <strong>${found.capped && 'Over '}${count(found.total, listing.noun, listing.plural)}</strong>
      ${params.about && html`<${Subject} id=${params.about} />`}
    </span>
    ${found.not_now && html`<a href=${hrefWith({ status: 'all', page: '' })}>Also show ${more(found.not_now)} that ended or start later</a>`}
    ${found.elsewhere && html`<a href=${hrefWith({ project: '', page: '' })}>Also show ${more(found.elsewhere)} outside this project</a>`}
    ${isNarrowed(params) && html`<a class="list-clear" href=${hrefWithoutFilters()}>Clear the filters</a>`}`;
}

/**
 * The server counts no further than a thousand.
 * @param {number} n
 */
const more = n => n < 1000 ? n : 'the many';

/** @param {{id: string}} props */
function Subject({ id }) {
  const subject = useLoad(() => call('cards', { ids: [id], ...clocks() }), [id]).data?.cards[0];
  return subject && html` about <${ItemLink} to=${subject} />`;
}

/** @param {{listing: Listing, load: Load<BrowseReply>, found: BrowseReply}} props */
function Rows({ listing, load, found }) {
  const { rows, waiting, catchUp } = useSteady(load, found.cards, card => card.id);
  if (rows.length === 0) return html`<${NoMatch} listing=${listing} found=${found} />`;
  // When a row of a full page is deleted, the first of the next page moves up to the end of this one. It is not new.
  // After the first page, rows also move down from the page before, so none counts as new there.
  const lastShown = found.cards.findLastIndex(card => rows.some(row => row.key === card.id));
  const slippedUp = rows.length >= pageSize && lastShown >= 0 ? found.cards.length - 1 - lastShown : 0;
  return html`
    <${NewItems} waiting=${found.offset === 0 ? waiting - slippedUp : 0} catchUp=${catchUp} />
    <${SteadyList} rows=${rows} phrases=${found.phrases} />
    <${ListPager} size=${pageSize} total=${found.capped ? undefined : found.total} hasMore=${found.has_more} />`;
}

/** @param {{listing: Listing, found: BrowseReply}} props */
function NoMatch({ listing, found }) {
  const { params } = useAddress();
  if (found.total > 0) return html`<${Empty} title="The list ends before this page"><a href=${hrefWith({ page: '' })}>Go to the first page</a><//>`;
  if (!listing.orders) {
    const title = found.not_now ? 'Nothing current matches' : 'Nothing matches';
    return html`<${Empty} icon="search" title=${title}>Try other words${isNarrowed(params) && ', or fewer filters'}.<//>`;
  }
  if (!isNarrowed(params)) {
    return html`
      <${Empty} icon=${listing.view} title=${`No current ${listing.plural}`}>
        <a href=${hrefWith({ status: 'all' })}>Show those of other times</a>
      <//>`;
  }
  return html`
    <${Empty} icon=${listing.view} title=${`No ${listing.plural} pass these filters`}>
      ${params.name
        ? html`<a href=${href('search', { q: params.name })}>Search the whole memory for “${params.name}”</a>`
        : 'Loosen one of them, or clear them all.'}
    <//>`;
}
