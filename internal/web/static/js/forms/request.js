// Turns what was typed into the arguments of a write.
import { parse, show } from '../json.js';
import { propertyKeys, textOf, toSend } from './version.js';
/** @import { FormProperty } from 'calls' */
/** @import { Draft } from './version.js' */

/** Text that its field can't take. */
export class FieldError extends Error {
  /** @param {string} field @param {string} message */
  constructor(field, message) {
    super(message);
    this.field = field;
  }
}

/**
 * For a preview, which leaves wrong text to the save.
 * @template T
 * @param {() => T} build
 * @returns {T|undefined}
 */
export function ifValid(build) {
  try {
    return build();
  } catch (error) {
    if (!(error instanceof FieldError)) throw error;
  }
}

/** @param {string} text */
export const linesOf = text => text.split('\n').map(line => line.trim()).filter(Boolean);

/**
 * How a property's text is read: as the schema says, unless the stored value could not be shown in that way.
 * @param {Draft} draft
 * @param {string} key
 * @param {FormProperty} [declared]
 */
export function valueKindOf(draft, key, declared) {
  const own = textOf(draft, `kinds.${key}`) || 'string';
  if (!declared || declared.type === 'any') return own;
  return declared.type === 'object' || own === 'json' ? 'json' : declared.type;
}

/** The kinds of value that are checked, and then read as JSON. */
const formats = new Map([
  ['integer', { pattern: /^\s*-?\d+\s*$/, advice: 'Give a whole number, such as 4.' }],
  ['number', { pattern: /^\s*-?(\d+|\d*\.\d+)(e[-+]?\d+)?\s*$/i, advice: 'Give a number, such as 4 or 0.5.' }],
  ['boolean', { pattern: /^(true|false)$/, advice: 'Choose yes or no.' }],
]);

/**
 * @param {string} field
 * @param {string} text
 * @param {string} kind
 * @param {unknown[]} choices
 * @returns {unknown}
 */
function valueOf(field, text, kind, choices) {
  const chosen = (/** @type {string} */ item) => choices.find(choice => show(choice) === item);
  if (kind === 'list') return linesOf(text).map(item => chosen(item) ?? item);
  if (chosen(text) !== undefined) return chosen(text);
  const format = formats.get(kind);
  if (format && !format.pattern.test(text)) throw new FieldError(field, format.advice);
  if (!format && kind !== 'json') return text;
  try {
    // JSON allows neither 007 nor .5.
    return parse(text.trim().replace(/^(-?)0+(?=\d)/, '$1').replace(/^(?<sign>-?)\./, '$<sign>0.'));
  } catch {
    throw new FieldError(field, 'This is not valid JSON. Check its brackets and quotes.');
  }
}

/**
 * The properties to set, and those to remove because their box was emptied.
 * @param {Draft} draft
 * @param {FormProperty[]} [declared]
 */
export function propertiesOf(draft, declared = []) {
  /** @type {[string, unknown][]} */
  const entries = [];
  const remove = [];
  for (const key of propertyKeys(toSend(draft))) {
    const field = `properties.${key}`;
    const text = textOf(draft, field);
    const property = declared.find(({ name }) => name === key);
    if (text.trim()) entries.push([key, valueOf(field, text, valueKindOf(draft, key, property), property?.enum ?? [])]);
    else if (field in draft.base.fields) remove.push(key);
  }
  return { properties: Object.fromEntries(entries), remove };
}

/**
 * A date to send. It is undefined if it stays, and empty if it is cleared.
 * @param {Draft} draft
 * @param {string} name
 * @returns {string|undefined}
 */
export function dateOf(draft, name) {
  const text = toSend(draft)[name];
  if (text?.startsWith('T')) throw new FieldError(name, 'Give the day too, or clear the time.');
  return text;
}

/** @param {Draft} draft */
export const spanOf = draft => ({ valid_from: dateOf(draft, 'valid_from'), valid_to: dateOf(draft, 'valid_to') });
