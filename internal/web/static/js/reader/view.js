// A node's own page. A passage opens its note, and a message its chat.
import { clocks, hrefOf, replace, useAddress } from '../address.js';
import { call } from '../api.js';
import { useLoad } from '../load.js';
import { loaded } from '../parts/states.js';
import { html, useLayoutEffect, useRef } from '../ui.js';
import { ChatPage } from './chat.js';
import { FactPage } from './fact.js';
import { Missing } from './missing.js';
import { NotePage } from './note.js';
import { ThingPage } from './thing.js';
/** @import { Card, ReadItemReply } from 'calls' */

/**
 * A node that was found.
 * @typedef {ReadItemReply & {card: Card}} Found
 */

/** A passage or a message comes here only if it has lost its note or chat. */
const pages = { fact: FactPage, thing: ThingPage, note: NotePage, chat: ChatPage, passage: ThingPage, message: ThingPage };

/** @param {string} id */
export const useItem = id => useLoad(() => call('read_item', { id, ...clocks() }), [id]);

export function Item() {
  const { id } = useAddress();
  if (!id) return html`<${Missing} id="" item=${{}} />`;
  return html`<${LoadedItem} id=${id} />`;
}

/** @param {{id: string}} props */
function LoadedItem({ id }) {
  const { params } = useAddress();
  const load = useItem(id);
  const { card, part, merged } = load.data ?? {};
  useLayoutEffect(() => {
    // The former id leaves the history, or Back would lead to it, and from it to this page again.
    if (card && merged) replace(hrefOf((part ?? card).id, { ...params, merged: 'yes' }));
  }, [card?.id, merged]);
  useStayInContainer(load);
  useLayoutEffect(() => {
    document.title = `${card?.name ?? 'Item'} · Loregraph`;
  }, [card?.name]);
  if (!load.data || merged) return html`<div class="sheet">${loaded(load, () => null)}</div>`;
  if (!card) return html`<${Missing} id=${id} item=${load.data} />`;
  return html`<${pages[card.class]} key=${load.key} item=${load.data} />`;
}

/**
 * When the passage or message on show is removed, its note or chat stays on show.
 * @param {ReturnType<typeof useItem>} load
 */
function useStayInContainer({ key, data }) {
  const last = useRef({ key: '', container: '' });
  useLayoutEffect(() => {
    if (data?.card && data.part) last.current = { key, container: data.card.id };
    if (data && !data.card && last.current.key === key) replace(hrefOf(last.current.container));
  }, [key, data]);
}
