// Names, dates, sizes and colours, as people see them.
import { h } from './dom.js';
/** @import { Node, Span } from './types.js' */

/** @param {Node} node @returns {string} */
export const nameOf = ({ id, properties: p }) => [p.name, p.title, p.text].find(text => text && typeof text === 'string') ?? id;

/** @param {string} text @param {number} most */
export const clip = (text, most) => text.length > most ? `${[...text].slice(0, most - 1).join('')}…` : text;

/** @param {string} name Such as works_on or _fact. */
export const words = name => name.replaceAll('_', ' ').trim();

/** @param {number} n @param {string} noun */
export const count = (n, noun) => `${n.toLocaleString('en')} ${noun}${n === 1 ? '' : 's'}`;

/** Midnight in UTC is taken for a date that was given in UTC, and keeps its day in every zone. @param {string|number} time */
const isDayInUTC = time => new Date(time).getTime() % 86_400_000 === 0;

/** @param {string|number} time */
export const day = time => new Date(time).toLocaleDateString(undefined, { dateStyle: 'medium', timeZone: isDayInUTC(time) ? 'UTC' : undefined });

/** What the browser's clock shows at a time, as 2025-03-01T09:30:00. @param {string|number} time */
export function onTheClock(time) {
  const at = new Date(time);
  return new Date(at.getTime() - at.getTimezoneOffset() * 60_000).toISOString().slice(0, 19);
}

/** A time as a person would type it here: a date, with the time of day if it has one. @param {string} [time] */
export function asTyped(time) {
  if (!time) return '';
  return isDayInUTC(time) ? time.slice(0, 10) : onTheClock(time).replace('T00:00:00', '').replace('T', ' ');
}

/** @param {string} time */
export const moment = time => new Date(time).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });

/** @param {Span} span */
export function during({ valid_from: from, valid_to: to }) {
  if (from && to) return `${day(from)} to ${day(to)}`;
  return from ? `from ${day(from)}` : to ? `until ${day(to)}` : '';
}

/** @param {number} bytes */
export const size = bytes => bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;

/** @param {...unknown} notes */
export const dotted = (...notes) => notes.filter(Boolean).join(' · ');

const palette = ['#5b6ee8', '#1fa391', '#e8913a', '#d9608c', '#9366d6', '#3b9fd8', '#86a832', '#d4584b', '#b8932a', '#7a869e'];

/** @type {Map<string, string>} */
const colours = new Map();

/** @param {string} type */
export function colourOf(type) {
  if (type.startsWith('_')) return palette.at(-1);
  if (!colours.has(type)) colours.set(type, palette[colours.size % (palette.length - 1)]);
  return colours.get(type);
}

/** A type's name, after a dot of its colour. @param {string} type */
export function typeMark(type) {
  const dot = h('span.dot', {});
  dot.style.background = colourOf(type);
  return h('span', {}, dot, ['_fact', '_chat', '_message'].includes(type) ? words(type) : type);
}
