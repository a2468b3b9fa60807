// The pages of a long text, and of the short lists beside it.
import { go, hrefOf, hrefWith, replace, useAddress } from '../address.js';
import { Icon } from '../parts/icons.js';
import { html, useRef } from '../ui.js';
/** @import { Load } from '../load.js' */

/** @param {string|undefined} text */
export const pageNumber = text => Math.min(Math.max(0, Number.parseInt(text ?? '', 10) || 0), 1e6);

/**
 * Goes on giving the last load that ended, while another part of the same node is on its way. Otherwise the page would
 * collapse and lose its place. The node's page has the node as its key, so nothing of another node is ever kept.
 * @template T @param {Load<T>} load @returns {Load<T> & {stale: boolean}}
 */
export function useKept(load) {
  const last = useRef(load);
  if (load.data !== undefined || load.error) last.current = load;
  return { ...last.current, stale: last.current !== load };
}

/** The page of a short list is in the address under its own name. Turning it moves nothing else, and adds no step to Back.
 * @param {string} name @param {number} size */
export function useSteps(name, size) {
  const page = pageNumber(useAddress().params[name]) || 1;
  /** @param {number} to */
  const turn = to => replace(hrefWith({ [name]: to > 1 ? to : '' }));
  return { page, size, offset: (page - 1) * size, turn };
}

/** @param {{steps: ReturnType<typeof useSteps>, total: number, of: string}} props of names the list. */
export function Steps({ steps: { page, size, offset, turn }, total, of }) {
  const last = Math.max(1, Math.ceil(total / size));
  if (page === 1 && last === 1) return null;
  const [from, to, all] = [offset + 1, Math.min(offset + size, total), total].map(n => n.toLocaleString('en'));
  // A button that is really disabled would drop the keyboard's focus.
  return html`
    <div class="steps" role="group" aria-label=${`Pages of ${of}`}>
      <span role="status">${offset < total && `${from}–${to} of ${all}`}</span>
      <button type="button" class="small" aria-label="Previous" aria-disabled=${page === 1} onClick=${() => turn(Math.min(page - 1, last))}><${Icon} name="left" /></button>
      <button type="button" class="small" aria-label="Next" aria-disabled=${page >= last} onClick=${() => turn(Math.min(page + 1, last))}><${Icon} name="right" /></button>
    </div>`;
}

/** Turns the pages of a note or a chat. @param {{id: string, page: number, pages: number, label: string}} props */
export function Pages({ id, page, pages, label }) {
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
    <nav class="pager" aria-label=${label}>
      ${page > 1 && html`<a class="button" rel="prev" href=${address(page - 1)}><${Icon} name="left" />Previous</a>`}
      <form key=${page} onSubmit=${jump}>
        Page <input name="page" type="number" aria-label="Page" required min="1" max=${pages} defaultValue=${page} /> of ${pages.toLocaleString('en')}
      </form>
      ${page < pages && html`<a class="button" rel="next" href=${address(page + 1)}>Next<${Icon} name="right" /></a>`}
    </nav>`;
}

/** Shows or hides what has ended. @param {{name: string, children: string}} props name is its name in the address, where name_page is its list's page. */
export function EndedSwitch({ name, children }) {
  const isOn = Boolean(useAddress().params[name]);
  const toggle = () => replace(hrefWith({ [name]: isOn ? '' : 'all', [`${name}_page`]: '' }));
  return html`<label class="choice quiet"><input type="checkbox" checked=${isOn} onChange=${toggle} />${children}</label>`;
}
