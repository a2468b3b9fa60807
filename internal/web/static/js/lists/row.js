import { ItemActions } from '../forms/actions.js';
import { ItemLink } from '../parts/layout.js';
import { html } from '../ui.js';
/** @import { Card } from 'calls' */

/** @param {{card: Card, gone?: boolean}} props */
export const ItemRow = ({ card }) => html`<li><${ItemLink} to=${card} /><${ItemActions} card=${card} /></li>`;

/** @param {{cards: Card[]}} props */
export const ItemList = ({ cards }) => html`<ul class="rows">${cards.map(card => html`<${ItemRow} key=${card.id} card=${card} />`)}</ul>`;
