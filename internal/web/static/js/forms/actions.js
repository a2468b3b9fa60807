// All that a person can do to a node or a link, wherever it is shown.
import { address } from '../address.js';
import { call } from '../api.js';
import { openDelete, openErase, openEraseLink, openMerge } from '../confirm/dialogs.js';
import { clip, words } from '../format.js';
import { Button } from '../parts/button.js';
import { MenuButton } from '../parts/menu.js';
import { mayEdit, useMayEdit } from '../session.js';
import { hasLabel, kindOf } from '../status.js';
import { html } from '../ui.js';
import { openForm } from './open.js';
import { bringBack, endLink, finish, openDeleteLink, openRetractAsNeverTrue, retract, togglePin } from './quick.js';
import { refsText } from './version.js';
/** @import { Card, Edge, Ref } from 'calls' */
/** @import { Command } from '../parts/menu.js' */

/**
 * A command with a place has a button of its own: in a row and on the item's page, or only on the page.
 * @typedef {Command & {place?: 'row'|'page', icon?: string}} Action
 */

/**
 * With no subjects given, the fact starts as one about the chosen project.
 * @param {{about?: Ref[], kind?: string}} [preset]
 */
export async function openNewFact({ about, kind = '' } = {}) {
  const { project } = address.value.params;
  const subjects = about ?? (project ? (await call('cards', { ids: [project] })).cards : []);
  await openForm({ form: 'fact', preset: { 'about': refsText(subjects), 'properties.kind': kind } });
}

export const openNewThing = () => openForm({ form: 'thing' });

/** @param {Ref} from @param {Ref} [to] */
export const openLink = (from, to) => openForm({ form: 'link', preset: { source_id: refsText([from]), target_id: refsText(to ? [to] : []) } });

/**
 * Starts a fact that cites a message or a passage.
 * @param {Card} card
 */
const openFactFrom = card => openForm({ form: 'fact', preset: { 'properties.source': card.id, 'origin': refsText([card]) } });

/** @param {Card} card @returns {Action} */
const pinAction = card => ({ label: hasLabel(card, 'pinned') ? 'Unpin' : 'Pin', key: 'P', run: () => togglePin(card) });

/** @param {Card} card @returns {(Action|false)[]} */
function factActions(card) {
  const kind = kindOf(card);
  const stands = card.status === 'active' || card.status === 'upcoming';
  const everHeld = !card.valid_to || card.valid_to !== card.valid_from;
  const isDone = Boolean(card.done);
  return [
    kind === 'task' && stands && { label: 'Done', icon: 'check', key: 'D', place: 'row', run: () => finish(card) },
    isDone && { label: 'Reopen', place: 'row', run: () => bringBack(card) },
    { label: 'Correct', icon: 'edit', key: 'E', place: 'row', run: () => openForm({ form: 'fact', id: card.id }) },
    (stands || isDone) && { label: 'Retract', key: 'R', place: 'page', run: () => retract(card) },
    kind !== 'event' && kind !== 'task' && everHeld && { label: 'Retract as never true', run: () => openRetractAsNeverTrue(card) },
    card.status === 'obsolete' && !isDone && { label: 'Bring back', place: 'page', run: () => bringBack(card) },
    (stands || hasLabel(card, 'pinned')) && { ...pinAction(card), place: 'page' },
  ];
}

/** @param {Card} card @returns {(Action|false)[]} */
function ownActions(card) {
  /** @type {Action} */
  const rename = { label: 'Rename', icon: 'edit', key: 'E', place: 'page', run: () => openForm({ form: 'title', id: card.id }) };
  /** @type {Action[]} */
  const additions = [
    { label: 'Add a fact', icon: 'plus', key: 'A', place: 'page', run: () => openNewFact({ about: [card] }) },
    { label: 'Link', key: 'L', place: 'page', run: () => openLink(card) },
  ];
  switch (card.class) {
    case 'fact':
      return factActions(card);
    case 'thing':
      return [
        { label: 'Edit', icon: 'edit', key: 'E', place: 'row', run: () => openForm({ form: 'thing', id: card.id }) },
        ...additions,
        { label: 'Merge', key: 'M', run: () => openMerge(card) },
        pinAction(card),
      ];
    case 'note':
      return [rename, ...additions, pinAction(card)];
    case 'chat':
      return [rename];
    default:
      return [{ label: 'Draw a fact from this', icon: 'plus', key: 'A', place: 'page', run: () => openFactFrom(card) }];
  }
}

/** @param {Card} card @returns {Action[]} */
export function itemCommands(card) {
  if (!mayEdit()) return [];
  return [
    ...ownActions(card).filter(action => action !== false),
    { label: 'Delete', key: 'Delete', danger: true, run: () => openDelete(card) },
    { label: 'Erase for good', danger: true, run: () => openErase(card) },
  ];
}

/**
 * Loregraph's own links are changed through the fact, note or chat that they belong to.
 * @param {Edge} edge
 * @returns {Command[]}
 */
export function edgeCommands(edge) {
  if (!mayEdit() || edge.type.startsWith('_')) return [];
  const holds = !edge.valid_to && (!edge.valid_from || Date.parse(edge.valid_from) <= Date.now());
  return [
    { label: 'Edit link', key: 'E', run: () => openForm({ form: 'link', id: edge.id }) },
    ...holds ? [{ label: 'No longer true', run: () => endLink(edge) }] : [],
    { label: 'Delete link', key: 'Delete', danger: true, run: () => openDeleteLink(edge) },
    { label: 'Erase for good', danger: true, run: () => openEraseLink(edge) },
  ];
}

/**
 * full is for the item's own page, and menuOnly for a tight place.
 * @param {{card: Card, full?: boolean, menuOnly?: boolean}} props
 */
export function ItemActions({ card, full, menuOnly }) {
  if (!useMayEdit()) return null;
  const actions = itemCommands(card);
  const buttons = menuOnly ? [] : actions.filter(({ place }) => full ? place : place === 'row');
  const name = clip(card.name, 80);
  return html`
    <div class=${full ? 'actions full' : 'actions'}>
      ${buttons.map(({ label, icon, run }) => html`
        <${Button} key=${label} kind=${full ? undefined : 'plain small'} icon=${icon} label=${full ? undefined : `${label}: ${name}`} onClick=${run}>
          <span class=${icon && 'beside-icon'}>${label}</span>
        <//>`)}
      <${MenuButton} label="Actions for ${name}" commands=${actions.filter(action => !buttons.includes(action))} />
    </div>`;
}

/** @param {{edge: Edge}} props */
export function EdgeActions({ edge }) {
  useMayEdit();
  const commands = edgeCommands(edge);
  return commands.length > 0 && html`
    <div class="actions"><${MenuButton} label="Actions for the link ${words(edge.type)}" commands=${commands} /></div>`;
}
