// One node in a list: its words, what is needed to judge it, and what can be done to it.
import { hrefOf } from '../address.js';
import { capital, clientName, clip, count, moment, nearDay, words } from '../format.js';
import { ItemActions } from '../forms/actions.js';
import { Icon } from '../parts/icons.js';
import { ItemLink, TypeMark } from '../parts/layout.js';
import { html, useState } from '../ui.js';
import { Tags, hasEnded, kindOf, textOf } from './standing.js';
/** @import { Card, Phrase, SearchPiece } from 'calls' */

/**
 * phrase is why it matches a search. gone says that it has left the list, or in a word how.
 * omit is the id of a subject, project or origin that the view shows anyway.
 * @param {{card: Card, phrase?: Phrase, gone?: boolean|string, omit?: string}} props
 */
export function ItemRow({ card, phrase, gone, omit }) {
  const classes = ['item', hasEnded(card) && !card.done && 'ended', gone && 'left'].filter(Boolean).join(' ');
  return html`
    <li class=${classes} data-id=${card.id}>
      <${Icon} name=${iconOf(card)} />
      <div class="item-body">
        ${card.class === 'fact' ? html`<${FactWords} card=${card} phrase=${phrase} />` : html`<${NamedWords} card=${card} phrase=${phrase} />`}
        <${Details} card=${card} omit=${omit} />
      </div>
      <div class="item-side"><${ItemActions} card=${card} /></div>
      ${gone && html`<span class="tag warn item-left">${gone === true ? 'Changed' : gone}</span>`}
    </li>`;
}

/** @param {{cards: Card[], omit?: string}} props */
export const ItemList = ({ cards, omit }) => html`
  <ul class="rows">${cards.map(card => html`<${ItemRow} key=${card.id} card=${card} omit=${omit} />`)}</ul>`;

/** @param {Card} card */
function iconOf(card) {
  if (kindOf(card) === 'event') return 'calendar';
  if (kindOf(card) === 'task') return card.done ? 'review' : 'task';
  return { fact: 'fact', thing: 'things', note: 'notes', passage: 'notes', chat: 'chats', message: 'chats' }[card.class];
}

/** @param {SearchPiece[]} pieces */
const marked = pieces => pieces.map(({ text, marked: matches }) => matches ? html`<mark>${text}</mark>` : text);

/** The start of a long text. A text that is only a little longer than that stays whole. @param {string} text */
function fold(text) {
  const [mostLetters, mostLines, slack] = [400, 4, 1.5];
  const lines = text.split('\n');
  if (text.length <= slack * mostLetters && lines.length <= slack * mostLines) return text;
  return clip(lines.length > mostLines ? `${lines.slice(0, mostLines).join('\n').trimEnd()}…` : text, mostLetters);
}

/** @param {{card: Card, phrase?: Phrase}} props */
function FactWords({ card, phrase }) {
  const [open, setOpen] = useState(false);
  const whole = textOf(card, 'text').trim() || card.name;
  const short = phrase?.text ?? [{ text: fold(whole) }];
  const isCut = short.map(piece => piece.text).join('').trim() !== whole;
  return html`
    <p class="item-words"><a href=${hrefOf(card.id)}>${open && isCut ? whole : marked(short)}</a></p>
    ${isCut && html`<button type="button" class="item-fold" aria-expanded=${open} onClick=${() => setOpen(!open)}>${open ? 'Show less' : 'Show all'}</button>`}
    ${card.replaced_by && html`<p class="item-summary">Replaced by <${ItemLink} to=${card.replaced_by} /></p>`}`;
}

/** A passage or a message goes under the name of its note or chat, and opens there. @param {Card} card */
function titleOf(card) {
  if (!card.origin) return card.name;
  const heading = textOf(card, 'heading');
  return heading && heading !== card.origin.name ? `${card.origin.name} › ${heading}` : card.origin.name;
}

/** @param {{card: Card, phrase?: Phrase}} props */
function NamedWords({ card, phrase }) {
  const summary = phrase?.text ? marked(phrase.text) : card.summary ?? (card.origin && fold(textOf(card, 'text')));
  return html`
    <p class="item-name"><a href=${hrefOf(card.id)}>${phrase?.name ? marked(phrase.name) : titleOf(card)}</a></p>
    ${summary && html`<p class="item-summary">${summary}</p>`}`;
}

/** What the node is, where its icon and tags do not say enough. @param {Card} card */
function natureOf(card) {
  const kind = kindOf(card);
  if (card.class === 'thing') return html`<${TypeMark} of=${card} />`;
  if (card.class === 'chat') return html`<span>${count(card.messages ?? 0, 'message')}</span>`;
  if (card.class === 'message') return html`<span>${textOf(card, 'role') === 'user' ? 'You said' : 'The assistant said'}</span>`;
  return kind && kind !== 'task' && kind !== 'event' && html`<span>${capital(words(kind))}</span>`;
}

/** The time by which lists count a node as new. @param {Card} card */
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
      ${project && project.id !== omit && html`<span><${Icon} name="project" /><span class="unseen">Project </span><${ItemLink} to=${project} /></span>`}
      ${card.class === 'fact' && origin && origin.id !== omit && html`
        <span>From <a href=${hrefOf(card.origin_part ?? origin.id)}>${clip(origin.name, 50)}</a></span>`}
      <span class="item-stamp">
        ${card.client && `${clientName(card.client)} · `}<time datetime=${time} title=${moment(time)}>${nearDay(time)}</time>
      </span>
    </div>`;
}
