// The pages of a long text, and of the short lists beside it.
import { go, hrefOf, hrefWith, replace, useAddress } from '../address.js';
import { Pager } from '../parts/pager.js';
import { html, useRef } from '../ui.js';
/** @import { Load } from '../load.js' */

/** @param {string|undefined} text */
export const pageNumber = text => Math.min(Math.max(0, Number.parseInt(text ?? '', 10) || 0), 1e6);

/**
 * Goes on giving the last load that ended, while another part of the same node is on its way. Otherwise the page would
 * collapse and lose its place. The node's page has the node as its key, so nothing of another node is ever kept.
 * @template T
 * @param {Load<T>} load
 * @returns {Load<T> & {stale: boolean}}
 */
export function useLastLoaded(load) {
  const last = useRef(load);
  if (load.data !== undefined || load.error) last.current = load;
  return { ...last.current, stale: last.current !== load };
}

/**
 * The page of a short list is in the address under its own name. Turning it moves nothing else, and adds no step to Back.
 * The result is for a SmallPager.
 * @param {string} name
 * @param {number} size
 */
export function useSmallPage(name, size) {
  const page = pageNumber(useAddress().params[name]) || 1;
  /** @param {number} offset */
  const onMove = offset => replace(hrefWith({ [name]: offset > 0 ? offset / size + 1 : '' }));
  return { size, offset: (page - 1) * size, onMove };
}

/**
 * Turns the pages of a note or a chat.
 * @param {{id: string, page: number, pages: number, label: string, unit?: string}} props
 */
export function TextPager({ id, page, pages, label, unit = 'Page' }) {
  const { written } = useAddress().params;
  if (pages === 1) return null;
  /** @param {number} to */
  const address = to => hrefOf(id, { page: to, written });
  /** @param {SubmitEvent & {currentTarget: HTMLFormElement}} event */
  function jump(event) {
    event.preventDefault();
    go(address(Number(new FormData(event.currentTarget).get('page'))));
  }
  return html`
    <${Pager} label=${label} previous=${page > 1 && address(page - 1)} next=${page < pages && address(page + 1)}>
      <form key=${page} onSubmit=${jump}>
        ${unit} <input name="page" type="number" aria-label=${unit} required min="1" max=${pages} defaultValue=${page} /> of ${pages.toLocaleString('en')}
      </form>
    <//>`;
}

/**
 * Shows or hides what has ended.
 * @param {{name: string, children: string}} props name is its name in the address, where name_page is its list's page.
 */
export function EndedSwitch({ name, children }) {
  const isOn = Boolean(useAddress().params[name]);
  const toggle = () => replace(hrefWith({ [name]: isOn ? '' : 'all', [`${name}_page`]: '' }));
  return html`<label class="choice quiet"><input type="checkbox" checked=${isOn} onChange=${toggle} />${children}</label>`;
}
