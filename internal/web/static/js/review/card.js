// The frame of everything that is put to the person.
import { Icon } from '../parts/icons.js';
import { html, useEffect, useId, useRef } from '../ui.js';
/** @import { Content } from '../ui.js' */

/**
 * What has become of a card. own marks the person's doing, just now.
 * @typedef {{text: string, tone: 'good'|'warn', own?: boolean, action?: Content}} Fate
 */

/**
 * A fate is laid over the buttons, which keep their room, so that no card ever changes its size.
 * @param {{title: string, tag: Content, fate?: Fate, buttons: Content, children: Content}} props
 */
export function DecisionCard({ title, tag, fate, buttons, children }) {
  const heading = useId();
  const notice = useRef(/** @type {HTMLElement|null} */ (null));
  // The button that had the keyboard is gone. It must not pass to the next card's.
  useEffect(() => {
    if (fate?.own) notice.current?.focus({ preventScroll: true });
  }, [fate?.own]);
  return html`
    <article class=${fate ? 'card decision closed' : 'card decision'} aria-labelledby=${heading}>
      <div class="spread"><h3 id=${heading}>${title}</h3>${tag}</div>
      ${children}
      <footer>
        <div class="buttons answers">${buttons}</div>
        ${fate && html`
          <div ref=${notice} class=${`notice fate ${fate.tone}`} tabindex="-1">
            <${Icon} name=${fate.tone === 'good' ? 'check' : 'warning'} /><p>${fate.text}</p>${fate.action}
          </div>`}
      </footer>
    </article>`;
}
