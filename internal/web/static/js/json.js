// JSON that keeps every digit of every number.

/** Whether this browser can do so. */
export const exact = 'rawJSON' in JSON;

/**
 * A number that a double would change stays as its text, which JSON.stringify writes back unchanged.
 * @param {string} text
 * @returns {unknown}
 */
export function parse(text) {
  /** @type {(key: string, value: unknown, context: {source: string}) => unknown} */
  const keepDigits = (_, value, context) =>
    typeof value === 'number' && String(value) !== context.source ? JSON.rawJSON(context.source) : value;
  return exact ? JSON.parse(text, keepDigits) : JSON.parse(text);
}

/**
 * A stored value as text.
 * @param {unknown} value
 * @returns {string}
 */
export const show = value => typeof value === 'string' ? value : JSON.stringify(value);
