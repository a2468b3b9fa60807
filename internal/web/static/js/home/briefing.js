// The briefing that an agent gets at the start of a chat, as lines that can be corrected.
import { address, hrefOf, useAddress } from '../address.js';
import { clip, dotted, during, nounOf } from '../format.js';
import { ItemActions } from '../forms/actions.js';
import { Button } from '../parts/button.js';
import { Dialog, openDialog } from '../parts/dialog.js';
import { propertyText } from '../status.js';
import { useSteady } from '../steady.js';
import { html } from '../ui.js';
/** @import { BriefingPart, Card, ShowBriefingReply } from 'calls' */
/** @import { Load } from '../load.js' */
/** @import { Row } from '../steady.js' */

/** @typedef {{part: BriefingPart, card: Card}} Line */

/** @param {{load: Load<unknown>, briefing: ShowBriefingReply}} props */
export function Briefing({ load, briefing }) {
  const { project } = useAddress().params;
  const lines = briefing.parts.flatMap(part => part.cards.map(card => ({ part, card })));
  const { rows, waiting, catchUp } = useSteady(load, lines, line => line.card.id);
  const sections = Map.groupBy(rows, row => row.item.part.title);
  return html`
    <section class="briefing" aria-label="Briefing">
      <div class="spread">
        <h2>The briefing</h2>
        <span>
          ${(waiting > 0 || rows.some(row => row.gone)) && html`<${Button} kind="plain small" onClick=${catchUp}>It has changed: refresh<//>`}
          <${Button} kind="plain small" onClick=${() => openExactText(briefing.text)}>Exact text<//>
        </span>
      </div>
      <div class="card">
        <p class="quiet">What an agent is told when a chat starts ${project ? 'in this project' : 'outside any project'}. It looks up the rest as needed.</p>
        ${[...sections].map(([title, own]) => html`<${Section} key=${title} title=${title} rows=${own} />`)}
      </div>
    </section>`;
}

/**
 * Tasks, events and news start folded, since the page lists them anyway.
 * @param {{title: string, rows: Row<Line>[]}} props
 */
function Section({ title, rows }) {
  const list = html`<ul>${rows.map(({ key, item, gone }) => html`<${BriefingLine} key=${key} card=${item.card} gone=${gone} />`)}</ul>`;
  if (!rows[0].item.part.is_news) return html`<div><h3>${title}</h3>${list}</div>`;
  return html`<details><summary><strong>${title}</strong> (${rows.length})</summary>${list}</details>`;
}

/**
 * What the agent is told beside a fact's words. "Graduated in 2019" would otherwise seem to be about the person.
 * @param {Card} card
 */
function notesOn(card) {
  const text = propertyText(card, 'text').toLowerCase();
  const unnamed = card.subjects?.filter(({ id, name }) => id !== address.value.params.project && !text.includes(name.split(' ')[0].toLowerCase()));
  const isDated = card.when || card.valid_to || card.status === 'upcoming';
  return dotted(unnamed?.length && `about ${unnamed.map(({ name }) => name).join(', ')}`, isDated && during(card));
}

/** @param {Card} card @returns {{lead?: string, text: string, notes?: string}} */
function wordsOf(card) {
  const text = propertyText(card, 'text');
  if (card.class === 'fact') return { text, notes: notesOn(card) };
  if (card.class === 'message') return { lead: propertyText(card, 'role') === 'user' ? 'You' : 'The assistant', text: card.summary ?? text };
  return { lead: card.name, text: card.summary || text || nounOf(card) };
}

/** @param {{card: Card, gone: boolean}} props */
function BriefingLine({ card, gone }) {
  const longest = 320;
  const { lead, text, notes } = wordsOf(card);
  return html`
    <li class=${gone ? 'gone' : undefined}>
      <a href=${hrefOf(card.id)}>
        ${lead && html`<strong><bdi>${lead}</bdi></strong> — `}<bdi>${clip(text, longest)}</bdi>
        ${notes && html` <span class="quiet">(${notes})</span>`}
      </a>
      <${ItemActions} card=${card} menuOnly />
    </li>`;
}

/** @param {string} text */
function openExactText(text) {
  openDialog(close => html`
    <${Dialog} title="The briefing, word for word" wide onClose=${close}>
      <pre class="briefing-text" tabindex="0">${text}</pre>
    <//>`);
}
