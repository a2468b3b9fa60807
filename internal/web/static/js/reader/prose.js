// Markdown as the server has rendered it, and the way to a marked place in it.
import { href, hrefOf, replace, useAddress } from '../address.js';
import { html, useLayoutEffect, useRef } from '../ui.js';
import { markFound } from './found.js';

/**
 * rendered must come from the server's package markdown, which lets nothing through that runs or fetches.
 * @param {{rendered: string}} props
 */
export function Prose({ rendered }) {
  const box = useRef(/** @type {HTMLElement|null} */ (null));
  const lasting = hrefOf('');
  const { found } = useAddress().params;
  useLayoutEffect(() => {
    // The server does not know the memory and the time that the address keeps.
    for (const link of box.current?.querySelectorAll('a') ?? []) {
      const { item, at, search } = link.dataset;
      if (item) link.href = hrefOf(item, { at });
      if (search) link.href = href('search', { q: search });
    }
    // Bullets and bars stand on the side where their text starts.
    for (const block of box.current?.querySelectorAll(':scope > :is(ul, ol, blockquote, table)') ?? []) block.setAttribute('dir', 'auto');
  }, [rendered, lasting, found]);
  useLayoutEffect(() => {
    if (found && box.current) markFound(box.current, found.split('\n'));
  }, [rendered, found]);
  return html`<div key=${found} class="prose" ref=${box} onClick=${moveWithin} dangerouslySetInnerHTML=${{ __html: rendered }} />`;
}

/** Scrolls to the marked place or else to the top, and lets the keyboard go on from there. */
function reveal() {
  const marked = document.querySelector('main .marked');
  if (!(marked instanceof HTMLElement)) {
    scrollTo(0, 0);
    return;
  }
  if (!marked.hasAttribute('tabindex')) marked.tabIndex = -1;
  marked.focus({ preventScroll: true });
  marked.scrollIntoView({ block: 'start' });
  marked.querySelector('.found')?.scrollIntoView({ block: 'nearest' });
}

/**
 * Follows a link to another place in the same note. As a new address, it would first jump to the top of the page.
 * @param {MouseEvent} event
 */
export function moveWithin(event) {
  const link = event.target instanceof Element ? event.target.closest('a:not([target])') : null;
  const to = link?.getAttribute('href');
  const opensElsewhere = event.ctrlKey || event.metaKey || event.shiftKey;
  if (!to || opensElsewhere || to.split('?')[0] !== location.hash.split('?')[0]) return;
  event.preventDefault();
  if (to === location.hash) {
    reveal();
    return;
  }
  history.pushState(null, '', to);
  replace(to);
}

/**
 * Reveals the marked place once for each load, and not again at every change of the memory.
 * @param {{key: string, stale: boolean, data?: unknown}} load
 */
export function useReveal({ key, stale, data }) {
  const isReady = !stale && data !== undefined;
  const { page } = useAddress().params;
  useLayoutEffect(() => {
    // After Back or a reload, the reader returns to where they had got to.
    if (!isReady || history.state?.top) return;
    if (page) document.querySelector('main')?.focus({ preventScroll: true });
    reveal();
  }, [key, isReady]);
}
