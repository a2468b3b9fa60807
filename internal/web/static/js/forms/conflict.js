// When somebody else has written meanwhile: both versions, and the choice between them.
import { Failure, call } from '../api.js';
import { capital, clientName, day, dotted, moment, words } from '../format.js';
import { Button } from '../parts/button.js';
import { normalized, statusNames } from '../status.js';
import { html, useLayoutEffect, useRef } from '../ui.js';
import { propertyKeys, rebased, refsIn, textOf, versionOf, withTyped } from './version.js';
/** @import { Editor } from 'calls' */
/** @import { Draft, Fields, Version } from './version.js' */

/**
 * own is the item as it is now. other is a newer item that has replaced it, or that the write would end.
 * @typedef {{kind: 'changed'|'replaced'|'rival'|'gone', own: Version, other?: Version, editors: Editor[]}} Conflict
 */
/** @typedef {{label: string, mine: string, theirs: string}} Difference */

/** @param {unknown} error @returns {error is Failure} */
export const isOutdated = error => error instanceof Failure && error.code === 'conflict' && error.fault.as_of_change !== undefined;

/**
 * @param {Pick<Version, 'id'|'asOf'>} seen
 * @param {boolean} edge
 * @param {Failure} failure
 * @returns {Promise<Conflict>}
 */
export async function readConflict(seen, edge, { fault }) {
  const read = (/** @type {string} */ id) => call('form_values', { id, edge, since: seen.asOf });
  const present = /** @type {{id: string}|undefined} */ (fault.present);
  const successor = /** @type {{id: string}|undefined} */ (fault.replaced_by);
  const values = await read(seen.id);
  const own = versionOf(values);
  const isRival = present && present.id !== own.id;
  const otherId = isRival ? present.id : successor?.id;
  if (!otherId) return { kind: seen.id && !own.id ? 'gone' : 'changed', own, editors: values.editors ?? [] };
  const other = await read(otherId);
  return { kind: isRival ? 'rival' : 'replaced', own, other: versionOf(other), editors: other.editors ?? [] };
}

/** @param {Conflict} conflict */
export const whatHappened = ({ kind }) => ({
  changed: 'This was changed meanwhile.',
  replaced: 'A newer fact has replaced this one meanwhile.',
  rival: 'This would end another that was stored or changed meanwhile.',
  gone: 'This was deleted meanwhile.',
})[kind];

/** @param {{editors: Editor[]}} props */
export function Editors({ editors }) {
  const names = new Set(editors.map(({ client }) => clientName(client)));
  return editors.length > 0 && html`<small class="editors">${dotted(...names, moment(editors[0].at))}</small>`;
}

/** @type {Record<string, string>} */
const fieldLabels = {
  status: 'Status',
  type: 'Type',
  labels: 'Labels',
  about: 'About',
  source_id: 'From',
  target_id: 'To',
  valid_from: 'Start',
  valid_to: 'End',
  due: 'Due',
};

/** @param {string} name @param {Fields} fields */
function inWords(name, fields) {
  const text = fields[name];
  if (!text) return 'Nothing';
  if (name === 'properties.source') return refsIn(fields.origin).find(ref => ref.id === text)?.name ?? text;
  if (['about', 'source_id', 'target_id'].includes(name)) return refsIn(text).map(ref => ref.name).join(', ');
  if (['valid_from', 'valid_to', 'due'].includes(name)) return text.includes('T') ? moment(text) : day(text);
  if (name === 'status') return statusNames[text];
  return name === 'type' ? words(text) : text;
}

/**
 * The fields in which two versions differ, of those that are wanted.
 * @param {Fields} mine
 * @param {Fields} theirs
 * @param {(name: string) => boolean} isWanted
 * @returns {Difference[]}
 */
export function differences(mine, theirs, isWanted) {
  const keys = propertyKeys({ ...mine, ...theirs }).filter(key => key !== 'due' && key !== 'session');
  const labelled = [...keys.map(key => [`properties.${key}`, capital(words(key))]), ...Object.entries(fieldLabels)];
  return labelled
    .filter(([name]) => isWanted(name) && (mine[name] ?? '') !== (theirs[name] ?? ''))
    .map(([name, label]) => ({ label, mine: inWords(name, mine), theirs: inWords(name, theirs) }));
}

/** @param {{rows: Difference[], mine: string, theirs: string}} props */
export const Versions = ({ rows, mine, theirs }) => rows.length > 0 && html`
  <table class="versions">
    <thead><tr><th scope="col">${mine}</th><th scope="col">${theirs}</th></tr></thead>
    <tbody>
      ${rows.map(row => html`<tr>${[row.mine, row.theirs].map(text => html`<td><small>${row.label}</small><div>${text}</div></td>`)}</tr>`)}
    </tbody>
  </table>`;

