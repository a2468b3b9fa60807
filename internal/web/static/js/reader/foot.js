// What stands below the text of a note or a chat.
import { ItemHistory } from '../activity/history.js';
import { html } from '../ui.js';
import { DrawnFacts, FactsAbout } from './facts.js';
import { Links } from './links.js';
/** @import { Card } from 'calls' */

/** @param {{card: Card}} props */
export const Foot = ({ card }) => html`
  <div class="after-text">
    <${DrawnFacts} card=${card} />
    <${FactsAbout} card=${card} />
    <${Links} card=${card} />
    <${ItemHistory} id=${card.id} />
  </div>`;
