// Failures, in a person's words.
import { Failure } from './api.js';
import { capital } from './format.js';

/**
 * The server's own wording for a person. field names the argument that is wrong.
 * @typedef {{text: string, field?: string}} Plain
 */

/**
 * For a failure with no such wording, whose message would only tell a program what to do.
 * @type {Record<string, string|undefined>}
 */
const byCode = {
  unauthorized: 'You are signed out. Sign in again.',
  forbidden: 'This page may not do that. Run “loregraph ui” to open one that may.',
  read_only: 'You can only read this memory, so nothing was changed.',
  not_found: 'That is not in the memory any more.',
  too_large: 'That is too much at once. Try it in smaller parts.',
  timeout: 'That took too long to reach Loregraph. Try again.',
  rate_limited: 'Loregraph is getting too many requests. Wait a minute, and try again.',
};

/** @param {unknown} error */
const plainOf = error => error instanceof Failure ? /** @type {{plain?: Plain}} */ (error.fault).plain : undefined;

/**
 * The argument that the server found wrong, such as "valid_to" or "properties.age".
 * @param {unknown} error
 */
export const wrongField = error => plainOf(error)?.field;

/** @param {unknown} error @returns {string} */
export function explain(error) {
  if (!(error instanceof Failure)) return sentence(error instanceof Error ? error.message : String(error));
  if (error.fault.approval) return 'This would loosen a rule that your agents must keep to, so it waits for your approval under Review.';
  if (error.fault.as_of_change !== undefined) return 'Nothing was saved, because this has been changed meanwhile. Look at it again.';
  // What is left names a line of the schema, a full disk or the like, which a person needs to know.
  return plainOf(error)?.text ?? byCode[error.code] ?? sentence(error.message);
}

/** @param {string} text */
const sentence = text => capital(/[.?!]$/.test(text) ? text : `${text}.`);
