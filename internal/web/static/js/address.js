// The address says what is on show: #view/id?name=value. Reloading it, or sharing it, gives the same view.
import { Store, useStore } from './store.js';

/**
 * A parameter that is empty or undefined is left out.
 * @typedef {Record<string, string|number|undefined>} Params
 */
/** @typedef {{view: string, id: string, params: Record<string, string|undefined>}} Address */

/** These stay as one moves from view to view. */
const lasting = ['memory', 'project', 'valid_at', 'known_at'];

/** @returns {Address} */
function read() {
  const [path, query = ''] = location.hash.slice(1).split(/\?(.*)/s);
  const [view, id = ''] = path.split(/\/(.*)/s);
  return { view: view || 'home', id: decode(id), params: Object.fromEntries(new URLSearchParams(query)) };
}

/** @param {string} text */
function decode(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text; // typed by hand, with a bare %
  }
}

export const address = new Store(read());

export const useAddress = () => useStore(address);

addEventListener('hashchange', () => {
  address.value = read();
});

/**
 * The address of a view.
 * @param {string} view
 * @param {Params} [params]
 * @param {string} [id]
 */
export function href(view, params = {}, id = '') {
  const kept = Object.fromEntries(lasting.map(name => [name, address.value.params[name]]));
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries({ ...kept, ...params })) {
    if (value) query.set(name, String(value));
  }
  return `#${view}${id && `/${encodeURIComponent(id)}`}${query.size ? `?${query}` : ''}`;
}

/**
 * The address of a node's own page.
 * @param {string} id
 * @param {Params} [params]
 */
export const hrefOf = (id, params) => href('item', params, id);

/**
 * The present address, with some parameters changed.
 * @param {Params} params
 */
export const hrefWith = params => href(address.value.view, { ...address.value.params, ...params }, address.value.id);

/** @param {string} to */
export function go(to) {
  location.hash = to;
}

/**
 * Changes the address and adds no step to Back.
 * @param {string} to
 */
export function replace(to) {
  history.replaceState(history.state, '', to);
  address.value = read();
}

/**
 * The chosen time, to spread into a request. It is empty for the present.
 * @returns {{valid_at?: string, known_at?: string}}
 */
export function clocks() {
  const { valid_at, known_at } = address.value.params;
  return { ...valid_at && { valid_at }, ...known_at && { known_at } };
}

export const inPast = () => Object.keys(clocks()).length > 0;
