// A menu of commands, from a button or a right click.
import { Store, useStore } from '../store.js';
import { html, useLayoutEffect, useRef } from '../ui.js';
import { Icon } from './icons.js';

/**
 * Pressing key runs the command while the menu is open.
 * @typedef {{label: string, run: () => unknown, key?: string, danger?: boolean}} Command
 */
/** @typedef {{commands: Command[], x: number, y: number, opener: Element|null}} OpenMenu */

const open = new Store(/** @type {OpenMenu|undefined} */ (undefined));

/**
 * @param {Command[]} commands
 * @param {{x: number, y: number}} at In the window.
 */
export function openMenu(commands, { x, y }) {
  if (commands.length) open.value = { commands, x, y, opener: document.activeElement };
}

/** @param {{label: string, commands: Command[]}} props */
export function MenuButton({ label, commands }) {
  /** @param {{currentTarget: HTMLElement}} event */
  function show({ currentTarget: button }) {
    const box = button.getBoundingClientRect();
    button.focus();
    openMenu(commands, { x: box.left, y: box.bottom + 4 });
  }
  return html`
    <button type="button" class="plain small" aria-haspopup="menu" aria-label=${label} title="More" onClick=${show}>
      <${Icon} name="more" />
    </button>`;
}

export function Menu() {
  const menu = useStore(open);
  return menu && html`<${OpenedMenu} ...${menu} />`;
}

/** @param {OpenMenu} props */
function OpenedMenu({ commands, x, y, opener }) {
  const element = useRef(/** @type {HTMLElement|null} */ (null));
  const items = () => [...element.current?.querySelectorAll('button') ?? []];
  useLayoutEffect(() => {
    const margin = 8;
    const menu = /** @type {HTMLElement} */ (element.current);
    menu.style.left = `${Math.max(0, Math.min(x, document.documentElement.clientWidth - menu.offsetWidth - margin))}px`;
    menu.style.top = `${Math.max(0, Math.min(y, innerHeight - menu.offsetHeight - margin))}px`;
    items()[0].focus({ preventScroll: true });
  }, [commands]);

  function close() {
    if (opener instanceof HTMLElement) opener.focus({ preventScroll: true });
    open.value = undefined;
  }

  /** @param {Command} command */
  function run(command) {
    close();
    return command.run();
  }

  /** @param {KeyboardEvent} event */
  function onKeyDown(event) {
    event.stopPropagation();
    if ((event.key === 'Enter' || event.key === ' ') && !event.repeat) return;
    event.preventDefault();
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const chosen = commands.find(({ key }) => key?.toLowerCase() === event.key.toLowerCase());
    const place = items().findIndex(item => item === document.activeElement);
    if (step) items().at((place + step) % commands.length)?.focus();
    else if (chosen) run(chosen);
    else if (event.key === 'Escape' || event.key === 'Tab') close();
  }

  /** @param {FocusEvent} event */
  function onFocusOut({ relatedTarget }) {
    if (!(relatedTarget instanceof Node && element.current?.contains(relatedTarget))) open.value = undefined;
  }

  const keepFocus = (/** @type {Event} */ event) => event.preventDefault();
  return html`
    <div ref=${element} class="menu" role="menu" onKeyDown=${onKeyDown} onFocusOut=${onFocusOut} onMouseDown=${keepFocus} onContextMenu=${keepFocus}>
      ${commands.map(command => html`
        <button role="menuitem" class=${command.danger ? 'danger' : undefined} onClick=${() => run(command)}
          onPointerEnter=${(/** @type {{currentTarget: HTMLElement}} */ event) => event.currentTarget.focus()}>
          ${command.label}${command.key && html`<kbd aria-hidden="true">${command.key}</kbd>`}
        </button>`)}
    </div>`;
}
