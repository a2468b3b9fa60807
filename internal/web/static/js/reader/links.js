// A node's links, grouped in words.
import { clocks, hrefOf, useAddress } from '../address.js';
import { call } from '../api.js';
import { capital, clip, day, during, nounOf, words } from '../format.js';
import { EdgeActions } from '../forms/actions.js';
import { useLoad } from '../load.js';
import { ItemLink } from '../parts/layout.js';
import { SmallPager } from '../parts/pager.js';
import { loaded } from '../parts/states.js';
import { NotCurrentTag } from '../status.js';
import { html } from '../ui.js';
import { EndedSwitch, useLastLoaded, useSmallPage } from './paging.js';
import { Value, labelOf } from './values.js';
/** @import { Calls, Card, ItemLink as Link, LinkGroup } from 'calls' */

const perPage = 10;

/** Loregraph's own links, by the key of their group. They follow from a text, so they have no actions. */
const ownTitles = new Map([
  ['out:_links_to', 'Links to'],
  ['in:_links_to', 'What links here'],
  ['out:_mentions', 'Mentions'],
  ['in:_mentions', 'Mentioned in'],
  ['in:_held_in', 'Chats'],
  ['out:_note_of', 'Project'],
  ['in:_note_of', 'Notes'],
]);

/**
 * "Works on" stands before a project, and "… works on Atlas" before its people.
 * @param {LinkGroup} group
 * @param {Card} card
 */
export function titleOf({ key, type, incoming }, card) {
  return ownTitles.get(key) ?? (incoming ? `… ${words(type)} ${clip(card.name, 30)}` : capital(words(type)));
}

/** @param {Calls['read_links']['request']} request */
export const useLinks = request => useLastLoaded(useLoad(() => call('read_links', { ...request, ...clocks() }), [request]));

/**
 * Only a thing shows the section when it has no links.
 * @param {{card: Card}} props
 */
export function Links({ card }) {
  const ended = Boolean(useAddress().params.links);
  const load = useLinks({ id: card.id, ended, limit: perPage });
  if (card.class !== 'thing' && !load.data?.groups.length && !load.data?.ended && !load.error) return null;
  return html`
    <section class="stack links">
      <div class="spread">
        <h2>Links</h2>
        ${Boolean(load.data?.ended) && html`<${EndedSwitch} name="links">${`Show ${load.data?.ended} that ended`}<//>`}
      </div>
      ${loaded(load, ({ groups }) => groups.length === 0
        ? html`<p class="quiet">${load.data?.ended ? 'None of its links holds at this time.' : 'It is linked to nothing yet.'}</p>`
        : html`<ul class="rows">${groups.map(group => html`<${Group} key=${group.key} group=${group} card=${card} ended=${ended} />`)}</ul>`)}
    </section>`;
}

/**
 * group has the first page already.
 * @param {{group: LinkGroup, card: Card, ended: boolean}} props
 */
function Group({ group, card, ended }) {
  const paging = useSmallPage(group.key, perPage);
  const request = { id: card.id, ended, group: group.key, offset: paging.offset, limit: perPage };
  const later = useLastLoaded(useLoad(async () => paging.offset > 0 ? call('read_links', { ...request, ...clocks() }) : null, [request]));
  const links = later.data ? later.data.groups[0]?.links ?? [] : group.links;
  const title = titleOf(group, card);
  return html`
    <li class="link-group">
      <h3>${title}</h3>
      <div>
        ${later.error ? loaded(later, () => null) : html`
          <ul>${links.map(link => html`<${LinkRow} key=${link.edge.id} link=${link} own=${ownTitles.has(group.key)} />`)}</ul>`}
        <${SmallPager} ...${paging} total=${group.total} of=${title} />
      </div>
    </li>`;
}

/** @param {{link: Link, own: boolean}} props */
function LinkRow({ link, own }) {
  const { edge, other, passage, status } = link;
  return html`
    <li class="link">
      <div>
        <a href=${hrefOf(passage ?? other.id)} dir="auto">${other.name}</a>
        <span class="meta">
          ${link.hint && html`<bdi>${link.hint}</bdi>`}
          ${other.class !== 'chat' && other.class !== 'note' && html`<span>${nounOf(other)}</span>`}
          ${other.class === 'chat' && own
            ? edge.valid_from && html`<span>${day(edge.valid_from)}</span>`
            : during(edge) && html`<span>${during(edge)}</span>`}
          <${NotCurrentTag} status=${status} />
          ${!own && html`<${LinkValues} link=${link} />`}
        </span>
      </div>
      ${!own && html`<${EdgeActions} edge=${edge} />`}
    </li>`;
}

/** @param {{link: Link}} props */
function LinkValues({ link: { edge, source } }) {
  return Object.entries(edge.properties).filter(([name]) => !name.startsWith('_')).map(([name, value]) => html`
    <span>${labelOf(name)}: ${name === 'source' && source ? html`<${ItemLink} to=${source} />` : html`<${Value} value=${value} />`}</span>`);
}
