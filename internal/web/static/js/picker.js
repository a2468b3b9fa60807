// A box that searches as you type, for choosing a node.
import { tool } from './api.js';
import { fill, h } from './dom.js';
import { clip, nameOf, typeMark } from './format.js';
import { coalesced } from './live.js';
import { state } from './state.js';
/** @import { Node } from './types.js' */

let made = 0;

/** @param {string} label @param {(node: Node) => void} pick @param {(node: Node) => boolean} [suits] */
export function picker(label, pick, suits = () => true) {
  const list = h('ul', { id: `choices-${made++}`, role: 'listbox', ariaLabel: label, hidden: true, tabIndex: -1, onmousedown: event => event.preventDefault() });
  const input = h('input', { type: 'search', role: 'combobox', placeholder: label, ariaLabel: label, ariaExpanded: 'false', autocomplete: 'off' });
  input.setAttribute('aria-controls', list.id);
  /** @type {Node[]} */
  let found = [];
  let active = 0, answered = '', enterWaits = false;

  const open = shown => {
    list.hidden = !shown;
    input.ariaExpanded = String(shown);
  };
  const highlight = index => {
    active = (index + found.length) % found.length;
    found.forEach((_, i) => list.children[i].ariaSelected = String(i === active));
    input.setAttribute('aria-activedescendant', list.children[active]?.id ?? '');
    list.children[active]?.scrollIntoView({ block: 'nearest' });
  };
  const choose = node => {
    if (!node) return;
    input.value = answered = '';
    found = [];
    open(false);
    pick(node);
  };
  const option = (node, i) => h('li.row', { id: `${list.id}-${i}`, role: 'option', onclick: () => choose(node) },
    h('span', {}, clip(nameOf(node), 300)), h('span.quiet', {}, typeMark(node.type)));

  const search = coalesced(async () => {
    const query = input.value;
    const { nodes } = query.trim() ? await tool('search', { query, limit: 12, detail: 'summary', ...state.clocks }) : { nodes: [] };
    list.ariaBusy = String(query !== input.value);
    if (!input.value.trim()) return open(false);
    [found, answered] = [nodes.filter(suits), query];
    fill(list, found.length ? found.map(option) : h('li.quiet', {}, 'Nothing matches. Try other words.'));
    open(document.activeElement === input);
    highlight(0);
    if (enterWaits && query === input.value) choose(found[0]);
  });

  input.oninput = input.onfocus = () => {
    enterWaits = false;
    list.ariaBusy = 'true';
    search();
  };
  input.onblur = () => input.closest('dialog') || open(false); // closing it there would move the buttons under the pointer
  input.onkeydown = event => {
    if (event.isComposing || !input.value) return;
    if (event.key === 'ArrowDown' || event.key === 'ArrowUp') highlight(active + (event.key === 'ArrowUp' ? -1 : 1));
    else if (event.key !== 'Enter') return;
    else if (answered === input.value) choose(found[active]);
    else enterWaits = true;
    event.preventDefault();
  };
  return h('div.picker', {}, input, list);
}