/** @param {Conflict} conflict @param {Draft} draft */
function rowsOf({ kind, own, other }, { base, typed }) {
  const mine = { ...base.fields, ...typed };
  if (kind === 'gone') return [];
  if (other && kind === 'rival') return differences(mine, other.fields, name => gist.includes(name));
  if (other) return differences(mine, other.fields, name => name in typed || claimOf(mine).includes(name));
  const shown = [...Object.keys(typed), ...judgedIn(mine), 'source_id', 'target_id'];
  return differences(mine, own.fields, name => (own.fields[name] ?? '') !== (base.fields[name] ?? '') && shown.includes(name));
}

/** The fields that say what a fact or a link claims. */
const gist = ['properties.text', 'source_id', 'target_id'];

/**
 * The fields that stand or fall with a fact's text. They are never taken from a version that the person rejects.
 * @param {Fields} fields
 */
function claimOf(fields) {
  if (fields.class !== 'fact') return [];
  const dates = normalized(fields['properties.kind'] ?? '') === 'event' ? ['valid_from', 'valid_to'] : ['due'];
  return ['properties.text', 'properties.source', 'properties.confidence', ...dates];
}

/**
 * What an item claims and whether it holds matter, even to one who corrects something else.
 * @param {Fields} fields
 */
const judgedIn = fields => [...claimOf(fields), 'status', 'valid_to'];

/**
 * Lays what was typed over a newer version, and with it the named fields as the form shows them.
 * @param {Draft} draft
 * @param {Version} version
 * @param {string[]} names
 */
const insistingOn = (draft, version, names) => withTyped(rebased(draft, version), Object.fromEntries(names.map(name => [name, textOf(draft, name)])));

/**
 * Each choice gives the draft that is left, if any, and says whether to save it at once.
 * @param {Conflict} conflict
 * @param {Draft} draft
 * @param {boolean} canAdd
 * @returns {{label: string, left?: Draft, saves?: boolean}[]}
 */
function choicesOf({ kind, own, other = own }, draft, canAdd) {
  const { base, typed } = draft;
  const asNew = { base: { ...base, id: '', asOf: own.asOf }, typed };
  const mine = own.id ? rebased(draft, own) : asNew;
  if (kind === 'gone' && !canAdd) return [{ label: 'Discard mine' }];
  if (kind === 'gone') return [{ label: 'Discard mine' }, { label: 'Save mine as new', left: asNew, saves: true }];
  if (kind === 'rival') return [{ label: 'Keep theirs, and discard mine' }, { label: 'Save mine, and end theirs', left: mine, saves: true }];
  if (kind === 'replaced') {
    const following = withTyped(insistingOn(draft, other, claimOf({ ...base.fields, ...typed })), { since: '' });
    const mend = typed.has_changed ? [] : [{ label: 'Only mend the earlier fact', left: mine, saves: true }];
    return [{ label: 'Keep theirs, and discard mine' }, ...mend, { label: 'Replace theirs with mine', left: following, saves: true }];
  }
  const undisputed = Object.entries(typed).filter(([name]) => (own.fields[name] ?? '') === (base.fields[name] ?? ''));
  return [
    { label: 'Keep theirs', left: rebased({ base, typed: Object.fromEntries(undisputed) }, own) },
    { label: 'Save mine', left: insistingOn(draft, own, judgedIn({ ...base.fields, ...typed })), saves: true },
  ];
}

/**
 * lostIfNew are the keys of the properties that "Save mine as new" can't keep.
 * @param {{conflict: Conflict, draft: Draft, canAdd?: boolean, lostIfNew?: string[],
 *   resolve: (left: Draft|undefined, saves: boolean) => Promise<void>}} props
 */
export function ConflictPanel({ conflict, draft, canAdd = true, lostIfNew = [], resolve }) {
  const panel = useRef(/** @type {HTMLElement|null} */ (null));
  // The panel takes the focus, and no button: a second Enter must not choose.
  useLayoutEffect(() => panel.current?.focus(), [conflict]);
  return html`
    <section ref=${panel} class="conflict stack" tabindex="-1" aria-label="Conflict">
      <p role="alert"><strong>Not saved yet.</strong> ${whatHappened(conflict)}<${Editors} editors=${conflict.editors} /></p>
      <${Versions} rows=${rowsOf(conflict, draft)} mine="Yours" theirs="Theirs" />
      ${conflict.kind === 'gone' && lostIfNew.length > 0 && html`<p>Saving yours as new leaves out: ${lostIfNew.map(key => words(key)).join(', ')}.</p>`}
      <div class="buttons">
        ${choicesOf(conflict, draft, canAdd).map(({ label, left, saves = false }) => html`<${Button} onClick=${() => resolve(left, saves)}>${label}<//>`)}
      </div>
      ${conflict.kind === 'replaced' && html`
        <p class="quiet">If you replace theirs, it ${draft.typed.has_changed ? 'stays true of the time until now' : 'counts as wrong, also for the past'}.</p>`}
      ${conflict.kind !== 'gone' && html`<p class="quiet">To combine the two, change yours below before you choose.</p>`}
    </section>`;
}
