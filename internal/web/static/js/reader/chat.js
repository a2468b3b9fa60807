// The page of a chat.
import { clocks, hrefOf, useAddress } from '../address.js';
import { call } from '../api.js';
import { assistantName, clientName, count, during } from '../format.js';
import { ItemActions } from '../forms/actions.js';
import { useLoad } from '../load.js';
import { Icon } from '../parts/icons.js';
import { ItemLink } from '../parts/layout.js';
import { loaded } from '../parts/states.js';
import { propertyText } from '../status.js';
import { html } from '../ui.js';
import { Foot } from './foot.js';
import { Head } from './head.js';
import { TextPager, pageNumber, useLastLoaded } from './paging.js';
import { Prose, useReveal } from './prose.js';
import { Values, valuesOf } from './values.js';
/** @import { Card, RenderedMessage } from 'calls' */
/** @import { Found } from './view.js' */

/** @param {{item: Found}} props */
export function ChatPage({ item }) {
  const { card, part, named } = item;
  const request = { id: (part ?? card).id, page: pageNumber(useAddress().params.page) };
  const load = useLastLoaded(useLoad(() => call('read_messages', { ...request, ...clocks() }), [request]));
  useReveal(load);
  const values = valuesOf(item, ['client', 'folder']);
  const assistant = assistantName(propertyText(card, 'client'));
  return html`
    <div class="sheet own-page reading">
      <${Head} card=${card}><${ChatOrigin} card=${card} /><//>
      ${values.length > 0 && html`<section class="front-matter" aria-label="Properties"><${Values} entries=${values} named=${named} /></section>`}
      ${loaded(load, ({ messages, page, pages }) => html`
        <section class="stack">
          <h2 class="unseen">Messages</h2>
          ${part?.status === 'upcoming' && html`<p class="notice">The message that you asked for had not been said yet at this time.</p>`}
          ${messages.length === 0 && html`<p class="quiet">It has no messages at this time.</p>`}
          <${TextPager} id=${card.id} page=${page} pages=${pages} label="Pages, above the messages" />
          ${[...Map.groupBy(messages, message => dayOf(message.card))].map(([date, ofDay]) => html`
            <p class="chat-day" key=${date}>${date}</p>
            <ol class="messages" key=${`of ${date}`}>
              ${ofDay.map(message => html`
                <${Message} key=${message.card.id} message=${message} assistant=${assistant} marked=${message.card.id === part?.id} />`)}
            </ol>`)}
          <${TextPager} id=${card.id} page=${page} pages=${pages} label="Pages" />
        </section>
        <${Foot} card=${card} />`)}
    </div>`;
}

/** @param {Card} message */
const saidAt = message => new Date(message.valid_from ?? message.created_at);

/** @param {Card} message */
const dayOf = message => saidAt(message).toLocaleDateString(undefined, { dateStyle: 'full' });

/** @param {{card: Card}} props */
export const ChatOrigin = ({ card }) => html`
  ${typeof card.properties.client === 'string' && html`<span>${clientName(card.properties.client)}</span>`}
  ${card.project && html`<span>In <${ItemLink} to=${card.project} /></span>`}
  <span>${during({ valid_from: card.valid_from, valid_to: card.messages ? card.last_at : undefined })}</span>
  <span>${count(card.messages ?? 0, 'message')}</span>`;

/** @param {{message: RenderedMessage, assistant: string, marked: boolean}} props */
function Message({ message, assistant, marked }) {
  const { card, cut, facts } = message;
  const isUser = card.properties.role === 'user';
  return html`
    <li class=${`message ${isUser ? 'of-user' : 'of-assistant'}${marked ? ' marked' : ''}`}>
      <div class="said-by">
        <strong>${isUser ? 'You' : assistant}</strong>
        <a href=${hrefOf(card.id)} title="A link to this message">${saidAt(card).toLocaleTimeString(undefined, { timeStyle: 'short' })}</a>
        <${ItemActions} card=${card} />
      </div>
      <${Prose} rendered=${message.html} />
      ${cut && html`<p><a href=${hrefOf(card.id)}>Read all of this message</a></p>`}
      ${facts && html`
        <ul class="remembered" aria-label="Facts drawn from this message">
          ${facts.map(fact => html`<li><${Icon} name="facts" /><span>Remembered: <${ItemLink} to=${fact} /></span></li>`)}
        </ul>`}
    </li>`;
}
