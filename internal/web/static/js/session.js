// Who is signed in, and what they may do.
import { address, hrefWith, inPast, replace, useAddress } from './address.js';
import { lockouts, request, served } from './api.js';
import { Store, useStore } from './store.js';

/**
 * memory is the server's own. opened_by says who gives the links to a page that takes no token.
 * @typedef {{signed_in: boolean, rights: 'none'|'read'|'write', token_required: boolean, may_approve: boolean,
 *   memory?: string, opened_by?: 'command'|'agent'}} Session
 */

/** It is undefined until the server has answered. */
export const session = new Store(/** @type {Session|undefined} */ (undefined));

/** Asks the server. One that needs no token gives a sign-in at once. */
export async function checkSession() {
  let now = /** @type {Session} */ (await request('GET', 'session'));
  if (!now.signed_in && !now.token_required) now = /** @type {Session} */ (await request('POST', 'session', {}));
  if (now.signed_in && served.memory && now.memory !== served.memory) {
    // Another memory's server has taken this address. The tab keeps to the memory that it showed.
    replace(hrefWith({ memory: memoryName() }));
    location.reload();
    return;
  }
  if (now.signed_in) served.memory = now.memory ?? '';
  if (now.signed_in && location.search) replace(location.pathname + location.hash); // that a link was used no longer matters
  session.value = now;
}

/** The name of the memory on show. */
export const memoryName = () => address.value.params.memory || served.memory;

lockouts.subscribe(checkSession);

/** An edit changes the present, so none is offered while the past is on show. */
export const mayEdit = () => session.value?.rights === 'write' && !inPast();

export function useMayEdit() {
  useStore(session);
  useAddress();
  return mayEdit();
}
