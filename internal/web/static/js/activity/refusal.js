// Says why a change can't be undone.
import { moment } from '../format.js';
import { Dialog, openDialog } from '../parts/dialog.js';
import { html } from '../ui.js';
import { Sentence, hrefOfChange } from './words.js';
/** @import { TakeBackReply } from 'calls' */

/**
 * @param {string} sentence What was to be undone.
 * @param {TakeBackReply} reply
 */
export function openRefusal(sentence, { refusal, in_the_way: later }) {
  openDialog(close => html`
    <${Dialog} title="Nothing was undone" onClose=${close}>
      <p class="quiet">${sentence}</p>
      <p>${refusal}</p>
      ${later && html`
        <div class="card">
          <p class="sentence"><${Sentence} of=${later.sentence} /></p>
          <p class="meta">${moment(later.at)}<a href=${hrefOfChange(later.change)}>Go to that change</a></p>
        </div>`}
    <//>`);
}
