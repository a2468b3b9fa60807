// Small pieces that many views share.
import { hrefOf, hrefWith, useAddress } from '../address.js';
import { colourOf, nounOf } from '../format.js';
import { html } from '../ui.js';
import { Button } from './button.js';
import { Icon } from './icons.js';
/** @import { Ref } from 'calls' */
/** @import { Content } from '../ui.js' */

/** A view's heading. Its children are the view's main buttons. @param {{title: Content, purpose?: Content, children?: Content}} props */
export const Heading = ({ title, purpose, children }) => html`
  <div class="heading">
    <div><h1>${title}</h1>${purpose && html`<p>${purpose}</p>`}</div>
    ${children && html`<div class="buttons">${children}</div>`}
  </div>`;

/** A link to a node's own page. @param {{to: Pick<Ref, 'id'|'name'>}} props */
export const ItemLink = ({ to }) => html`<a href=${hrefOf(to.id)}>${to.name}</a>`;

/** What a node is, after a dot in the colour of its type. @param {{of: Pick<Ref, 'type'|'class'>}} props */
export const TypeMark = ({ of }) => html`<span class="type"><span class="dot" style=${{ background: colourOf(of.type) }} />${nounOf(of)}</span>`;

/** The page that the address asks for, counted from 1, and the offset of its first item. @param {number} size */
export function usePage(size) {
  const page = Math.max(1, Number.parseInt(useAddress().params.page ?? '', 10) || 1);
  return { page, offset: (page - 1) * size };
}

/** Links to the pages before and after. Give total if it is known, and else hasMore. @param {{size: number, total?: number, hasMore?: boolean}} props */
export function Pager({ size, total, hasMore }) {
  const { page } = usePage(size);
  const pages = total === undefined ? undefined : Math.max(1, Math.ceil(total / size));
  const goesOn = pages ? page < pages : hasMore;
  if (page === 1 && !goesOn) return null;
  const previous = Math.min(page - 1, pages ?? page);
  return html`
    <nav class="pager" aria-label="Pages">
      ${page > 1 && html`<a class="button" rel="prev" href=${hrefWith({ page: previous > 1 ? previous : '' })}><${Icon} name="left" />Previous</a>`}
      <span>Page ${page.toLocaleString('en')}${pages && ` of ${pages.toLocaleString('en')}`}</span>
      ${goesOn && html`<a class="button" rel="next" href=${hrefWith({ page: page + 1 })}>Next<${Icon} name="right" /></a>`}
    </nav>`;
}

/** Offers what useSteady holds back. It takes no room, so that it moves nothing. @param {{waiting: number, catchUp: () => void}} props */
export const NewItems = ({ waiting, catchUp }) => html`
  <div class="new-items" role="status">${waiting > 0 && html`<${Button} kind="primary small" onClick=${catchUp}>Show ${waiting} new<//>`}</div>`;
