// A node in a narrow panel.
import { href, hrefOf, useAddress } from '../address.js';
import { count } from '../format.js';
import { ItemActions } from '../forms/actions.js';
import { show } from '../json.js';
import { Icon } from '../parts/icons.js';
import { TypeMark } from '../parts/layout.js';
import { loaded } from '../parts/states.js';
import { html } from '../ui.js';
import { ChatOrigin } from './chat.js';
import { FactDetails, FactStatus } from './fact.js';
import { FactRows, useFacts } from './facts.js';
import { Labels, Lifetime } from './head.js';
import { titleOf, useLinks } from './links.js';
import { whyMissing } from './missing.js';
import { NoteOrigin, importedValues } from './note.js';
import { Text, Values, valuesOf } from './values.js';
import { useItem } from './view.js';
/** @import { Card } from 'calls' */
/** @import { Found } from './view.js' */

/**
 * Its links to other nodes choose those in the graph, and do not open their pages.
 * @param {{id: string}} props
 */
export function ItemSummary({ id }) {
  const load = useItem(id);
  return html`
    <div class="in-brief stack">
      ${loaded(load, item => item.card ? html`<${Summary} key=${load.key} item=${item} />` : html`
        <h2>${whyMissing(item).title}</h2>
        <p class="quiet">${whyMissing(item).reason}</p>
        ${item.deleted && html`<p><a href=${hrefOf(id)}>See its history</a></p>`}`)}
    </div>`;
}

/** @param {{item: Found}} props */
function Summary({ item }) {
  const { card, part, named } = item;
  const isText = card.class === 'note' || card.class === 'chat';
  const text = show((part ?? card).properties.text ?? (isText && card.summary || ''));
  return html`
    <header class="own-head">
      <p class="kicker"><${TypeMark} of=${card} /></p>
      <h2 dir="auto">${card.name}</h2>
      <div class="meta">
        ${card.class === 'fact' && html`<${FactStatus} card=${card} />`}
        ${card.class === 'thing' && html`<${Lifetime} card=${card} />`}
        ${card.class === 'note' && html`<${NoteOrigin} card=${card} />`}
        ${card.class === 'chat' && html`<${ChatOrigin} card=${card} />`}
        <${Labels} card=${card} />
      </div>
      <div class="buttons">
        <a class="button small" href=${hrefOf((part ?? card).id)}>${isText ? `Read the ${card.class}` : 'Open its page'}<${Icon} name="right" /></a>
        <${ItemActions} card=${card} />
      </div>
    </header>
    ${card.class !== 'thing' && text && text !== card.name && html`<p><${Text} text=${text} most=${300} /></p>`}
    ${card.class === 'fact'
      ? html`<${FactDetails} item=${item} />`
      : html`<${Values} entries=${valuesOf(item, isText ? [...importedValues, 'client'] : [])} named=${named} most=${6} />`}
    <${FirstFacts} card=${card} />
    <${FirstLinks} card=${card} />`;
}

/** @param {{card: Card}} props */
function FirstFacts({ card }) {
  const load = useFacts({ id: card.id, limit: 5 });
  const { data } = load;
  return load.hasRows && data && html`
    <section class="stack">
      <h3>Facts</h3>
      <${FactRows} load=${load} omit=${card.id} />
      ${data.total > data.cards.length && html`<a href=${hrefOf(card.id)}>All ${count(data.total, 'fact')}</a>`}
    </section>`;
}

/** @param {{card: Card}} props */
function FirstLinks({ card }) {
  const { view, params } = useAddress();
  const { data } = useLinks({ id: card.id, limit: 8 });
  return data?.groups.map(group => html`
    <section key=${group.key} class="first-links">
      <h3>${titleOf(group, card)}</h3>
      <ul class="in-line">
        ${group.links.map(({ other, hint }) => html`
          <li><a href=${other.class === 'chat' ? hrefOf(other.id) : href(view, params, other.id)}>${other.name}</a>${hint && ` (${hint})`}</li>`)}
        ${group.total > group.links.length && html`
          <li><a href=${hrefOf(card.id)}>and ${(group.total - group.links.length).toLocaleString('en')} more</a></li>`}
      </ul>
    </section>`);
}
