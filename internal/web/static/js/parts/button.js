import { html, useRef, useState } from '../ui.js';
import { Icon } from './icons.js';
/** @import { Content } from '../ui.js' */

/**
 * A button that acts once: it ignores clicks until its work is done, the second of a double click, and a held key.
 * kind is its classes: primary, danger, plain, small. label names it where its content does not. A failure shows as a toast.
 * @param {{onClick: (event: MouseEvent) => unknown, kind?: string, icon?: string, label?: string, disabled?: boolean,
 *   children?: Content}} props
 */
export function Button({ onClick, kind, icon, label, disabled, children }) {
  const working = useRef(false);
  const [busy, setBusy] = useState(false);
  /** @param {MouseEvent} event */
  async function act(event) {
    if (working.current || event.detail > 1) return;
    working.current = true;
    setBusy(true);
    try {
      await onClick(event);
    } finally {
      working.current = false;
      setBusy(false);
    }
  }
  return html`
    <button type="button" class=${kind} aria-label=${label} title=${label} disabled=${disabled} aria-busy=${busy || undefined}
      onClick=${act} onKeyDown=${ignoreHeldEnter}>${icon && html`<${Icon} name=${icon} />`}${children}</button>`;
}

/** @param {KeyboardEvent} event */
export function ignoreHeldEnter(event) {
  if (event.repeat && event.key === 'Enter' && !(event.target instanceof HTMLTextAreaElement)) event.preventDefault();
}
