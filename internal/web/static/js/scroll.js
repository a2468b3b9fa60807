// Back and reload return to the same place. The browser would try before the view has loaded, and so give up.
import { address } from './address.js';

const patience = 5000;

/**
 * The place to reach once the view is long enough.
 * @type {{top: number, until: number}|undefined}
 */
let wanted;

let shown = location.hash;

function restore() {
  if (!wanted || performance.now() > wanted.until) return;
  scrollTo(0, wanted.top);
}

/** A step of history that has no place yet is a new one. */
function startAtSavedPlace() {
  const top = history.state?.top;
  wanted = top ? { top, until: performance.now() + patience } : undefined;
  scrollTo(0, top ?? 0);
}

function save() {
  if (location.hash !== shown) return; // the address has moved on, and the view has not yet
  history.replaceState({ top: scrollY }, '');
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
  for (const input of ['wheel', 'touchstart', 'pointerdown', 'keydown']) addEventListener(input, stopRestoring, { passive: true });
  addEventListener('scrollend', () => wanted && performance.now() < wanted.until || save());
  addEventListener('click', save, { capture: true });
  startAtSavedPlace();
}
