// Turning the pages of a list or of a long text.
import { hrefWith, useAddress } from '../address.js';
import { html } from '../ui.js';
import { Button } from './button.js';
import { Icon } from './icons.js';
/** @import { Content } from '../ui.js' */

/**
 * The page that the address asks for, counted from 1, and the offset of its first item.
 * @param {number} size
 */
export function usePage(size) {
  const page = Math.max(1, Number.parseInt(useAddress().params.page ?? '', 10) || 1);
  return { page, offset: (page - 1) * size };
}

/**
 * Previous and Next, with its children between them. previous and next are addresses. With onNext, Next is a button.
 * @param {{label?: string, previous?: string|false, next?: string|false, onNext?: (() => void)|false, children?: Content}} props
 */
export const Pager = ({ label = 'Pages', previous, next, onNext, children }) => html`
  <nav class="pager" aria-label=${label}>
    ${previous && html`<a class="button" rel="prev" href=${previous}><${Icon} name="left" />Previous</a>`}
    ${children}
    ${next && html`<a class="button next" rel="next" href=${next}>Next<${Icon} name="right" /></a>`}
    ${onNext && html`<${Button} kind="next" onClick=${onNext}>Next<${Icon} name="right" /><//>`}
  </nav>`;

/**
 * The Pager of a view's main list. Give total if it is known, and else hasMore.
 * @param {{size: number, total?: number, hasMore?: boolean}} props
 */
export function ListPager({ size, total, hasMore }) {
  const { page } = usePage(size);
  const pages = total === undefined ? undefined : Math.max(1, Math.ceil(total / size));
  const goesOn = pages ? page < pages : hasMore;
  if (page === 1 && !goesOn) return null;
  const previous = Math.min(page - 1, pages ?? page);
  return html`
    <${Pager} previous=${page > 1 && hrefWith({ page: previous > 1 ? previous : '' })} next=${goesOn && hrefWith({ page: page + 1 })}>
      <span>Page ${page.toLocaleString('en')}${pages && ` of ${pages.toLocaleString('en')}`}</span>
    <//>`;
}

/**
 * Small buttons that turn a list within a view. of names the list. worded gives them words in place of arrows.
 * @param {{offset: number, size: number, total: number, onMove: (offset: number) => void, of: string, worded?: boolean}} props
 */
export function SmallPager({ offset, size, total, onMove, of, worded }) {
  const lastOffset = Math.max(0, Math.ceil(total / size) - 1) * size;
  if (offset === 0 && lastOffset === 0) return null;
  const [first, last, all] = [offset + 1, Math.min(offset + size, total), total].map(n => n.toLocaleString('en'));
  /**
   * A button that is really disabled would drop the keyboard's focus.
   * @param {string} label
   * @param {string} icon
   * @param {number} to
   * @param {boolean} isOff
   */
  const button = (label, icon, to, isOff) => html`
    <button type="button" class="small" aria-label=${worded ? undefined : label} aria-disabled=${isOff}
      onClick=${() => onMove(Math.max(0, Math.min(to, lastOffset)))}>
      ${worded ? `${label} ${of}` : html`<${Icon} name=${icon} />`}
    </button>`;
  return html`
    <div class="small-pager" role="group" aria-label=${`Pages of ${of}`}>
      <span role="status">${offset < total && `${first}${worded ? ' to ' : '–'}${last} of ${all}`}</span>
      ${button('Previous', 'left', offset - size, offset === 0)}
      ${button('Next', 'right', offset + size, offset >= lastOffset)}
    </div>`;
}
