// A box that finds a node by its name as you type.
import { clocks } from '../address.js';
import { call } from '../api.js';
import { clip, dotted, moment } from '../format.js';
import { useLoad } from '../load.js';
import { TypeMark } from '../parts/layout.js';
import { explain } from '../problems.js';
import { html, useId, useLayoutEffect, useRef, useState, withValue } from '../ui.js';
/** @import { Card } from 'calls' */

/**
 * classes and types hold the choices to those: by default, to things and notes. exclude are ids.
 * @typedef {{classes?: Card['class'][], types?: string[], exclude?: string[]}} Limits
 */

/**
 * Goes by the letters of names. If none has them, a search forgives slips and reads the other values.
 * @param {string} text
 * @param {Limits} limits
 */
async function find(text, { classes = ['thing', 'note'], types, exclude = [] }) {
  const most = 20;
  const filters = { classes, types, limit: Math.min(most + exclude.length, 500), ...clocks() };
  let found = await call('browse', { ...filters, name: text });
  if (found.total === 0 && text.trim()) found = await call('browse', { ...filters, query: text });
  return { cards: found.cards.filter(card => !exclude.includes(card.id)), hasMore: found.has_more };
}

/** @param {{label: string, onPick: (card: Card) => void, placeholder?: string, autofocus?: boolean} & Limits} props */
export function Picker({ label, onPick, placeholder = 'Type a name', autofocus, ...limits }) {
  const id = useId();
  const input = useRef(/** @type {HTMLInputElement|null} */ (null));
  const [text, setText] = useState('');
  const [open, setOpen] = useState(false);
  const [active, setActive] = useState(0);
  // Enter may come before the answer to what was typed, and must not pick from the former choices.
  const [enterWaits, setEnterWaits] = useState(false);
  const { data, error } = useLoad(async () => open ? find(text, limits) : undefined, [open, text, limits], { live: false });
  const former = useRef(data);
  former.current = open && !error ? data ?? former.current : undefined;
  const cards = former.current?.cards ?? [];

  /** @param {string} typed @param {boolean} shown */
  function reset(typed, shown) {
    setText(typed);
    setOpen(shown);
    setActive(0);
    setEnterWaits(false);
  }

  /** @param {Card} card */
  function pick(card) {
    reset('', false);
    onPick(card);
  }

  useLayoutEffect(() => {
    if (enterWaits && data?.cards[active]) pick(data.cards[active]);
  }, [enterWaits, data]);

  /** @param {KeyboardEvent} event */
  function onKeyDown(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing || event.ctrlKey || event.metaKey) return;
    if (step) {
      setActive(cards.length && (active + step + cards.length) % cards.length);
      setOpen(true);
    } else if (event.key === 'Enter' && open) {
      setEnterWaits(true);
    } else if (event.key === 'Enter' && text) {
      setOpen(true);
    } else if (event.key === 'Escape' && open) {
      reset(text, false);
    } else {
      return;
    }
    event.preventDefault(); // the form around it is neither sent nor closed
  }

  const note = error ? explain(error) : former.current && noteOn(former.current);
  return html`
    <div class="picker">
      <label>${label}
        <input ref=${input} role="combobox" autocomplete="off" autofocus=${autofocus} placeholder=${placeholder} value=${text}
          aria-autocomplete="list" aria-expanded=${cards.length > 0} aria-controls=${cards.length > 0 ? id : undefined}
          aria-activedescendant=${cards[active] && `${id}-${active}`}
          onInput=${withValue(value => reset(value, true))}
          onClick=${() => setOpen(true)} onBlur=${() => reset(text, false)} onKeyDown=${onKeyDown} />
      </label>
      ${(cards.length > 0 || note) && html`
        <${Choices} id=${id} label=${label} under=${input.current} cards=${cards} active=${active} note=${note} onPick=${pick} />`}
    </div>`;
}

/** @param {{cards: Card[], hasMore: boolean}} found */
function noteOn({ cards, hasMore }) {
  if (cards.length === 0) return 'Nothing matches. Try other words.';
  return hasMore ? 'There are more. Keep typing to narrow them down.' : '';
}

/**
 * Puts a box under another, or above it if there is more room. It floats, so that a dialog neither cuts it off nor grows.
 * @param {HTMLElement} box
 * @param {HTMLElement} anchor
 */
function attach(box, anchor) {
  const [gap, tallest] = [4, 340];
  const { left, top, bottom, width } = anchor.getBoundingClientRect();
  const below = innerHeight - bottom;
  const goesUp = below < tallest / 2 && top > below;
  box.style.left = `${left}px`;
  box.style.width = `${width}px`;
  box.style.top = goesUp ? 'auto' : `${bottom + gap}px`;
  box.style.bottom = goesUp ? `${innerHeight - top + gap}px` : 'auto';
  box.style.maxHeight = `${Math.min(tallest, (goesUp ? top : below) - 3 * gap)}px`;
}

/**
 * @param {{id: string, label: string, under: HTMLElement, cards: Card[], active: number, note?: string, onPick: (card: Card) => void}} props
 */
function Choices({ id, label, under, cards, active, note, onPick }) {
  const box = useRef(/** @type {HTMLElement|null} */ (null));
  useLayoutEffect(() => {
    const follow = () => box.current && attach(box.current, under);
    const listening = new AbortController();
    addEventListener('scroll', follow, { capture: true, signal: listening.signal });
    addEventListener('resize', follow, { signal: listening.signal });
    follow();
    return () => listening.abort();
  });
  useLayoutEffect(() => box.current?.querySelector('[aria-selected="true"]')?.scrollIntoView({ block: 'nearest' }), [active, cards]);
  const keepFocus = (/** @type {Event} */ event) => event.preventDefault();
  return html`
    <div ref=${box} class="picker-choices" onMouseDown=${keepFocus}>
      ${cards.length > 0 && html`
        <ul id=${id} role="listbox" aria-label=${label} tabindex="-1">
          ${cards.map((card, i) => html`
            <li key=${card.id} id=${`${id}-${i}`} role="option" aria-selected=${i === active} onClick=${() => onPick(card)}>
              <span>${clip(card.name, 160)}</span>
              <small><${TypeMark} of=${card} /> ${hintFor(card, cards)}</small>
            </li>`)}
        </ul>`}
      <p class="quiet" role="status">${note}</p>
    </div>`;
}

/**
 * What tells a choice from its namesakes. Where all else is alike, that is its age.
 * @param {Card} card
 * @param {Card[]} all
 */
function hintFor(card, all) {
  const hint = (/** @type {Card} */ { project, folder, summary = '' }) => dotted(project?.name, folder, clip(summary, 70));
  const hasTwin = all.some(other => other !== card && other.name === card.name && other.type === card.type && hint(other) === hint(card));
  const text = dotted(hint(card), hasTwin && `added ${moment(card.created_at)}`);
  return text && `· ${text}`;
}
