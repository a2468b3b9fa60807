// The actions that need no form.
import { report } from '../activity/undo.js';
import { call } from '../api.js';
import { Effects } from '../confirm/consequences.js';
import { confirm, usePreview } from '../confirm/preview.js';
import { quoted } from '../format.js';
import { Dialog, openDialog } from '../parts/dialog.js';
import { toast } from '../parts/toast.js';
import { hasLabel, normalized, statusOf } from '../status.js';
import { html } from '../ui.js';
import { Editors, Versions, differences, isOutdated, readConflict, whatHappened } from './conflict.js';
import { linkInWords } from './link.js';
import { asTyped, versionOf } from './version.js';
/** @import { Calls, Card, Edge } from 'calls' */
/** @import { Preview } from '../confirm/preview.js' */

/**
 * What an action relies on: the node as the person saw it, at the change asOf.
 * @typedef {{id: string, labels: string, asOf: number}} Seen
 */

/**
 * Writes, unless the node has changed since its card was read. Then it shows what changed, and asks.
 * @param {Card} card
 * @param {string} verb
 * @param {string} sentence
 * @param {(seen: Seen) => Promise<{change?: number, warnings?: string[]}>} write
 * @param {Seen} [seen]
 */
async function act(card, verb, sentence, write, seen = { id: card.id, labels: card.labels, asOf: card.as_of_change }) {
  try {
    report(sentence, await write(seen));
  } catch (error) {
    if (!isOutdated(error)) throw error;
    const conflict = await readConflict(seen, false, error);
    const { kind, own, other = own } = conflict;
    const shown = fieldsOnShow(card);
    const rows = kind === 'gone' ? [] : differences(shown, other.fields, name => name in shown);
    const anyway = () => act(card, verb, sentence, write, { id: own.id, labels: own.fields.labels, asOf: own.asOf });
    openDialog(close => html`
      <${Dialog} title="Nothing was done yet" action=${['changed', 'rival'].includes(kind) ? `${verb} anyway` : undefined}
        onSubmit=${anyway} onClose=${close}>
        <p tabindex="-1" autofocus>${whatHappened(conflict)}<${Editors} editors=${conflict.editors} /></p>
        <${Versions} rows=${rows} mine="You saw" theirs="Now" />
      <//>`);
  }
}

/** @param {Card} card */
function fieldsOnShow(card) {
  const properties = Object.entries(card.properties)
    .filter(([key]) => !key.startsWith('_'))
    .map(([key, value]) => [`properties.${key}`, asTyped(value).text]);
  return { labels: card.labels, ...card.class === 'fact' && { status: statusOf(card) }, ...Object.fromEntries(properties) };
}

/** @param {Card} card */
export const retract = card => act(card, 'Retract', `Retracted ${quoted(card.name)}.`,
  ({ id, asOf }) => call('remember', { retract: id, if_unchanged_since: asOf }));

/** @param {Card} card */
export const finish = card => act(card, 'Mark as done', `Done: ${quoted(card.name)}.`,
  ({ id, asOf }) => call('remember', { done: id, if_unchanged_since: asOf }));

/**
 * Asks before a write, and shows all that it would do. run gets the preview, to hold the write to.
 * @typedef {{title: string, text: string, action: string, danger?: boolean, name: keyof Calls, args: {id: string},
 *   run: (preview: Preview) => unknown}} Asking
 * @param {Asking} asking
 */
const ask = asking => openDialog(close => html`<${Question} ...${asking} close=${close} />`);

/** @param {Asking & {close: () => void}} props */
function Question({ text, name, args, run, close, ...dialog }) {
  const preview = usePreview(name, args);
  return html`
    <${Dialog} ...${dialog} disabled=${!preview.ready} onSubmit=${() => run(preview)} onClose=${close}>
      <p>${text} You can undo this.</p>
      <${Effects} preview=${preview} />
    <//>`;
}

/**
 * Opens a finished task again, or takes a retraction back.
 * @param {Card} card
 */
export function bringBack(card) {
  const [verb, pastTense] = card.done ? ['Reopen', 'Reopened'] : ['Bring back', 'Brought back'];
  const args = { id: card.id, valid_to: '' };
  const run = () => act(card, verb, `${pastTense} ${quoted(card.name)}.`, ({ asOf }) => call('correct_fact', { ...args, if_unchanged_since: asOf }));
  if (card.done || !card.properties.key) return run();
  ask({
    title: `Bring back ${quoted(card.name)}?`,
    text: 'It may take the place of another fact with its key.',
    action: verb,
    name: 'correct_fact',
    args,
    run,
  });
}

/** @param {Card} card */
export const openRetractAsNeverTrue = card => ask({
  title: `Was ${quoted(card.name)} never true?`,
  text: 'It will hold at no date, and what it replaced gets its time back.',
  action: 'Retract',
  name: 'disown_fact',
  args: { id: card.id },
  run: preview => act(card, 'Retract', `Retracted ${quoted(card.name)} as never true.`,
    ({ id, asOf }) => confirm(preview, 'disown_fact', { id, if_unchanged_since: asOf })),
});

/** @param {Card} card */
export function togglePin(card) {
  const pins = !hasLabel(card, 'pinned');
  const sentence = pins ? `Pinned ${quoted(card.name)} for the start of each chat.` : `Unpinned ${quoted(card.name)}.`;
  return act(card, pins ? 'Pin' : 'Unpin', sentence, ({ id, labels, asOf }) => {
    const others = labels.split(',').filter(label => label.trim() && normalized(label) !== 'pinned');
    return call('update_node', { id, labels: [...others, ...pins ? ['pinned'] : []].join(','), if_unchanged_since: asOf });
  });
}

/** @param {Edge} edge */
const readLink = async ({ id }) => ({ base: versionOf(await call('form_values', { id, edge: true })), typed: {} });

/** @param {Edge} edge */
export async function endLink(edge) {
  const link = await readLink(edge);
  if (link.base.fields.valid_to) return toast(`The link ${linkInWords(link)} has been given an end meanwhile, which stays.`);
  report(`Ended the link ${linkInWords(link)}.`, await call('update_edge', { id: edge.id, valid_to: 'now', if_unchanged_since: link.base.asOf }));
}

/** @param {Edge} edge */
export async function openDeleteLink(edge) {
  const link = await readLink(edge);
  const args = { id: edge.id };
  ask({
    title: 'Delete this link?',
    text: 'It goes for the past too, as if it had never been true.',
    action: 'Delete',
    danger: true,
    name: 'delete_edge',
    args,
    run: async preview => report(`Deleted the link ${linkInWords(link)}.`, await confirm(preview, 'delete_edge', args)),
  });
}
