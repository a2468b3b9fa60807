// Stored values, in words.
import { hrefOf } from '../address.js';
import { capital, clip, dateIn, words } from '../format.js';
import { show } from '../json.js';
import { html, useState } from '../ui.js';
/** @import { NamedItem } from 'calls' */
/** @import { Found } from './view.js' */

/** @typedef {[name: string, value: unknown]} Entry */

/**
 * A node's values, less those that its page shows in another way.
 * @param {Found} item
 * @param {string[]} shown
 * @returns {Entry[]}
 */
export function valuesOf({ card, values }, shown = []) {
  /** @param {Entry} entry */
  const isTitle = ([name, value]) => (name === 'name' || name === 'title') && value === card.name;
  return Object.entries(values ?? {}).filter(entry => !shown.includes(entry[0]) && !isTitle(entry));
}

/**
 * "dueDate" and "due_date" are both "Due date".
 * @param {string} name
 */
export const labelOf = name => capital(words(name).replace(/(?<=\p{Ll}{2})\p{Lu}(?=\p{Ll})/gu, letter => ` ${letter.toLowerCase()}`)) || 'No name';

/** @param {{entries: Entry[], named?: NamedItem[], most?: number}} props */
export function Values({ entries, named, most = 30 }) {
  const [whole, setWhole] = useState(false);
  if (entries.length === 0) return null;
  return html`
    <dl class="own-values">
      ${(whole ? entries : entries.slice(0, most)).map(([name, value]) => html`
        <dt key=${`name ${name}`}>${labelOf(name)}</dt>
        <dd key=${`value ${name}`}><${Value} value=${value} named=${named} /></dd>`)}
    </dl>
    ${entries.length > most && html`<p><${ShowAll} whole=${whole} setWhole=${setWhole} /></p>`}`;
}

/**
 * A number that is too long for a double is an object with no prototype.
 * @param {unknown} value
 * @returns {value is object}
 */
const isNested = value => typeof value === 'object' && value !== null && Object.getPrototypeOf(value) !== null;

/** @param {{value: unknown, named?: NamedItem[]}} props */
export function Value({ value, named }) {
  if (value === null || value === '' || isNested(value) && Object.keys(value).length === 0) return html`<span class="quiet">Empty</span>`;
  if (typeof value === 'boolean') return value ? 'Yes' : 'No';
  if (Array.isArray(value)) return html`<${List} items=${value} named=${named} />`;
  if (isNested(value)) return html`<${Values} entries=${Object.entries(value)} named=${named} />`;
  if (typeof value !== 'string') return show(value);
  const ref = named?.find(item => item.value === value)?.ref;
  if (ref) return html`<a href=${hrefOf(ref.id)}>${ref.name}</a>`;
  const date = dateIn(value);
  return date ? html`<time title=${value}>${date}</time>` : html`<${Text} text=${value} />`;
}

/** @param {{items: unknown[], named?: NamedItem[]}} props */
function List({ items, named }) {
  const most = 20;
  const [whole, setWhole] = useState(false);
  const isShort = items.every(item => !isNested(item) && show(item).length < 40 && !show(item).includes(','));
  return html`
    <ul class=${isShort ? 'in-line' : 'in-rows'}>
      ${(whole ? items : items.slice(0, most)).map(item => html`<li><${Value} value=${item} named=${named} /></li>`)}
    </ul>
    ${items.length > most && html`<${ShowAll} whole=${whole} setWhole=${setWhole} />`}`;
}

/** An address ends before the punctuation that follows it, and takes in brackets only in pairs. */
const webAddress = /(https?:\/\/(?:[^\s<>"()]|\([^\s<>"()]*\))*(?:[^\s<>"().,;:!?'\]]|\([^\s<>"()]*\)))/;

/**
 * A text with its line breaks, and its web addresses as links. A long one is whole on request.
 * @param {{text: string, most?: number}} props
 */
export function Text({ text, most = 600 }) {
  const [whole, setWhole] = useState(false);
  const isCut = !whole && text.length > most;
  const parts = (isCut ? clip(text, most) : text).split(webAddress);
  /** @param {string} part @param {number} i */
  const draw = (part, i) => {
    const isWholeAddress = i % 2 === 1 && !(isCut && part.endsWith('…'));
    return isWholeAddress ? html`<a href=${part} target="_blank" rel="noopener noreferrer">${part}</a>` : part;
  };
  return html`
    <span class="as-written" dir="auto">${parts.map(draw)}</span>
    ${text.length > most && html` <${ShowAll} whole=${whole} setWhole=${setWhole} />`}`;
}

/** @param {{whole: boolean, setWhole: (whole: boolean) => void}} props */
const ShowAll = ({ whole, setWhole }) => html`
  <button type="button" class="small plain show-all" aria-expanded=${whole} onClick=${() => setWhole(!whole)}>
    ${whole ? 'Show less' : 'Show all'}
  </button>`;
