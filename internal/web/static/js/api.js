// Calls to the server.
import { address } from './address.js';
import { parse } from './json.js';
import { Store } from './store.js';
/** @import { Calls, FaultError } from 'calls' */

export const base = 'api/v1/';

/** A refusal by the server, or its absence. */
export class Failure extends Error {
  /** @param {FaultError} fault */
  constructor(fault) {
    super(fault.message);
    this.code = fault.code;
    this.fault = fault;
  }
}

/** Counts what this tab has changed. Views load again when it grows. */
export const ownChanges = new Store(0);

/** For a change that has no number, such as a dismissal. The others are noticed by themselves. */
export function changed() {
  ownChanges.value++;
}

/**
 * When the last numbered change was asked for, by performance.now, and in which memory.
 * The address may name another by the time that its reply comes.
 */
export const lastWrite = { began: 0, memory: /** @type {string|undefined} */ (undefined) };

/** Counts the calls that were refused for want of a sign-in. */
export const lockouts = new Store(0);

/** The server's own memory when this tab signed in. A server with another refuses the tab's calls, which would reach the wrong one. */
export const served = { memory: '', id: '' };

/**
 * The id of each memory on offer, by its name.
 * @type {Map<string, string>}
 */
export const memoryIds = new Map();

/** The server reads the dates that are typed here in this zone. */
let zone = new Intl.DateTimeFormat().resolvedOptions().timeZone ?? '';

/**
 * Calls a route under /api/v1.
 * @param {string} method
 * @param {string} path
 * @param {object} [body]
 * @returns {Promise<unknown>}
 */
export async function request(method, path, body) {
  const headers = { 'Content-Type': 'application/json', 'Time-Zone': zone, 'Own-Memory': served.id };
  const began = performance.now();
  let reply;
  try {
    const response = await fetch(base + path, { method, headers, body: JSON.stringify(body) });
    reply = /** @type {{error?: FaultError, change?: number}} */ (parse(await response.text()));
  } catch {
    throw new Failure({ code: 'unreachable', message: 'Loregraph does not answer. Check that it is still running.' });
  }
  if (!reply.error) {
    if (reply.change) {
      lastWrite.began = began;
      lastWrite.memory = /** @type {{memory?: string}|undefined} */ (body)?.memory;
      changed();
    }
    return reply;
  }
  if (headers['Time-Zone'] && reply.error.message.startsWith('the header Time-Zone')) {
    zone = ''; // a zone that is newer than the server must not make the page useless
    return request(method, path, body);
  }
  if (reply.error.code === 'unauthorized' && !path.startsWith('session')) lockouts.value++;
  throw new Failure(reply.error);
}

/**
 * Runs one of the server's PageCalls, on the memory that the address names.
 * @template {keyof Calls} Name
 * @param {Name} name
 * @param {Calls[Name]['request'] & {memory?: string}} args
 */
export function call(name, args) {
  const reply = request('POST', `page/${name}`, { memory: address.value.params.memory, ...args });
  return /** @type {Promise<Calls[Name]['reply']>} */ (reply);
}
