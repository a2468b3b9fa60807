// The views, by their names in the address.
import { Activity } from './activity/view.js';
import { Graph } from './graph/view.js';
import { Home } from './home/view.js';
import { Chats, Facts, Notes, Search, Things } from './lists/views.js';
import { Item } from './reader/view.js';
import { Review } from './review/view.js';
import { Schema } from './schema/view.js';
import { Settings } from './settings/view.js';

/** A view with a group is in the navigation, with the icon of its name.
 * @type {Map<string, {title: string, component: () => import('./ui.js').Content, group?: string}>} */
export const views = new Map([
  ['home', { title: 'Home', component: Home, group: 'Today' }],
  ['activity', { title: 'Activity', component: Activity, group: 'Today' }],
  ['review', { title: 'Review', component: Review, group: 'Today' }],
  ['facts', { title: 'Facts', component: Facts, group: 'Memory' }],
  ['things', { title: 'Things', component: Things, group: 'Memory' }],
  ['notes', { title: 'Notes', component: Notes, group: 'Memory' }],
  ['chats', { title: 'Chats', component: Chats, group: 'Memory' }],
  ['graph', { title: 'Graph', component: Graph, group: 'Memory' }],
  ['schema', { title: 'Schema', component: Schema, group: 'Set-up' }],
  ['settings', { title: 'Settings', component: Settings, group: 'Set-up' }],
  ['search', { title: 'Search', component: Search }],
  ['item', { title: 'Item', component: Item }],
]);
