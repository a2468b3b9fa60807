// The briefing that an agent gets at the start of a chat, as lines that can be corrected.
import { hrefOf, useAddress } from '../address.js';
import { clip, count, nounOf } from '../format.js';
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
  return html`<details><summary><strong>${title}</strong> · ${count(rows.length, 'line')}</summary>${list}</details>`;
}

/** @param {{card: Card, gone: boolean}} props */
function BriefingLine({ card, gone }) {
  const longest = 320;
  const text = propertyText(card, 'text');
  const speaker = card.class === 'message' && (propertyText(card, 'role') === 'user' ? 'You: ' : 'The assistant: ');
  const isNamed = card.class !== 'fact' && !speaker;
  return html`
    <li class=${gone ? 'gone' : undefined}>
      <a href=${hrefOf(card.id)}>
        ${isNamed
          ? html`<strong>${card.name}</strong> <span class="quiet">${clip(card.summary || text || nounOf(card), longest)}</span>`
          : html`${speaker}${clip(text, longest)}`}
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
