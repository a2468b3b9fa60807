// Forms and questions in a modal dialog.
import { explain } from '../problems.js';
import { Store, useStore } from '../store.js';
import { html, useId, useLayoutEffect, useRef, useState } from '../ui.js';
import { ignoreHeldEnter } from './button.js';
import { withQuotes } from './quotes.js';
import { complain } from './toast.js';
/** @import { Content } from '../ui.js' */

/** @typedef {{key: number, content: Content}} OpenDialog */

const open = new Store(/** @type {OpenDialog[]} */ ([]));
let opened = 0;

// A dialog is about what the view showed.
addEventListener('hashchange', closeDialogs);

function closeDialogs() {
  open.value = [];
}

/**
 * Shows what draw returns, which holds a Dialog, until it calls close.
 * @param {(close: () => void) => Content} draw
 */
export function openDialog(draw) {
  const key = ++opened;
  const close = () => {
    open.value = open.value.filter(dialog => dialog.key !== key);
  };
  open.value = [...open.value, { key, content: draw(close) }];
}

export const Dialogs = () => useStore(open).map(({ key, content }) => html`<div key=${key}>${content}</div>`);

/**
 * It closes when onSubmit has succeeded, unless that returns false. If onSubmit fails, it stays open with the reason.
 * With no action it only informs. footer stands at the left of the buttons.
 * @param {{title: string, onClose: () => void, action?: string, onSubmit?: () => unknown, danger?: boolean, disabled?: boolean,
 *   wide?: boolean, footer?: Content, children?: Content}} props
 */
export function Dialog({ title, onClose, action, onSubmit, danger, disabled, wide, footer, children }) {
  const element = useRef(/** @type {HTMLDialogElement|null} */ (null));
  const heading = useId();
  const [busy, setBusy] = useState(false);
  const [problem, setProblem] = useState('');
  useLayoutEffect(() => {
    const dialog = element.current;
    dialog?.showModal();
    return () => dialog?.close(); // this gives the focus back to where it was
  }, []);

  /** @param {SubmitEvent} event */
  async function submit(event) {
    event.preventDefault();
    if (busy || disabled) return;
    setBusy(true);
    setProblem('');
    try {
      if (await onSubmit?.() !== false) onClose();
    } catch (error) {
      if (element.current?.open) setProblem(explain(error));
      else complain(error);
    }
    setBusy(false);
  }

  /** @param {KeyboardEvent & {currentTarget: HTMLFormElement}} event */
  function onKeyDown(event) {
    ignoreHeldEnter(event);
    if (event.key === 'Enter' && (event.ctrlKey || event.metaKey) && !event.repeat && action) event.currentTarget.requestSubmit();
  }

  return html`
    <dialog ref=${element} class=${wide ? 'wide' : undefined} aria-labelledby=${heading} onCancel=${onClose}>
      <form class="stack" onSubmit=${submit} onKeyDown=${onKeyDown}>
        <h2 id=${heading}>${withQuotes(title)}</h2>
        ${children}
        <p class="problem" role="alert">${problem}</p>
        <footer class="buttons">
          ${footer && html`<div class="aside">${footer}</div>`}
          <button type="button" onClick=${onClose}>${action ? 'Cancel' : 'Close'}</button>
          ${action && html`
            <button class=${danger ? 'primary danger' : 'primary'} disabled=${disabled} aria-busy=${busy || undefined}>${action}</button>`}
        </footer>
      </form>
    </dialog>`;
}
