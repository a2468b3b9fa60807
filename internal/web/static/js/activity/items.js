// What one change did, item by item.
import { call } from '../api.js';
import { openErase, openEraseLink } from '../confirm/dialogs.js';
import { clip } from '../format.js';
import { ItemActions } from '../forms/actions.js';
import { useLoad } from '../load.js';
import { Button } from '../parts/button.js';
import { SmallPager } from '../parts/pager.js';
import { loaded } from '../parts/states.js';
import { useMayEdit } from '../session.js';
import { html, useRef, useState } from '../ui.js';
import { Sentence } from './words.js';
/** @import { ActivityItem, ValueChange, Words } from 'calls' */

const pageSize = 20;

/**
 * With actions false, it only shows.
 * @param {{change: number, actions?: boolean}} props
 */
export function ChangeItems({ change, actions = true }) {
  const [offset, setOffset] = useState(0);
  const load = useLoad(() => call('activity_items', { change, offset, limit: pageSize }), [change, offset]);
  // The pager stays while another page loads, and with it the keyboard's place.
  const total = useRef(0);
  total.current = load.data?.total ?? total.current;
  return html`
    <div class="change-items">
      <${SmallPager} offset=${offset} size=${pageSize} total=${total.current} onMove=${setOffset} of="items" worded />
      ${loaded(load, ({ items }) => html`
        <ul>${items.map((item, place) => html`<${Item} key=${offset + place} item=${item} actions=${actions} />`)}</ul>`)}
    </div>`;
}

/** @param {{item: ActivityItem, actions: boolean}} props */
function Item({ item: { sentence, values, card, deleted, is_link: isLink }, actions }) {
  const erase = isLink ? openEraseLink : openErase;
  const mayErase = useMayEdit() && actions && deleted;
  return html`
    <li>
      <div class="item-head">
        <p class="sentence"><${Sentence} of=${sentence} /></p>
        ${actions && card && html`<${ItemActions} card=${card} />`}
        ${mayErase && html`<${Button} kind="small danger" onClick=${() => erase(deleted)}>Erase for good<//>`}
      </div>
      <${Values} values=${values} />
    </li>`;
}

/** @param {{values: ValueChange[]}} props */
export const Values = ({ values }) => values.length > 0 && html`
  <dl class="value-changes">
    ${values.map(({ label, before, after }) => html`
      <dt>${label}</dt>
      <dd>
        ${before.length > 0 && html`<del><span class="unseen">Before: </span><${Value} words=${before} /></del>`}
        ${after.length > 0 && html`<ins><span class="unseen">After: </span><${Value} words=${after} /></ins>`}
      </dd>`)}
  </dl>`;

/** @param {{words: Words[]}} props */
function Value({ words }) {
  const longest = 200;
  const [whole, setWhole] = useState(false);
  const text = words.length === 1 ? words[0].text ?? '' : '';
  if (text.length <= longest) return html`<${Sentence} of=${words} />`;
  return html`
    ${whole ? text : clip(text.replace(/\s+/g, ' '), longest)}
    <button type="button" class="plain small" onClick=${() => setWhole(!whole)}>${whole ? 'Show less' : 'Show more'}</button>`;
}
