// One change in a list, with Undo.
import { href, hrefOf } from '../address.js';
import { call } from '../api.js';
import { count, moment } from '../format.js';
import { Button } from '../parts/button.js';
import { Dialog, openDialog } from '../parts/dialog.js';
import { Icon } from '../parts/icons.js';
import { useMayEdit } from '../session.js';
import { html, useState } from '../ui.js';
import { ChangeItems, Values } from './items.js';
import { openRefusal } from './refusal.js';
import { announceTakeBack } from './undo.js';
import { Sentence, actor, hrefOfChange, plainText } from './words.js';
/** @import { ActivityRow } from 'calls' */

/**
 * The icon and the tone for the main thing that a change did.
 * @type {Record<string, [string, string]>}
 */
const marks = {
  added: ['plus', 'good'],
  finished: ['check', 'good'],
  reopened: ['undo', 'accent'],
  updated: ['edit', 'accent'],
  merged: ['things', 'accent'],
  superseded: ['edit', 'accent'],
  retracted: ['close', 'warn'],
  ended: ['close', 'warn'],
  deleted: ['close', 'bad'],
};

/** @param {string} time */
const timeOfDay = time => new Date(time).toLocaleTimeString(undefined, { timeStyle: 'short' });

/**
 * dated shows the day too. ofOne says that the row stands in the history of one item, which Undo is not limited to.
 * @param {{row: ActivityRow, dated?: boolean, opened?: boolean, ofOne?: boolean}} props
 */
export function ChangeRow({ row, dated, opened = false, ofOne }) {
  const [open, setOpen] = useState(opened);
  const mayEdit = useMayEdit();
  const { undone } = row;
  const [icon, tone] = row.is_undo ? ['undo', ''] : marks[row.action ?? ''] ?? ['activity', ''];
  const verb = undone ? 'Redo' : 'Undo';
  const label = ofOne && row.items > 1 ? `${verb} the whole change` : verb;
  return html`
    <li class=${undone ? 'change undone' : 'change'}>
      <span class=${`change-mark ${undone ? '' : tone}`}><${Icon} name=${icon} /></span>
      <div>
        <p class="sentence"><${Sentence} of=${row.sentence} /></p>
        <p class="meta">
          <time datetime=${row.at}>${dated ? moment(row.at) : timeOfDay(row.at)}</time>
          ${row.items > 0 && html`
            <button type="button" aria-expanded=${open} onClick=${() => setOpen(!open)}>
              ${row.items > 1 ? count(row.items, 'item') : 'Details'}<${Icon} name="down" />
            </button>`}
          ${row.just_before && html`<a href=${justBefore(row)}>See the memory just before this</a>`}
          ${row.part_erased && html`<span class="tag">Partly erased for good</span>`}
          ${undone && html`<a class="tag" href=${hrefOfChange(undone.change)} title=${moment(undone.at)}>Undone by ${actor(undone.by, false)}</a>`}
        </p>
      </div>
      ${mayEdit && row.can_undo && html`
        <${Button} kind="plain small" icon=${verb.toLowerCase()} label=${`${label}: ${plainText(row.sentence)}`} onClick=${() => takeBack(row)}>
          <span class="wide-only">${label}</span>
        <//>`}
      ${open ? html`<${ChangeItems} change=${row.change} />` : row.action !== 'added' && html`<${Values} values=${row.values ?? []} />`}
    </li>`;
}

/**
 * The page of what the change altered, or else the facts.
 * @param {ActivityRow} row
 */
function justBefore({ just_before: at, altered }) {
  const clocks = { valid_at: at, known_at: at };
  return altered ? hrefOf(altered, clocks) : href('facts', clocks);
}

/**
 * Undoes a change, or redoes one that is undone. It asks first, unless the sentence names all that is at stake.
 * @param {ActivityRow} row
 */
async function takeBack(row) {
  const { change: number, at } = row.undone ?? row;
  const verb = row.undone ? 'Redo' : 'Undo';
  const sentence = `${plainText(row.sentence)}.`;
  const run = async () => {
    const reply = await call('take_back', { number, at });
    if (reply.refusal) openRefusal(sentence, reply);
    else announceTakeBack(sentence, reply, !row.undone);
  };
  if (row.small) return run();
  const trial = await call('take_back', { number, at, dry_run: true });
  if (trial.refusal) return openRefusal(sentence, trial);
  return openDialog(close => html`
    <${Dialog} title=${`${verb} this change?`} action=${verb} onSubmit=${run} onClose=${close} wide>
      <p class="sentence"><${Sentence} of=${row.sentence} /></p>
      <p class="notice warn">${[trial.outline, ...trial.warnings ?? []].join(' ')}</p>
      <details>
        <summary>What the change did</summary>
        <${ChangeItems} change=${row.change} actions=${false} />
      </details>
    <//>`);
}
