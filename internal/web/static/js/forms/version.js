// What a form holds. Every value is text, so that nothing is rounded or reworded until the person changes it.
import { show } from '../json.js';
import { statusOf } from '../status.js';
/** @import { FormValuesReply, Ref } from 'calls' */

/**
 * Texts by the name of their field. Most names are those of the request, as "labels" and "properties.role".
 * "kinds.role" says how the text of that property is read. Chosen nodes are a list of Refs in JSON.
 * @typedef {Record<string, string>} Fields
 */

/**
 * An item as it was at the change asOf. The id is empty for one that is not stored.
 * @typedef {{id: string, asOf: number, fields: Fields}} Version
 */

/**
 * typed has only the fields that differ from base.
 * @typedef {{base: Version, typed: Fields}} Draft
 */

/** @param {Draft} draft @param {string} name */
export const textOf = (draft, name) => draft.typed[name] ?? draft.base.fields[name] ?? '';

/** @param {Draft} draft @param {Fields} fields @returns {Draft} */
export function withTyped(draft, fields) {
  const typed = Object.entries({ ...draft.typed, ...fields }).filter(([name, text]) => text !== (draft.base.fields[name] ?? ''));
  return { base: draft.base, typed: Object.fromEntries(typed) };
}

/**
 * Lays what was typed over a newer version.
 * @param {Draft} draft
 * @param {Version} base
 */
export const rebased = (draft, base) => withTyped({ base, typed: {} }, draft.typed);

/** @param {Draft} draft */
export const isUntouched = draft => Object.keys(draft.typed).length === 0;

/**
 * What a save has to send: all that is filled in for a new item, and else only what was changed.
 * @param {Draft} draft
 * @returns {Fields}
 */
export function toSend({ base, typed }) {
  return base.id ? typed : Object.fromEntries(Object.entries({ ...base.fields, ...typed }).filter(([, text]) => text));
}

/**
 * The keys of the properties that some fields are about.
 * @param {Fields} fields
 */
export const propertyKeys = fields => [...new Set(Object.keys(fields).flatMap(name => /^(?:properties|kinds)\.(.*)$/s.exec(name)?.[1] ?? []))];

/** @param {string} text @returns {Ref[]} */
export const refsIn = text => text ? JSON.parse(text) : [];

/** @param {Ref[]} refs */
export function refsText(refs) {
  const bare = refs.map(ref => ({ id: ref.id, type: ref.type, class: ref.class, name: ref.name }));
  return bare.length ? JSON.stringify(bare) : '';
}

/** @param {unknown} item */
const isOneLine = item => typeof item === 'string' && item !== '' && item === item.trim() && !/[\r\n]/.test(item);

/** @param {unknown} value @returns {{kind: string, text: string}} */
export function asTyped(value) {
  if (value === null || typeof value === 'string') return { kind: 'string', text: value ?? '' };
  if (Array.isArray(value) && value.every(isOneLine)) return { kind: 'list', text: value.join('\n') };
  const text = show(value);
  if (typeof value === 'boolean') return { kind: 'boolean', text };
  return { kind: /^[-\d]/.test(text) ? 'number' : 'json', text };
}

/** @param {FormValuesReply} values @returns {Version} */
export function versionOf({ card, edge, ends = [], properties, dates, as_of_change }) {
  /** @type {Fields} */
  const fields = { ...dates };
  for (const [key, value] of Object.entries(properties)) {
    const { kind, text } = asTyped(value);
    fields[`properties.${key}`] = text;
    fields[`kinds.${key}`] = kind;
  }
  if (card) Object.assign(fields, { type: card.type, labels: card.labels, name: card.name, class: card.class });
  if (card?.class === 'fact') {
    Object.assign(fields, { about: refsText(card.subjects ?? []), origin: refsText(card.origin ? [card.origin] : []), status: statusOf(card) });
  }
  if (edge) Object.assign(fields, { type: edge.type, source_id: refsText(ends.slice(0, 1)), target_id: refsText(ends.slice(1)) });
  return { id: (card ?? edge)?.id ?? '', asOf: as_of_change, fields };
}
