// One node in a list: its words, what is needed to judge it, and what can be done to it.
import { clocks, hrefOf } from '../address.js';
import { call } from '../api.js';
import { capital, clientName, clip, count, moment, nearDay, words } from '../format.js';
import { ItemActions } from '../forms/actions.js';
import { useLoad } from '../load.js';
import { Icon } from '../parts/icons.js';
import { ItemLink, TypeMark } from '../parts/layout.js';
import { Tags, hasEnded, kindOf, propertyText, statusName } from '../status.js';
import { html, useRef, useState } from '../ui.js';
/** @import { Card, Phrase, SearchPiece } from 'calls' */
/** @import { Row } from '../steady.js' */

/**
 * phrase is why it matches a search. gone says that it has left the list, or in a word how.
 * omit is the id of a subject, project or origin that the view shows anyway.
 * @param {{card: Card, phrase?: Phrase, gone?: boolean|string, omit?: string}} props
 */
function ItemRow({ card, phrase, gone, omit }) {
  const classes = [
    'item',
    hasEnded(card) && !card.done && 'ended',
    gone && 'left',
    typeof gone === 'string' && gone && 'struck',
  ].filter(Boolean).join(' ');
  return html`
    <li class=${classes} data-id=${card.id}>
      <${Icon} name=${iconOf(card)} />
      <div class="item-body">
        ${card.class === 'fact' ? html`<${FactWords} card=${card} phrase=${phrase} />` : html`<${NamedWords} card=${card} phrase=${phrase} />`}
        ${phrase && matchingWords(phrase).length === 0 && html`<p class="quiet">Found by its meaning or its details, not by these words</p>`}
        <${Details} card=${card} omit=${omit} />
      </div>
      <div class="item-side"><${ItemActions} card=${card} /></div>
      ${gone && html`<span class="tag warn item-left">${gone === true ? 'No longer listed' : gone}</span>`}
    </li>`;
}

/** @param {{cards: Card[], omit?: string}} props */
export const ItemList = ({ cards, omit }) => html`
  <ul class="rows">${cards.map(card => html`<${ItemRow} key=${card.id} card=${card} omit=${omit} />`)}</ul>`;

/**
 * Draws the rows of useSteady. One that has left the list keeps its place and its size, and says what became of it.
 * @param {{rows: Row<Card>[], phrases?: Record<string, Phrase>, omit?: string}} props
 */
export function SteadyList({ rows, phrases, omit }) {
  const ids = rows.filter(row => row.gone).map(row => row.key);
  const { data } = useLoad(() => cardsNow(ids), [ids]);
  // The rows that have left earlier must not come back to life while the next is looked up.
  const now = useRef(data);
  now.current = data ?? now.current;
  const shownPhrases = useRef(phrases);
  shownPhrases.current = { ...shownPhrases.current, ...phrases };
  return html`
    <ul class="rows">
      ${rows.map(({ key, item, gone }) => html`
        <${ItemRow} key=${key} card=${item} phrase=${shownPhrases.current?.[key]} omit=${omit}
          gone=${gone && now.current?.has(key) && whatBecameOf(item, now.current.get(key))} />`)}
    </ul>`;
}

/**
 * Has every id, with no card if the node is gone.
 * @param {string[]} ids
 */
async function cardsNow(ids) {
  const cards = ids.length > 0 ? (await call('cards', { ids, ...clocks() })).cards : [];
  return new Map(ids.map(id => [id, cards.find(card => card.id === id)]));
}

/**
 * How a node differs from its row, or nothing if newer rows have only pushed it off the page.
 * @param {Card} shown
 * @param {Card} [now]
 */
function whatBecameOf(shown, now) {
  if (!now) return 'Removed';
  if (hasEnded(now) && !hasEnded(shown)) return statusName(now);
  return now.updated_at === shown.updated_at ? '' : 'Changed';
}

/** @param {Card} card */
function iconOf(card) {
  if (kindOf(card) === 'event') return 'calendar';
  if (kindOf(card) === 'task') return card.done ? 'review' : 'task';
  return { fact: 'fact', thing: 'things', note: 'notes', passage: 'notes', chat: 'chats', message: 'chats' }[card.class];
}

/** @param {Phrase} [phrase] */
const matchingWords = ({ name = [], text = [] } = {}) => [...new Set([...name, ...text].filter(piece => piece.marked).map(piece => piece.text))];

/** @param {SearchPiece[]} pieces */
const marked = pieces => pieces.map(({ text, marked: matches }) => matches ? html`<mark>${text}</mark>` : text);

/**
 * The start of a long text. A text that is only a little longer than that stays whole.
 * @param {string} text
 */
