// The graph's pointer and keyboard.
import { isShortcut } from '../keys.js';
import { Dialog, openDialog } from '../parts/dialog.js';
import { openMenu } from '../parts/menu.js';
import { html } from '../ui.js';
/** @import { DrawnLine, DrawnNode } from 'calls' */
/** @import { Position } from 'cytoscape' */
/** @import { Command } from '../parts/menu.js' */
/** @import { Canvas } from './canvas.js' */

/**
 * What the view can do at the moment. choose takes an empty id for none.
 * @typedef {object} Controls
 * @property {string} chosen
 * @property {(id: string, options?: {isStep?: boolean}) => void} choose
 * @property {(id: string) => void} expand
 * @property {(id: string) => void} hide
 * @property {Command[]} graphCommands
 * @property {(id: string) => Promise<Command[]>} nodeCommands
 * @property {(line: DrawnLine) => Command[]} lineCommands
 */

/** @type {Record<string, Position|undefined>} */
const directions = { ArrowLeft: { x: -1, y: 0 }, ArrowRight: { x: 1, y: 0 }, ArrowUp: { x: 0, y: -1 }, ArrowDown: { x: 0, y: 1 } };

/** @type {Record<string, number|undefined>} */
const zooms = { '+': 1.25, '=': 1.25, '-': 0.8 };

/**
 * Listens until the function that it returns is called.
 * @param {Canvas} canvas
 * @param {() => Controls} controls
 */
export function followInput(canvas, controls) {
  const { cy, element } = canvas;
  cy.on('tapstart cxttapstart', () => element.focus({ preventScroll: true }));
  cy.on('tap', ({ target }) => controls().choose(target.data('node')?.id ?? target.data('line')?.source ?? ''));
  cy.on('cxttap taphold', async ({ target, renderedPosition }) => {
    /** @type {{node?: DrawnNode, line?: DrawnLine}} */
    const { node, line } = target.data();
    const at = canvas.inWindow(renderedPosition);
    if (node) controls().choose(node.id);
    if (line) openMenu(controls().lineCommands(line), at);
    else openMenu(node ? await controls().nodeCommands(node.id) : controls().graphCommands, at);
  });
  const listening = new AbortController();
  // Unlike Cytoscape's own event, this one keeps to the system's speed for a double click.
  element.addEventListener('dblclick', () => controls().expand(controls().chosen), { signal: listening.signal });
  addEventListener('keydown', event => onKey(event, canvas, controls()), { signal: listening.signal });
  return () => listening.abort();
}

/** @param {KeyboardEvent} event @param {Canvas} canvas @param {Controls} controls */
async function onKey(event, canvas, controls) {
  const { key } = event;
  const { chosen } = controls;
  const isOnCanvas = event.target === canvas.element;
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (isOnCanvas && directions[key]) {
    event.preventDefault();
    const next = canvas.next(directions[key]);
    if (next) controls.choose(next.id, { isStep: true });
  }
  if (!isShortcut(event)) return;
  if (isOnCanvas && (key === 'ContextMenu' || (key === 'F10' && event.shiftKey))) {
    event.preventDefault();
    const at = canvas.dot(chosen).renderedPosition() ?? { x: canvas.cy.width() / 2, y: canvas.cy.height() / 2 };
    openMenu(chosen ? await controls.nodeCommands(chosen) : controls.graphCommands, canvas.inWindow(at));
  } else if (isOnCanvas && key === 'Enter') {
    controls.expand(chosen);
  } else if (key === 'Escape') {
    controls.choose('');
  } else if (zooms[key]) {
    canvas.zoom(zooms[key]);
  } else if (/^([a-z]|Delete|Backspace)$/i.test(key)) {
    event.preventDefault(); // or the letter would land in the form that it opens
    const wanted = key === 'Backspace' ? 'delete' : key.toLowerCase();
    const commands = [...controls.graphCommands, ...chosen ? await controls.nodeCommands(chosen) : []];
    await commands.find(command => command.key?.toLowerCase() === wanted)?.run();
  }
}

/** @param {Controls} controls */
export async function openKeys({ chosen, graphCommands, nodeCommands }) {
  const commands = [...await nodeCommands(chosen), ...graphCommands].filter(command => command.key);
  const keys = [
    ['Arrows', 'Choose a dot, when the graph has the focus'],
    ['Enter', 'Show its neighbours'],
    ['Shift+F10', 'Open its menu, which names more keys'],
    ['Esc', 'Choose none'],
    ['+ −', 'Zoom'],
    ...commands.map(command => [command.key, command.label]),
  ];
  openDialog(close => html`
    <${Dialog} title="Keys of the graph" onClose=${close}>
      <dl>${keys.map(([key, does]) => html`<dt><kbd>${key}</kbd></dt><dd>${does}</dd>`)}</dl>
    <//>`);
}
