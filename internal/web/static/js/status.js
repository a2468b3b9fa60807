// A node's kind and status, and the tags that say them: replaced, due, pinned.
import { inPast } from './address.js';
import { day, daysAhead, during, isoDay, moment, nearDay } from './format.js';
import { show } from './json.js';
import { html } from './ui.js';
/** @import { Card } from 'calls' */

/**
 * tone is a CSS class, such as "warn". A plain tag is drawn as text, with no box.
 * @typedef {{text: string, tone?: string, plain?: boolean}} Tag
 */

/**
 * One of a card's properties as text, or nothing.
 * @param {Card} card
 * @param {string} key
 */
export const propertyText = (card, key) => card.properties[key] === undefined || card.properties[key] === null ? '' : show(card.properties[key]);

/**
 * Kinds and labels are compared in this form, so that " Task" is a task.
 * @param {string} word
 */
export const normalized = word => word.trim().toLowerCase();

/** @param {Card} card */
export const kindOf = card => card.class === 'fact' ? normalized(propertyText(card, 'kind')) : '';

/** @param {Card} card @param {string} label */
export const hasLabel = (card, label) => card.labels.split(',').map(normalized).includes(label);

/** @param {Card} card */
export const hasEnded = card => card.status === 'superseded' || card.status === 'obsolete';

/**
 * The server's status, with "obsolete" told apart by how the node has ended.
 * @param {Card} card
 */
export function statusOf(card) {
  if (card.status === 'superseded') return card.status;
  if (card.done) return 'done';
  if (card.status !== 'obsolete') return card.status ?? '';
  if (kindOf(card) === 'event' || kindOf(card) === 'task') return 'called_off';
  return card.valid_from === card.valid_to ? 'never_true' : card.status;
}

/** @type {Record<string, string>} */
export const statusNames = {
  active: 'Current',
  upcoming: 'Not yet begun',
  superseded: 'Replaced',
  obsolete: 'Ended',
  done: 'Done',
  called_off: 'Called off',
  never_true: 'Never true',
};

/** @param {Card} card */
export const statusName = card => statusNames[statusOf(card)];

/**
 * Marks a thing, a note or a link that does not hold at the chosen time.
 * @param {{status?: string}} props
 */
export function NotCurrentTag({ status }) {
  if (!status || status === 'active') return null;
  return html`<span class="tag warn">${status === 'upcoming' ? statusNames.upcoming : statusNames.obsolete}</span>`;
}

/** @param {Card} card @returns {Tag} */
function endTag(card) {
  const ending = statusName(card);
  if (card.done) return { text: `Done ${nearDay(card.done)}`, tone: 'good' };
  const hasDate = card.valid_to && card.valid_to !== card.valid_from && !['event', 'task'].includes(kindOf(card));
  return { text: hasDate ? `${ending} ${nearDay(card.valid_to ?? '')}` : ending, tone: 'warn' };
}

/** @param {Card} card @returns {Tag} */
function taskTag(card) {
  const startsLater = card.valid_from && Date.parse(card.valid_from) > Date.parse(card.created_at) + 1000;
  const due = card.due_day ?? (propertyText(card, 'due') || (startsLater ? card.valid_from : ''));
  if (!due || Number.isNaN(Date.parse(due))) return { text: 'To do', tone: 'accent' };
  if (inPast()) return { text: `Due ${day(due)}`, tone: 'accent' };
  return daysAhead(due) < 0 ? { text: `Was due ${nearDay(due)}`, tone: 'bad' } : { text: `Due ${nearDay(due)}`, tone: 'accent' };
}

/**
 * When an event happens, with the hour if it has one.
 * @param {Card} card
 */
function datesOfEvent(card) {
  const { valid_from: from, valid_to: to } = card;
  if (!from || (to && isoDay(to) !== isoDay(from))) return during(card);
  const start = new Date(from);
  const isWholeDay = card.first_day || start.getTime() % 86_400_000 === 0 || start.getHours() + start.getMinutes() === 0;
  return isWholeDay || wasUndated(card) ? day(card.first_day ?? from) : moment(from);
}

/**
 * A fact that was given no start gets the time at which it was stored.
 * @param {Card} card
 */
const wasUndated = card => !card.valid_from || Math.abs(Date.parse(card.valid_from) - Date.parse(card.created_at)) < 1000;

/** @param {Card} card @returns {Tag[]} */
function timeTags(card) {
  if (card.when) {
    const dates = datesOfEvent(card) || 'Event';
    if (hasEnded(card)) return [endTag(card), { text: dates }];
    return [{ text: card.when === 'ongoing' ? `Now · ${dates}` : dates, tone: card.when === 'past' ? '' : 'good' }];
  }
  if (hasEnded(card)) return [endTag(card)];
  if (card.status === 'upcoming') return [{ text: `From ${day(card.valid_from ?? '')}`, tone: 'accent' }];
  if (kindOf(card) === 'task') return [taskTag(card)];
  if (card.class !== 'fact' && card.class !== 'thing') return [];
  if (card.valid_to) return [{ text: `Until ${day(card.valid_to)}` }];
  return wasUndated(card) ? [] : [{ text: `Since ${day(card.valid_from ?? '')}`, plain: true }];
}

/**
 * What stands out about a node: its dates, a contradiction, a pin.
 * @param {{card: Card}} props
 */
export function Tags({ card }) {
  const tags = timeTags(card);
  if (card.contradicts?.length) tags.push({ text: 'Contradicted', tone: 'bad' });
  if (hasLabel(card, 'pinned')) tags.push({ text: 'Pinned', tone: 'accent' });
  if (hasLabel(card, 'archived')) tags.push({ text: 'Archived' });
  return tags.map(({ text, tone = '', plain }) => html`<span class=${plain ? undefined : `tag ${tone}`}>${text}</span>`);
}