function fold(text) {
  const [mostLetters, mostLines, slack] = [400, 4, 1.5];
  const lines = text.split('\n');
  if (text.length <= slack * mostLetters && lines.length <= slack * mostLines) return text;
  return clip(lines.length > mostLines ? `${lines.slice(0, mostLines).join('\n').trimEnd()}…` : text, mostLetters);
}

/** @param {{card: Card, phrase?: Phrase}} props */
function FactWords({ card, phrase }) {
  const [open, setOpen] = useState(false);
  const whole = propertyText(card, 'text').trim() || card.name;
  const short = phrase?.text ?? [{ text: fold(whole) }];
  const isCut = short.map(piece => piece.text).join('').trim() !== whole;
  return html`
    <p class="item-words"><a href=${hrefOf(card.id)}>${open && isCut ? whole : marked(short)}</a></p>
    ${isCut && html`
      <button type="button" class="item-fold" aria-expanded=${open} onClick=${() => setOpen(!open)}>
        ${open ? 'Show less' : 'Show all'}
      </button>`}
    ${card.replaced_by && html`<p class="item-summary">Replaced by <${ItemLink} to=${card.replaced_by} /></p>`}`;
}

/**
 * A passage or a message goes under the name of its note or chat, and opens there.
 * @param {Card} card
 * @param {Phrase} [phrase]
 */
function titleOf(card, phrase) {
  const name = phrase?.name ? marked(phrase.name) : card.name;
  if (!card.origin || card.origin.name === card.name) return name;
  return propertyText(card, 'heading') ? html`${card.origin.name} › ${name}` : card.origin.name;
}

/** @param {{card: Card, phrase?: Phrase}} props */
function NamedWords({ card, phrase }) {
  const found = card.origin && matchingWords(phrase).join('\n');
  const summary = phrase?.text ? marked(phrase.text) : card.summary ?? (card.origin && fold(propertyText(card, 'text')));
  return html`
    <p class="item-name"><a href=${hrefOf(card.id, { found })}>${titleOf(card, phrase)}</a></p>
    ${summary && html`<p class="item-summary">${summary}</p>`}`;
}

/**
 * What the node is, where its icon and tags do not say enough.
 * @param {Card} card
 */
function natureOf(card) {
  const kind = kindOf(card);
  if (card.class === 'thing') return html`<${TypeMark} of=${card} />`;
  if (card.class === 'note') return card.folder && html`<span>In the folder <bdi>${card.folder}</bdi></span>`;
  if (card.class === 'chat') return html`<span>${count(card.messages ?? 0, 'message')}</span>`;
  if (card.class === 'message') return html`<span>${propertyText(card, 'role') === 'user' ? 'You said' : 'The assistant said'}</span>`;
  return !['', 'fact', 'task', 'event'].includes(kind) && html`<span>${capital(words(kind))}</span>`;
}

const timeVerbs = { fact: 'stored ', thing: 'added ', note: 'changed ', passage: 'changed ', chat: '', message: '' };

/**
 * The time by which lists count a node as new.
 * @param {Card} card
 */
function timeOf(card) {
  if (card.class === 'note' || card.class === 'passage') return card.updated_at;
  return card.last_at ?? (card.class === 'message' && card.valid_from || card.created_at);
}

/** @param {{card: Card, omit?: string}} props */
function Details({ card, omit }) {
  const mostSubjects = 4;
  const { project, origin } = card;
  const subjects = card.subjects?.filter(({ id }) => id !== omit && id !== project?.id) ?? [];
  const time = timeOf(card);
  return html`
    <div class="meta">
      <${Tags} card=${card} />
      ${natureOf(card)}
      ${card.facts && html`<span>${count(card.facts, 'fact')}</span>`}
      ${subjects.length > 0 && html`
        <span>
          About ${subjects.slice(0, mostSubjects).map((subject, i) => html`${i > 0 && ', '}<${ItemLink} to=${subject} />`)}
          ${subjects.length > mostSubjects && ` and ${subjects.length - mostSubjects} more`}
        </span>`}
      ${project && project.id !== omit && html`
        <span><${Icon} name="project" /><span class="unseen">Project </span><${ItemLink} to=${project} /></span>`}
      ${card.class === 'fact' && origin && origin.id !== omit && html`
        <span>From <a href=${hrefOf(card.origin_part ?? origin.id)}>${clip(origin.name, 50)}</a></span>`}
      <span class="item-stamp">
        ${card.client && `${clientName(card.client)} · `}${timeVerbs[card.class]}<time datetime=${time} title=${moment(time)}>${nearDay(time)}</time>
      </span>
    </div>`;
}
