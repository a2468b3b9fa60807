// The filters of a list. Each is a parameter of the address.
import { clocks, go, hrefWith, replace, useAddress } from '../address.js';
import { call } from '../api.js';
import { capital, clientName, onTheClock, words } from '../format.js';
import { useLoad } from '../load.js';
import { Icon } from '../parts/icons.js';
import { html, useState, withValue } from '../ui.js';
/** @import { FilterChoicesReply } from 'calls' */
/** @import { Params } from '../address.js' */
/** @import { FieldEvent } from '../ui.js' */
/** @import { Listing } from './listings.js' */

/**
 * A value and its name. The first option is the default.
 * @typedef {[string, string]} Option
 */

/** The parameters that leave something out. */
const narrowing = ['project', 'kind', 'type', 'status', 'client', 'since', 'until', 'about', 'name'];

/** @param {Params} params */
export const isNarrowed = params => narrowing.some(name => params[name]);

export const hrefWithoutFilters = () => hrefWith({ ...Object.fromEntries(narrowing.map(name => [name, ''])), dates: '', page: '' });

/**
 * Open tasks and what is coming go by their dates, unless another order is chosen.
 * @param {Listing} listing
 * @param {Params} params
 */
export const orderOf = (listing, params) => String(params.order ?? defaultOrder(listing, params));

/** @param {Listing} listing @param {Params} params */
function defaultOrder({ orders }, { status }) {
  if (!orders) return 'newest';
  return (status === 'open' || status === 'upcoming') && orders.some(([order]) => order === 'date') ? 'date' : orders[0][0];
}

/** @param {Params} params */
const change = params => go(hrefWith({ ...params, page: '' }));

/**
 * A value in the address that no option has still filters the list, so it is shown too, under the name other.
 * @param {{label: string, name: string, value?: string, options: Option[], other?: string, onChange?: (value: string) => void}} props
 */
export function Choice({ label, name, options, other, value, onChange = chosen => change({ [name]: chosen }) }) {
  const { params } = useAddress();
  const chosen = value ?? params[name] ?? '';
  const all = options.some(([own]) => own === chosen) ? options : [...options, [chosen, other ?? capital(words(chosen))]];
  return html`
    <label class=${chosen && name !== 'order' ? 'narrows' : undefined}>${label}
      <select name=${name} onChange=${withValue(onChange)}>
        ${all.map(([own, text]) => html`<option key=${own} value=${own} selected=${own === chosen}>${text}</option>`)}
      </select>
    </label>`;
}

/** Chooses the address's project. */
export function ProjectFilter() {
  const { data } = useLoad(() => call('projects', clocks()), []);
  const options = [['', 'All projects'], ...data?.projects.map(({ id, name }) => [id, name]) ?? []];
  return html`<${Choice} label="Project" name="project" options=${options} other=${data ? 'One that is not in the memory' : '…'} />`;
}

/**
 * Each value is "since/until", and either may be empty.
 * @type {Option[]}
 */
const pastPeriods = [
  ['', 'Any time'],
  ['today/', 'Today'],
  ['7d/', 'In the last 7 days'],
  ['30d/', 'In the last 30 days'],
  ['365d/', 'In the last year'],
];

/** @type {Option[]} */
const datedPeriods = [
  ['', 'Any time'],
  ['/yesterday', 'Before today'],
  ['today/today', 'Today'],
  ['today/+7d', 'In the next 7 days'],
  ['today/+30d', 'In the next 30 days'],
];

/** @param {{label: string, periods: Option[]}} props */
export function PeriodFilter({ label, periods }) {
  const { since = '', until = '', dates } = useAddress().params;
  const span = since || until ? `${since}/${until}` : '';
  const byHand = Boolean(dates) || !periods.some(([own]) => own === span);
  /** @param {string} value */
  function choose(value) {
    const [from, to] = value === 'dates' ? [`${onTheClock(Date.now()).slice(0, 8)}01`] : value.split('/');
    change({ since: from, until: to, dates: value === 'dates' ? 'yes' : '' });
  }
  return html`
    <${Choice} label=${label} name="period" value=${byHand ? 'dates' : span} options=${[...periods, ['dates', 'Choose days…']]} onChange=${choose} />
    ${byHand && html`<${DayBox} label="From" name="since" /><${DayBox} label="To" name="until" />`}`;
}

