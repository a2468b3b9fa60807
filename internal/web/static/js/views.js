// The views, by their names in the address. Each is fetched by itself, so that the first need not wait for the others.
import { Store } from './store.js';

/** @typedef {() => import('./ui.js').Content} Component */

/**
 * A view with a group is in the navigation, with the icon of its name.
 * @type {Map<string, {title: string, group?: string, fetch: () => Promise<Component>}>}
 */
export const views = new Map([
  ['home', { title: 'Home', group: 'Today', fetch: async () => (await import('./home/view.js')).Home }],
  ['activity', { title: 'Activity', group: 'Today', fetch: async () => (await import('./activity/view.js')).Activity }],
  ['review', { title: 'Review', group: 'Today', fetch: async () => (await import('./review/view.js')).Review }],
  ['facts', { title: 'Facts', group: 'Memory', fetch: async () => (await import('./lists/views.js')).Facts }],
  ['things', { title: 'Things', group: 'Memory', fetch: async () => (await import('./lists/views.js')).Things }],
  ['notes', { title: 'Notes', group: 'Memory', fetch: async () => (await import('./lists/views.js')).Notes }],
  ['chats', { title: 'Chats', group: 'Memory', fetch: async () => (await import('./lists/views.js')).Chats }],
  ['graph', { title: 'Graph', group: 'Memory', fetch: async () => (await import('./graph/view.js')).Graph }],
  ['schema', { title: 'Schema', group: 'Set-up', fetch: async () => (await import('./schema/view.js')).Schema }],
  ['settings', { title: 'Settings', group: 'Set-up', fetch: async () => (await import('./settings/view.js')).Settings }],
  ['search', { title: 'Search', fetch: async () => (await import('./lists/views.js')).Search }],
  ['item', { title: 'Item', fetch: async () => (await import('./reader/view.js')).Item }],
]);

/** The views that have arrived, by name. A browser never tries a failed script again, so that needs a reload. */
export const fetched = new Store(/** @type {Map<string, Component|'failed'>} */ (new Map()));

/** @param {string} name */
export async function fetchView(name) {
  if (fetched.value.has(name)) return;
  const component = await views.get(name)?.fetch().catch(() => /** @type {const} */ ('failed'));
  if (component) fetched.value = new Map(fetched.value).set(name, component);
}

/** Once the first view is on show, the others are fetched while the server is sure to be there. */
export function fetchOtherViews() {
  const headStart = 1000;
  setTimeout(() => [...views.keys()].forEach(fetchView), headStart);
}
