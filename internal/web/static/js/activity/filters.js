// Narrows the activity by day, client and project. The address holds the choices.
import { hrefWith, replace, useAddress } from '../address.js';
import { clientName, onTheClock } from '../format.js';
import { ProjectFilter } from '../lists/filters.js';
import { html } from '../ui.js';
/** @import { Params } from '../address.js' */

/** @typedef {{currentTarget: HTMLInputElement}} Input */

/** @param {number} days */
function daysAgo(days) {
  const date = new Date();
  date.setDate(date.getDate() - days);
  return onTheClock(date.getTime()).slice(0, 10);
}

const periods = () => [
  { label: 'Any time', since: '', until: '' },
  { label: 'Today', since: daysAgo(0), until: daysAgo(0) },
  { label: 'Yesterday', since: daysAgo(1), until: daysAgo(1) },
  { label: 'Last 7 days', since: daysAgo(6), until: '' },
  { label: 'Last 30 days', since: daysAgo(29), until: '' },
];

/** @param {Params} params */
const narrow = params => replace(hrefWith({ ...params, page: '' }));

/** @param {{clients: string[]}} props */
export function Filters({ clients }) {
  const { since = '', until = '', client = '' } = useAddress().params;
  const choices = periods();
  const chosen = choices.findIndex(period => period.since === since && period.until === until);
  /** @param {Input} event */
  function choosePeriod(event) {
    const period = choices[Number(event.currentTarget.value)];
    narrow({ since: period.since, until: period.until });
  }
  /** @param {string} label @param {string} name @param {string} value */
  const dayBox = (label, name, value) => html`
    <label>${label}
      <input type="date" name=${name} max="9999-12-31" value=${value} onChange=${(/** @type {Input} */ event) => narrow({ [name]: event.currentTarget.value })} />
    </label>`;
  return html`
    <div class="filters" role="group" aria-label="Filters">
      <label>When
        <select name="period" value=${chosen} onChange=${choosePeriod}>
          ${choices.map((period, place) => html`<option value=${place}>${period.label}</option>`)}
          ${chosen < 0 && html`<option value="-1">These days</option>`}
        </select>
      </label>
      <label>By
        <select name="client" value=${client} onChange=${(/** @type {Input} */ event) => narrow({ client: event.currentTarget.value })}>
          <option value="">Anyone</option>
          ${[...new Set([...clients, client])].filter(Boolean).map(name => html`<option value=${name}>${clientName(name)}</option>`)}
        </select>
      </label>
      ${dayBox('From', 'since', since)}
      ${dayBox('To', 'until', until)}
      <${ProjectFilter} />
    </div>`;
}
