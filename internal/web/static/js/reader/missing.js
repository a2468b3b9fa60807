// What is shown for an id that no node has.
import { ItemHistory } from '../activity/history.js';
import { href, hrefOf, inPast } from '../address.js';
import { openErase } from '../confirm/dialogs.js';
import { clientName, moment, nounOf } from '../format.js';
import { Button } from '../parts/button.js';
import { Heading } from '../parts/layout.js';
import { useMayEdit } from '../session.js';
import { html } from '../ui.js';
/** @import { ReadItemReply } from 'calls' */

/** @param {Pick<ReadItemReply, 'deleted'|'not_yet'>} item */
export function whyMissing({ deleted, not_yet }) {
  if (deleted) {
    return { title: `This ${nounOf(deleted.was)} was deleted`, reason: `Deleted on ${moment(deleted.at)} · ${clientName(deleted.client)}` };
  }
  if (not_yet) return { title: 'Not in the memory yet', reason: 'It was first stored after the time that you are looking at.' };
  return { title: 'Nothing is here', reason: 'This memory has no such item. It may have been erased for good, or be in another memory.' };
}

/** @param {{id: string, item: ReadItemReply}} props */
export function Missing({ id, item }) {
  const mayEdit = useMayEdit();
  const { title, reason } = whyMissing(item);
  const was = item.deleted?.was;
  return html`
    <div class="sheet own-page">
      <${Heading} title=${title} purpose=${reason} />
      ${was && html`
        <div class="notice">
          <p>The history still holds “${was.name}”.</p>
          ${mayEdit && html`<${Button} kind="small danger" onClick=${() => openErase(was)}>Erase for good<//>`}
        </div>`}
      ${inPast() && html`<p><a href=${hrefOf(id, { valid_at: '', known_at: '' })}>Look for it in the present</a></p>`}
      ${was || item.not_yet ? html`<${ItemHistory} id=${id} />` : html`<p><a href=${href('home')}>Go to the home page</a></p>`}
    </div>`;
}