/** @param {{label: string, name: string}} props */
function DayBox({ label, name }) {
  const value = useAddress().params[name] ?? '';
  /**
   * A year is typed digit by digit, and so passes through 0002 and 0020.
   * @param {FieldEvent} event
   */
  function onChange({ currentTarget: box }) {
    if (box.validity.valid) replace(hrefWith({ [name]: box.value, dates: 'yes', page: '' }));
  }
  return html`<label>${label}<input type="date" name=${name} min="1000-01-01" max="9999-12-31" defaultValue=${value} onChange=${onChange} /></label>`;
}

/** @param {{label: string}} props */
function NameBox({ label }) {
  const { name = '' } = useAddress().params;
  const onInput = withValue(value => replace(hrefWith({ name: value, page: '' })));
  return html`<input type="search" name="name" aria-label=${label} placeholder=${label} autocomplete="off" value=${name} onInput=${onInput} />`;
}

/**
 * One client may go by several names in the journal.
 * @param {string[]} clients
 * @returns {Option[]}
 */
export const clientOptions = clients => [...new Map(clients.map(client => [clientName(client), client]))].map(([name, client]) => [client, name]);

/** @param {{listing: Listing, choices?: FilterChoicesReply}} props */
export function Filters({ listing, choices }) {
  const { params } = useAddress();
  const [open, setOpen] = useState(false);
  const named = (/** @type {string[]} */ values = []) => values.map(value => [value, capital(words(value))]);
  const kinds = named(choices?.kinds).map(([kind, name]) => [kind, kind === 'fact' ? 'Plain fact' : name]);
  const isDated = (/** @type {Params} */ some) => orderOf(listing, some) === 'date';
  /**
   * "By date" filters by when a fact happens, and the other orders by when it was stored. A switch between the two drops the period.
   * @param {Params} changes
   */
  const reorder = changes => change({ ...changes, ...isDated({ ...params, ...changes }) !== isDated(params) && { since: '', until: '', dates: '' } });
  const inUse = narrowing.filter(name => params[name] && name !== 'name' && !(name === 'until' && params.since)).length;
  return html`
    <div class="list-filters">
      <div class="list-find">
        ${listing.nameBox && html`<${NameBox} label=${listing.nameBox} />`}
        <button type="button" class="narrow-only" aria-expanded=${open} onClick=${() => setOpen(!open)}>
          Filters${inUse > 0 && html`<span class="count">${inUse}</span>`}<${Icon} name="down" />
        </button>
      </div>
      <div class=${open ? 'filters open' : 'filters'} role="group" aria-label="Filters">
        <${ProjectFilter} />
        ${listing.groupedBy === 'kind' && html`<${Choice} label="Kind" name="kind" options=${[['', 'All kinds'], ...kinds]} />`}
        ${listing.groupedBy === 'type' && html`<${Choice} label="Type" name="type" options=${[['', 'All types'], ...named(choices?.types)]} />`}
        ${listing.statuses && html`
          <${Choice} label="Status" name="status" options=${listing.statuses} onChange=${(/** @type {string} */ status) => reorder({ status, order: undefined })} />`}
        <${Choice} label=${listing.clientLabel} name="client" other=${clientName(params.client ?? '')}
          options=${[['', 'Any client'], ...clientOptions(choices?.clients ?? [])]} />
        <${PeriodFilter} label=${isDated(params) ? 'Happens or is due' : listing.timeLabel} periods=${isDated(params) ? datedPeriods : pastPeriods} />
        ${listing.orders && html`
          <${Choice} label="Order" name="order" value=${orderOf(listing, params)} options=${listing.orders} onChange=${(/** @type {string} */ order) => reorder({ order })} />`}
      </div>
    </div>`;
}
