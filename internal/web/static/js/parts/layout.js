// Small pieces that many views share.
import { hrefOf } from '../address.js';
import { useColourOf } from '../colours.js';
import { nounOf } from '../format.js';
import { html } from '../ui.js';
import { Button } from './button.js';
import { withQuotes } from './quotes.js';
/** @import { Ref } from 'calls' */
/** @import { Content } from '../ui.js' */

/**
 * A view's heading. Its children are the view's main buttons.
 * @param {{title: Content, purpose?: Content, children?: Content}} props
 */
export const Heading = ({ title, purpose, children }) => html`
  <div class="heading">
    <div><h1>${typeof title === 'string' ? withQuotes(title) : title}</h1>${purpose && html`<p>${purpose}</p>`}</div>
    ${children && html`<div class="buttons">${children}</div>`}
  </div>`;

/**
 * A link to a node's own page.
 * @param {{to: Pick<Ref, 'id'|'name'>}} props
 */
export const ItemLink = ({ to }) => html`<a href=${hrefOf(to.id)}>${to.name}</a>`;

/**
 * What a node is. A thing has a dot in the colour of its type.
 * @param {{of: Pick<Ref, 'type'|'class'>}} props
 */
export function TypeMark({ of }) {
  const background = useColourOf(of.type);
  return html`<span class="type">${of.class === 'thing' && html`<span class="dot" style=${{ background }} />`}${nounOf(of)}</span>`;
}

/**
 * Offers what useSteady holds back. It takes no room, so that it moves nothing.
 * @param {{waiting: number, catchUp: () => void}} props
 */
export const NewItems = ({ waiting, catchUp }) => html`
  <div class="new-items" role="status">${waiting > 0 && html`<${Button} kind="primary small" onClick=${catchUp}>Show ${waiting} new<//>`}</div>`;
