// The page of a thing.
import { ItemHistory } from '../activity/history.js';
import { html } from '../ui.js';
import { FactsAbout } from './facts.js';
import { Head, Lifetime, Stored } from './head.js';
import { Links } from './links.js';
import { Values, valuesOf } from './values.js';
/** @import { Found } from './view.js' */

/** @param {{item: Found}} props */
export function ThingPage({ item }) {
  const { card, named } = item;
  const values = valuesOf(item);
  const setAside = Object.entries(item.set_aside ?? {});
  return html`
    <div class="sheet own-page">
      <${Head} card=${card}>
        <${Lifetime} card=${card} />
        <${Stored} card=${card} />
      <//>
      ${values.length + setAside.length > 0 && html`
        <section class="card" aria-label="Values">
          <${Values} entries=${values} named=${named} />
          ${setAside.length > 0 && html`<details><summary>Values that a merge set aside</summary><${Values} entries=${setAside} /></details>`}
        </section>`}
      <${FactsAbout} card=${card} />
      <${Links} card=${card} />
      <${ItemHistory} id=${card.id} />
    </div>`;
}
