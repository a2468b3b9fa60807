// The views that list the memory, and the search.
import { hrefWith, useAddress } from '../address.js';
import { capital } from '../format.js';
import { openNewFact, openNewThing } from '../forms/actions.js';
import { Button } from '../parts/button.js';
import { Heading } from '../parts/layout.js';
import { Empty } from '../parts/states.js';
import { useMayEdit } from '../session.js';
import { html } from '../ui.js';
import { List } from './list.js';
import { chats, facts, notes, searches, things } from './listings.js';

export function Facts() {
  const { kind, status } = useAddress().params;
  const ownKind = kind === 'fact' ? undefined : kind; // a plain fact stores none
  const add = () => openNewFact({ kind: status === 'open' ? 'task' : ownKind });
  return html`
    <div class="sheet">
      <${Heading} title="Facts" purpose="What your agents believe, with their tasks and events.">
        ${useMayEdit() && html`<${Button} kind="primary" icon="plus" onClick=${add}>New fact<//>`}
      <//>
      <${List} listing=${facts}>Tell an agent “Remember that I prefer short answers”, and it shows here.<//>
    </div>`;
}

export function Things() {
  return html`
    <div class="sheet">
      <${Heading} title="Things" purpose="The people, projects and all else that facts are about.">
        ${useMayEdit() && html`<${Button} kind="primary" icon="plus" onClick=${() => openNewThing()}>New thing<//>`}
      <//>
      <${List} listing=${things}>Your agents add people, projects and tools as they come up in your work.<//>
    </div>`;
}

export const Notes = () => html`
  <div class="sheet">
    <${Heading} title="Notes" purpose="The notes and documents that your agents can look things up in." />
    <${List} listing=${notes}>
      Ask an agent to keep a document in its memory, or bring in a folder of notes with <code>loregraph import FOLDER</code>.
    <//>
  </div>`;

export const Chats = () => html`
  <div class="sheet">
    <${Heading} title="Chats" purpose="Conversations that were kept or imported." />
    <${List} listing=${chats}>
      Your agents remember facts without keeping whole chats, so you need do nothing here.
      If you want chats too and have the command line, <code>loregraph install CLIENT --capture</code> keeps new ones, and <code>loregraph import</code> brings in old ones.
    <//>
  </div>`;

export function Search() {
  const { params } = useAddress();
  const query = params.q?.trim();
  const scope = searches.has(params.in ?? '') ? params.in ?? '' : '';
  if (!query) {
    return html`
      <div class="sheet">
        <${Heading} title="Search" />
        <${Empty} icon="search" title="Search facts, things, notes and chats">
          Type a few words or a question in the box above. Put a phrase in quotes to find just that.
        <//>
      </div>`;
  }
  /**
   * A kind, a type or a status means nothing in another part of the memory.
   * @param {string} name
   */
  const hrefOfScope = name => hrefWith({ in: name, kind: '', type: '', status: params.status === 'all' ? 'all' : '', page: '' });
  return html`
    <div class="sheet">
      <${Heading} title=${`Search for “${query.replace(/^"(.*)"$/s, '$1')}”`} />
      <nav class="list-scopes" aria-label="Where to search">
        ${[...searches.keys()].map(name => html`
          <a href=${hrefOfScope(name)} aria-current=${name === scope ? 'true' : undefined}>${capital(name || 'all')}</a>`)}
      </nav>
      <${List} listing=${searches.get(scope)} />
    </div>`;
}
