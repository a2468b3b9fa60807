// The items of a finding, with all that a person needs in order to compare them.
import { hrefOf } from '../address.js';
import { capital, clientName, clip, count, during, moment, words } from '../format.js';
import { EdgeActions, ItemActions } from '../forms/actions.js';
import { show } from '../json.js';
import { ItemLink, TypeMark } from '../parts/layout.js';
import { html } from '../ui.js';
/** @import { Card, QuestionLink, Ref } from 'calls' */
/** @import { Content } from '../ui.js' */

/**
 * A label and its value. One with no value is left out.
 * @typedef {[string, Content]} Detail
 */

/** The rest of a longer text is on the item's own page. */
const longestText = 2000;
const longestValue = 300;

/** @param {{card: Card, children: Content}} props Its children are the answers that speak for it. */
export function NodeSide({ card, children }) {
  const isFact = card.class === 'fact';
  const text = isFact ? clip(show(card.properties.text ?? card.name), longestText) : card.name;
  return html`
    <div class="side">
      <a class="says" href=${hrefOf(card.id)}>${text}</a>
      <${Details} details=${isFact ? detailsOfFact(card) : detailsOfThing(card)} />
      <div class="buttons answers">${children}<div class="others"><${ItemActions} card=${card} /></div></div>
    </div>`;
}

/** @param {{link: QuestionLink, children: Content}} props */
export const LinkSide = ({ link, children }) => html`
  <div class="side">
    <p class="says"><${LinkSentence} link=${link} /></p>
    <${Details} details=${[...valuesOf(link.properties), ['Holds', during(link)], ['Stored', moment(link.created_at)]]} />
    <div class="buttons answers">${children}<div class="others"><${EdgeActions} edge=${link} /></div></div>
  </div>`;

/** @param {{link: QuestionLink}} props */
export function LinkSentence({ link }) {
  const end = (/** @type {Ref|undefined} */ ref) => ref ? html`<${ItemLink} to=${ref} />` : html`<em>something missing</em>`;
  return html`${end(link.source)} ${words(link.type)} ${end(link.target)}`;
}

/** @param {{details: Detail[]}} props */
const Details = ({ details }) => html`
  <dl>${details.filter(([, value]) => value).map(([label, value]) => html`<dt>${label}</dt><dd>${value}</dd>`)}</dl>`;

/** @param {Card} card @returns {Detail[]} */
function detailsOfFact(card) {
  const { source, confidence, kind } = card.properties;
  const subjects = card.subjects?.filter(({ id }) => id !== card.project?.id) ?? [];
  return [
    ['Source', card.origin ? html`<${ItemLink} to=${card.origin} />` : clip(show(source || 'Not given'), longestValue)],
    [kind === 'event' ? 'Happens' : 'Holds', during(card) || 'No date given'],
    ...whereAndWhen(card),
    ['About', subjects.length > 0 && subjects.map((subject, i) => html`${i > 0 && ', '}<${ItemLink} to=${subject} />`)],
    ['Confidence', confidence !== undefined && `${Math.round(Number(show(confidence)) * 100)}%`],
  ];
}

/** @param {Card} card @returns {Detail[]} */
function detailsOfThing(card) {
  if (card.class === 'chat') {
    return [
      ['Begins', card.summary],
      ['Held in', card.client && clientName(card.client)],
      ['Project', card.project && html`<${ItemLink} to=${card.project} />`],
      ['Length', count(card.messages ?? 0, 'message')],
      ['Last message', card.last_at && moment(card.last_at)],
    ];
  }
  return [
    ['Type', html`<${TypeMark} of=${card} />`],
    ...valuesOf(card.properties).filter(([, value]) => value !== card.name),
    ['Labels', card.labels.replaceAll(',', ', ')],
    ['Facts', card.facts],
    ['Holds', during(card)],
    ...whereAndWhen(card),
  ];
}

/** @param {Card} card @returns {Detail[]} */
const whereAndWhen = card => [
  ['Stored', moment(card.created_at)],
  ['By', card.client && clientName(card.client)],
  ['Project', card.project && html`<${ItemLink} to=${card.project} />`],
];

/**
 * Loregraph's own properties start with an underscore.
 * @param {Record<string, unknown>} properties
 * @returns {Detail[]}
 */
const valuesOf = properties => Object.entries(properties)
  .filter(([key]) => !key.startsWith('_'))
  .map(([key, value]) => [capital(words(key)), clip(Array.isArray(value) ? value.map(show).join(', ') : show(value), longestValue)]);
