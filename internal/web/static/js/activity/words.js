// The sentences that the server makes, with their links.
import { href, hrefOf } from '../address.js';
import { clientName, day, moment } from '../format.js';
import { withQuotes } from '../parts/quotes.js';
import { html } from '../ui.js';
/** @import { Words } from 'calls' */

/**
 * A client as the subject of a sentence.
 * @param {string} client
 * @param {boolean} opens Whether it is the first word.
 */
export function actor(client, opens) {
  const name = client === 'page' ? 'You' : clientName(client);
  const isPlainWord = name !== client && /^(You$|The |An? |Upkeep$)/.test(name);
  return isPlainWord && !opens ? name[0].toLowerCase() + name.slice(1) : name;
}

/** @param {Words} words @param {number} place */
function textOf(words, place) {
  if (words.client) return actor(words.client, place === 0);
  if (words.node) return words.node.class === 'thing' ? words.node.name : `“${words.node.name}”`;
  if (words.time) return moment(words.time);
  return words.day ? day(words.day) : words.text ?? '';
}

/** @param {Words[]} sentence */
export const plainText = sentence => sentence.map(textOf).join('');

/**
 * The address of one change.
 * @param {number} change
 */
export const hrefOfChange = change => href('activity', { change });

/** @param {{of: Words[]}} props */
export const Sentence = ({ of }) => of.map((words, place) => {
  const text = textOf(words, place);
  if (words.client && place === 0) return html`<strong>${text}</strong>`;
  if (words.change) return html`<a href=${hrefOfChange(words.change)}>${text}</a>`;
  if (!words.node) return withQuotes(text);
  return words.node.gone ? html`<bdi>${text}</bdi>` : html`<a href=${hrefOf(words.node.id)}><bdi>${text}</bdi></a>`;
});
