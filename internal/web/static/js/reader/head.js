// The top of a node's own page.
import { href, useAddress } from '../address.js';
import { capital, clientName, day, dotted, during } from '../format.js';
import { ItemActions } from '../forms/actions.js';
import { Icon } from '../parts/icons.js';
import { TypeMark } from '../parts/layout.js';
import { NotCurrentTag } from '../status.js';
import { html } from '../ui.js';
/** @import { Card } from 'calls' */
/** @import { Content } from '../ui.js' */

/**
 * Its children are short notes under the title.
 * @param {{card: Card, title?: string, children?: Content}} props
 */
export function Head({ card, title = card.name, children }) {
  const { merged } = useAddress().params;
  return html`
    <header class="own-head">
      <p class="kicker"><${TypeMark} of=${card} /></p>
      <h1 dir="auto" class=${title.length > 48 ? 'long' : undefined}>${title}</h1>
      <div class="meta">${children}<${Labels} card=${card} /></div>
      <div class="buttons">
        <${ItemActions} card=${card} full />
        ${card.class !== 'chat' && html`<a class="button plain" href=${href('graph', {}, card.id)}><${Icon} name="graph" />Show in the graph</a>`}
      </div>
      ${merged && html`<p class="notice">What you asked for was merged into this one.</p>`}
    </header>`;
}

const ownLabels = new Map([['me', 'This is you'], ['pinned', 'Pinned'], ['archived', 'Archived']]);

/** @param {{card: Card}} props */
export function Labels({ card }) {
  const labels = card.labels.split(',').map(label => label.trim()).filter(Boolean);
  return labels.map(label => html`<span class="tag">${ownLabels.get(label.toLowerCase()) ?? label}</span>`);
}

/**
 * The dates of a node that is no fact, and whether they hold at the chosen time.
 * @param {{card: Card}} props
 */
export const Lifetime = ({ card }) => html`
  <${NotCurrentTag} status=${card.status} />
  ${during(card) && html`<span>${capital(during(card))}</span>`}`;

/** @param {{card: Card}} props */
export const Stored = ({ card }) => html`<span>${dotted(`Stored ${day(card.created_at)}`, card.client && clientName(card.client))}</span>`;
