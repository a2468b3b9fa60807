// Back and reload return to the same place. The browser would try before the view has loaded, and so give up.
import { address } from './address.js';

const patience = 5000;

/**
 * The place to reach once the view is long enough.
 * link is the address of the link that had the keyboard.
 * @type {{top: number, link?: string, until: number}|undefined}
 */
let wanted;

let shown = location.hash;

function restore() {
  if (!wanted || performance.now() > wanted.until) return;
  scrollTo(0, wanted.top);
  const link = wanted.link && document.querySelector(`main a[href="${CSS.escape(wanted.link)}"]`);
  if (link instanceof HTMLElement) link.focus({ preventScroll: true });
}

/** A step of history that has no place yet is a new one. */
function startAtSavedPlace() {
  const { top = 0, link } = history.state ?? {};
  wanted = top || link ? { top, link, until: performance.now() + patience } : undefined;
  scrollTo(0, top);
}

function save() {
  if (location.hash !== shown) return; // the address has moved on, and the view has not yet
  history.replaceState({ top: scrollY, link: document.activeElement?.closest('main a')?.getAttribute('href') }, '');
}

function stopRestoring() {
  wanted = undefined;
}

export function keepScrollPositions() {
  history.scrollRestoration = 'manual';
  address.subscribe(() => {
    shown = location.hash;
  });
  addEventListener('hashchange', startAtSavedPlace);
  new ResizeObserver(restore).observe(document.body);
  new MutationObserver(restore).observe(document.body, { childList: true, subtree: true });
  for (const input of ['wheel', 'touchstart', 'pointerdown', 'keydown']) addEventListener(input, stopRestoring, { passive: true });
  addEventListener('scrollend', () => wanted && performance.now() < wanted.until || save());
  addEventListener('click', save, { capture: true });
  startAtSavedPlace();
}
