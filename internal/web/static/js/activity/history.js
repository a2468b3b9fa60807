// The changes to one node or link, for its own page.
import { href } from '../address.js';
import { Button } from '../parts/button.js';
import { loaded } from '../parts/states.js';
import { html, useEffect, useRef } from '../ui.js';
import { useChanges } from './load.js';
import { ChangeRow } from './row.js';

const shown = 5;

/** @param {{id: string}} props */
export function ItemHistory({ id }) {
  const { load, catchUp } = useChanges({ id }, { limit: shown });
  const section = useRef(/** @type {HTMLElement|null} */ (null));
  const newer = load.data?.newer ?? 0;
  // New rows come in by themselves, unless the pointer or the keyboard is among the old ones.
  useEffect(() => {
    if (newer > 0 && !section.current?.matches(':hover, :focus-within')) catchUp();
  }, [newer]);
  return html`
    <section ref=${section} class="item-history stack" aria-label="History">
      <div class="spread">
        <h2>History</h2>
        ${newer > 0 && html`<${Button} kind="primary small" onClick=${catchUp}>Show ${newer} new<//>`}
      </div>
      ${loaded(load, ({ rows, total }) => total === 0 ? html`<p class="quiet">No change to it is on record.</p>` : html`
        <ol class="rows">${rows.map(row => html`<${ChangeRow} key=${row.change} row=${row} dated ofOne />`)}</ol>
        ${total > shown && html`<p><a href=${href('activity', { id, project: '' })}>All ${total.toLocaleString('en')} changes</a></p>`}`)}
    </section>`;
}
