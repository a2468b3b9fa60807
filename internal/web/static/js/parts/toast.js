// Short messages at the foot of the page.
import { explain } from '../problems.js';
import { Store, useStore } from '../store.js';
import { html, useEffect, useState } from '../ui.js';
import { Button } from './button.js';
import { withQuotes } from './quotes.js';

/** @typedef {{label: string, run: () => unknown}} Action */
/** @typedef {{key: number, text: string, action?: Action, isProblem?: boolean}} Message */

/** One at a time, so that an Undo button is always that of the last action. */
const latest = new Store(/** @type {Message|undefined} */ (undefined));
let shown = 0;

/** @param {string} text @param {Action} [action] */
export function toast(text, action) {
  latest.value = { key: ++shown, text, action };
}

/** @param {unknown} error */
export function complain(error) {
  latest.value = { key: ++shown, text: explain(error), isProblem: true };
}

function closeToast() {
  latest.value = undefined;
}

export function Toasts() {
  const message = useStore(latest);
  return html`<div id="toasts" role="status">${message && html`<${Toast} key=${message.key} message=${message} />`}</div>`;
}

/**
 * It stays while the pointer or the keyboard is on it.
 * @param {{message: Message}} props
 */
function Toast({ message: { text, action, isProblem } }) {
  const life = 10_000;
  const [held, setHeld] = useState(false);
  useEffect(() => {
    const timer = held || isProblem ? 0 : setTimeout(closeToast, life);
    return () => clearTimeout(timer);
  }, [held]);
  const hold = () => setHeld(true);
  const release = () => setHeld(false);
  return html`
    <div class=${isProblem ? 'toast failed' : 'toast'} onPointerEnter=${hold} onPointerLeave=${release} onFocusIn=${hold} onFocusOut=${release}>
      <p>${withQuotes(text)}</p>
      ${action && html`<${Button} kind="small" onClick=${action.run}>${action.label}<//>`}
      <${Button} kind="plain small" icon="close" label="Close this message" onClick=${closeToast} />
    </div>`;
}
