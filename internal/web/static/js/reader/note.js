// The page of a note or a document.
import { clocks, hrefOf, hrefWith, useAddress } from '../address.js';
import { call } from '../api.js';
import { day } from '../format.js';
import { useLoad } from '../load.js';
import { loaded } from '../parts/states.js';
import { session } from '../session.js';
import { html, useState } from '../ui.js';
import { Foot } from './foot.js';
import { Head, Lifetime } from './head.js';
import { TextPager, pageNumber, useLastLoaded } from './paging.js';
import { Prose, moveWithin, useReveal } from './prose.js';
import { Text, Values, valuesOf } from './values.js';
/** @import { Card, NoteHeading } from 'calls' */
/** @import { Found } from './view.js' */

/** The properties that importers set. The head and the text show what they say. */
export const importedValues = ['folder', 'file', 'source', 'unresolved', 'attachments', 'deleted', 'session', 'originSessionId'];

/** @param {{item: Found}} props */
export function NotePage({ item }) {
  const { card, part, named } = item;
  const { at, page, written } = useAddress().params;
  const request = { id: (part ?? card).id, at, page: pageNumber(page), as_written: Boolean(written) };
  const load = useLastLoaded(useLoad(() => call('read_note', { ...request, ...clocks() }), [request]));
  useReveal(load);
  const values = valuesOf(item, importedValues);
  const whyEmpty = card.properties.deleted ? 'Its file is gone. What was added to it in the memory is kept.' : 'This note has no text.';
  // A PDF has pages of its own, which stand in the text as headings.
  const { file } = card.properties;
  const unit = typeof file === 'string' && /\.pdf$/i.test(file) ? 'Part' : 'Page';
  const outline = load.data?.outline ?? [];
  return html`
    <div class="sheet own-page reading">
      <${Head} card=${card}>
        <${Lifetime} card=${card} />
        <${NoteOrigin} card=${card} />
        ${load.data?.html && !load.data.plain && html`
          <a href=${hrefWith({ written: written ? '' : 'yes' })}>${written ? 'Show it formatted' : 'Show it as written'}</a>`}
      <//>
      ${outline.length > 3 && html`<${Outline} id=${card.id} headings=${outline} />`}
      ${values.length > 0 && html`
        <section class="front-matter" aria-label="Properties"><${Values} entries=${values} named=${named} most=${8} /></section>`}
      ${loaded(load, note => html`
        <article class="stack" aria-label="Text">
          ${note.no_such_place && html`<p class="notice warn">This note has no heading “${at}”. It may have been renamed.</p>`}
          <${TextPager} id=${card.id} page=${note.page} pages=${note.pages} unit=${unit} label="Pages, above the text" />
          ${note.html
            ? html`<${Prose} rendered=${note.html} />`
            : html`<p class="quiet">${whyEmpty}</p>`}
          <${TextPager} id=${card.id} page=${note.page} pages=${note.pages} unit=${unit} label="Pages" />
        </article>
        <${Foot} card=${card} />`)}
    </div>`;
}

/**
 * The folders of this machine are not for someone who may only read.
 * @param {{card: Card}} props
 */
export function NoteOrigin({ card }) {
  const { folder, file, source } = card.properties;
  const showsFolders = session.value?.rights === 'write';
  const path = typeof file === 'string' && (folder || showsFolders ? file : file.split(/[/\\]/).pop());
  const folderName = typeof folder === 'string' && folder.split(/[/\\]/).pop();
  return html`
    ${path && html`<span title=${showsFolders ? folder : undefined}>${folderName ? `${folderName}/${path}` : path}</span>`}
    ${typeof source === 'string' && html`<span>From <${Text} text=${source} most=${120} /></span>`}
    <span>Changed ${day(card.updated_at)}</span>`;
}

/**
 * It stands beside the text, or on a narrow screen folded above it.
 * @param {{id: string, headings: NoteHeading[]}} props
 */
function Outline({ id, headings }) {
  const { at, written } = useAddress().params;
  const [fitsBeside] = useState(matchMedia('(width > 1180px)').matches);
  return html`
    <nav class="outline" aria-label="Outline" onClick=${moveWithin}>
      <details open=${fitsBeside}>
        <summary>In this note</summary>
        <ul>
          ${headings.map(heading => html`
            <li class=${`depth-${heading.depth}`}>
              <a href=${hrefOf(id, { at: heading.at, written })} aria-current=${heading.at === at ? 'location' : undefined}>
                ${heading.text || 'Untitled'}
              </a>
            </li>`)}
        </ul>
      </details>
    </nav>`;
}
