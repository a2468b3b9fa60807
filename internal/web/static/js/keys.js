// Keyboard shortcuts.
import { Dialog, openDialog } from './parts/dialog.js';
import { html } from './ui.js';

/**
 * Whether a key is free for a shortcut: it is not held down, and not meant for a text box or a dialog.
 * @param {KeyboardEvent} event
 */
export function isShortcut(event) {
  const isTyping = event.target instanceof Element && event.target.closest('input, textarea, select');
  return !event.repeat && !event.defaultPrevented && !isTyping && !document.querySelector('dialog[open]');
}

const shortcuts = [
  ['/', 'Search'],
  ['Ctrl+Z', 'Undo your last action'],
  ['Ctrl+Shift+Z', 'Redo it'],
  ['Ctrl+Enter', 'Save a form'],
  ['Esc', 'Close a form, and keep what you typed'],
  ['?', 'Show this list'],
];

export function openShortcuts() {
  openDialog(close => html`
    <${Dialog} title="Keyboard shortcuts" onClose=${close}>
      <dl>${shortcuts.map(([key, does]) => html`<dt><kbd>${key}</kbd></dt><dd>${does}</dd>`)}</dl>
    <//>`);
}

/** @param {KeyboardEvent} event */
export function onKey(event) {
  if (!isShortcut(event) || event.ctrlKey || event.metaKey) return;
  if (event.key === '?') openShortcuts();
  if (event.key === '/') {
    event.preventDefault();
    /** @type {HTMLInputElement|null} */ (document.querySelector('#search'))?.select();
  }
}
