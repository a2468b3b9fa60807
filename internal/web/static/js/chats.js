// What the panel shows of chats and messages.
import { tool } from './api.js';
import { h, nodeLink, part, quiet } from './dom.js';
import { clip, count, dotted, moment, nameOf } from './format.js';
import { state } from './state.js';
/** @import { Message, Node } from './types.js' */

/** @param {{type: string}} node */
export const isTalk = ({ type }) => type === '_chat' || type === '_message';

/** The latest chats of a project, or with '' of the memory. @param {string} id @returns {Promise<{chats: Node[], total: number}>} */
export async function latestChats(id) {
  const pattern = id
    ? { nodes: { chat: { type: '_chat' }, project: { id } }, edges: [{ from: 'chat', type: '_held_in', to: 'project' }] }
    : { nodes: { chat: { type: '_chat' } } };
  const { rows, total } = await tool('query', { ...pattern, return: ['chat'], order_by: ['chat.valid_from desc'], limit: 5, ...state.clocks });
  return { chats: rows.map(row => row.chat), total };
}

/** @param {{chats: Node[], total: number}} latest */
export const chatsPart = ({ chats, total }) => total > 0 && part('Chats',
  h('ul', {}, chats.map(chat => h('li', {}, nodeLink(chat.id, clip(nameOf(chat), 80)), quiet(dotted(chat.properties.client, chat.valid_from && moment(chat.valid_from)))))),
  total > chats.length && quiet(`And ${count(total - chats.length, 'older chat')}, which search can find.`));

/** @param {Node} message */
export const messagePart = ({ properties: { role, text } }) => part(`The ${role} said`, h('p.said', {}, text));

/** A chat's first messages, or those around one. @param {{chat: {id: string, messages: number}, messages: Message[]}} found */
export const messagesPart = ({ chat, messages }) => part('The chat',
  h('ul', {}, messages.map(m => h('li', {}, h('p.quiet', {}, nodeLink(m.id, dotted(m.role, moment(m.at)))), h('p.said', {}, clip(m.text, 400))))),
  chat.messages > messages.length && quiet(`It has ${count(chat.messages, 'message')}. Choose one to see it whole, with those around it.`));
