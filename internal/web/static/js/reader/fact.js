// The page of a fact.
import { ItemHistory } from '../activity/history.js';
import { hrefOf, inPast } from '../address.js';
import { capital, clientName, day, dotted, during, moment, nounOf, words } from '../format.js';
import { show } from '../json.js';
import { ItemList } from '../lists/row.js';
import { ItemLink } from '../parts/layout.js';
import { hasEnded, kindOf, statusName, statusNames } from '../status.js';
import { html } from '../ui.js';
import { FactsAbout } from './facts.js';
import { Head } from './head.js';
import { Links } from './links.js';
import { Text, Value, labelOf, valuesOf } from './values.js';
/** @import { Card } from 'calls' */
/** @import { Content } from '../ui.js' */
/** @import { Found } from './view.js' */

/** @param {{item: Found}} props */
export function FactPage({ item }) {
  const { card } = item;
  const text = show(card.properties.text ?? '');
  const fitsTitle = text !== '' && text.length <= 280 && !text.includes('\n');
  return html`
    <div class="sheet own-page">
      <${Head} card=${card} title=${fitsTitle ? text : card.name}><${FactStatus} card=${card} /><//>
      ${!fitsTitle && html`<p class="prose"><${Text} text=${text} most=${4000} /></p>`}
      <${Related} title="Replaced by" cards=${item.replaced_by} />
      <${Related} title="Contradicted by" cards=${item.contradicts} />
      <section class="card" aria-label="Details"><${FactDetails} item=${item} /></section>
      <${Related} title="What it replaced" cards=${item.replaced} />
      <${FactsAbout} card=${card} />
      <${Links} card=${card} />
      <${ItemHistory} id=${card.id} />
    </div>`;
}

/** @param {{title: string, cards?: Card[]}} props */
const Related = ({ title, cards }) => cards && html`<section class="stack related"><h2>${title}</h2><${ItemList} cards=${cards} /></section>`;

/**
 * Where a fact stands at the chosen time, and the tone in which to say so.
 * @param {Card} card
 * @returns {[string, string]}
 */
function statusAndTone(card) {
  const { status, done, when } = card;
  if (done) return [`Done ${day(done)}`, 'good'];
  if (hasEnded(card)) return [statusName(card), 'warn'];
  if (status === 'upcoming') return [statusName(card), 'accent'];
  if (when) return [{ past: 'Over', ongoing: 'Under way', upcoming: 'Coming up' }[when], 'accent'];
  if (kindOf(card) === 'task') return ['To do', 'accent'];
  return [inPast() ? 'True at this time' : statusNames.active, 'good'];
}

/** @param {{card: Card}} props */
export function FactStatus({ card }) {
  const [label, tone] = statusAndTone(card);
  return html`<span class=${`tag ${tone}`}>${label}</span>${card.contradicts && html`<span class="tag bad">Contradicted</span>`}`;
}

/** What a person calls the properties that agents give a fact. */
const names = new Map([['former_key', 'Former key'], ['cues', 'Also found by']]);

/** @param {{item: Found}} props */
export function FactDetails({ item }) {
  const { card, named, said_at } = item;
  const { confidence, due } = card.properties;
  const kind = kindOf(card);
  /** @type {[string, Content][]} */
  const rows = [
    ['About', card.subjects?.map((subject, i) => html`${i > 0 && ', '}<${ItemLink} to=${subject} />`)],
    ['Kind', kind !== 'fact' && capital(words(kind))],
    [kind === 'event' || kind === 'task' ? 'When' : 'True', datesOf(card)],
    ['Due', card.due_day ? day(card.due_day) : due !== undefined && html`<${Value} value=${due} />`],
    ['Source', html`<${Source} card=${card} />`],
    ['Said', said_at && moment(said_at)],
    ['Project', card.project && html`<${ItemLink} to=${card.project} />`],
    ['Stored', dotted(moment(card.created_at), card.client && clientName(card.client))],
    ['Confidence', confidence !== undefined && percent(confidence)],
  ];
  for (const [name, value] of valuesOf(item, ['text', 'kind', 'due', 'source', 'confidence', 'session'])) {
    const isKey = name.endsWith('key') && names.has(name) && typeof value === 'string';
    rows.push([names.get(name) ?? labelOf(name), html`<${Value} value=${isKey ? words(value) : value} named=${named} />`]);
  }
  return html`
    <dl class="own-values">
      ${rows.filter(([, content]) => content).map(([name, content]) => html`<dt>${name}</dt><dd>${content}</dd>`)}
    </dl>`;
}

/** @param {unknown} share */
function percent(share) {
  const number = Number(show(share));
  return number >= 0 && number <= 1 ? `${Math.round(number * 100)}%` : show(share);
}

/**
 * An event has its hour, if it was given one.
 * @param {Card} card
 */
function datesOf(card) {
  const { valid_from, valid_to, first_day } = card;
  // The end of a task is when it was done or called off, which its status tells.
  if (kindOf(card) === 'task' && hasEnded(card)) return capital(during({ valid_from }));
  if (kindOf(card) !== 'event') return valid_from === valid_to ? '' : capital(during(card));
  if (!valid_from) return '';
  const isMidnight = new Date(valid_from).toTimeString().startsWith('00:00:00') || valid_from.endsWith('T00:00:00Z');
  if (first_day || isMidnight) return valid_to ? during(card) : day(first_day ?? valid_from);
  return [...new Set([valid_from, valid_to ?? valid_from])].map(moment).join(' to ');
}

/** @param {{card: Card}} props */
function Source({ card: { origin, origin_part, properties: { source } } }) {
  if (origin) return html`The ${nounOf(origin)} <a href=${hrefOf(origin_part ?? origin.id)}>${origin.name}</a>`;
  return source ? html`<${Value} value=${source} />` : html`<span class="quiet">None was given</span>`;
}
