// Who is signed in, and what they may do.
import { address, hrefWith, inPast, replace, useAddress } from './address.js';
import { lockouts, memoryIds, request, served } from './api.js';
import { toast } from './parts/toast.js';
import { Store, useStore } from './store.js';

/**
 * memory is the server's own. opened_by says who gives the links to a page that takes no token.
 * @typedef {{signed_in: boolean, rights: 'none'|'read'|'write', token_required: boolean, may_approve: boolean,
 *   memory?: string, memory_id?: string, opened_by?: 'command'|'agent'}} Session
 */

/** It is undefined until the server has answered. */
export const session = new Store(/** @type {Session|undefined} */ (undefined));

const namesakeKey = 'loregraph:namesake';

/** Asks the server. One that needs no token gives a sign-in at once. */
export async function checkSession() {
  let now = /** @type {Session} */ (await request('GET', 'session'));
  if (!now.signed_in && !now.token_required) now = /** @type {Session} */ (await request('POST', 'session', {}));
  if (now.signed_in && served.id && now.memory_id !== served.id) {
    // Another memory's server has taken this address. The tab keeps to the memory that it showed.
    replace(hrefWith({ memory: memoryName() }));
    if (now.memory === memoryName() && now.memory_id !== memoryId()) sessionStorage.setItem(namesakeKey, 'yes');
    location.reload();
    return;
  }
  if (now.signed_in) {
    Object.assign(served, { memory: now.memory, id: now.memory_id });
    memoryIds.set(served.memory, served.id);
  }
  if (sessionStorage.getItem(namesakeKey)) toast('This tab now shows another memory of the same name. What you had typed is kept for the earlier one.');
  sessionStorage.removeItem(namesakeKey);
  if (now.signed_in && location.search) replace(location.pathname + location.hash); // that a link was used no longer matters
  session.value = now;
}

/**
 * An address with no memory means the server's own.
 * @param {string|undefined} memory As an address has it.
 */
export const nameOfMemory = memory => memory || served.memory;

/** The name of the memory on show. */
export const memoryName = () => nameOfMemory(address.value.params.memory);

/** It differs between two memories of one name. */
export const memoryId = () => memoryIds.get(memoryName());

lockouts.subscribe(checkSession);

/** An edit changes the present, so none is offered while the past is on show. */
export const mayEdit = () => session.value?.rights === 'write' && !inPast();

export function useMayEdit() {
  useStore(session);
  useAddress();
  return mayEdit();
}
