// Who is signed in, and what they may do.
import { inPast, useAddress } from './address.js';
import { lockouts, request } from './api.js';
import { Store, useStore } from './store.js';

/** @typedef {{signed_in: boolean, rights: 'none'|'read'|'write', token_required: boolean, may_approve: boolean, memory?: string}} Session */

/** It is undefined until the server has answered. */
export const session = new Store(/** @type {Session|undefined} */ (undefined));

/** Asks the server. One that needs no token gives a sign-in at once. */
export async function checkSession() {
  const now = /** @type {Session} */ (await request('GET', 'session'));
  session.value = now.signed_in || now.token_required ? now : /** @type {Session} */ (await request('POST', 'session', {}));
}

lockouts.subscribe(checkSession);

/** An edit changes the present, so none is offered while the past is on show. */
export const mayEdit = () => session.value?.rights === 'write' && !inPast();

export function useMayEdit() {
  useStore(session);
  useAddress();
  return mayEdit();
}
