// Markdown as the server has rendered it, and the way to a marked place in it.
import { hrefOf, useAddress } from '../address.js';
import { html, useLayoutEffect, useRef } from '../ui.js';

/** rendered must come from the server's package markdown, which lets nothing through that runs or fetches. @param {{rendered: string}} props */
export function Prose({ rendered }) {
  const box = useRef(/** @type {HTMLElement|null} */ (null));
  const lasting = hrefOf('');
  useLayoutEffect(() => {
    // The server does not know the memory and the time that the address keeps.
    for (const link of box.current?.querySelectorAll('a') ?? []) {
      const { item, at } = link.dataset;
      if (item) link.href = hrefOf(item, { at });
    }
  }, [rendered, lasting]);
  return html`<div class="prose" ref=${box} onClick=${revealAgain} dangerouslySetInnerHTML=${{ __html: rendered }} />`;
}

/** Scrolls to the marked place, and lets the keyboard go on from there. */
function reveal() {
  const marked = document.querySelector('main .marked');
  if (!(marked instanceof HTMLElement)) return;
  if (!marked.hasAttribute('tabindex')) marked.tabIndex = -1;
  marked.focus({ preventScroll: true });
  marked.scrollIntoView({ block: 'start' });
}

/** A link to the present address changes nothing by itself. @param {MouseEvent} event */
export function revealAgain({ target }) {
  if (target instanceof Element && target.closest('a')?.href === location.href) reveal();
}

/** Reveals the marked place once for each load, and not again at every change of the memory. @param {{key: string, stale: boolean, data?: unknown}} load */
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
