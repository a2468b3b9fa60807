// The pieces that the settings share.
import { html } from '../ui.js';
/** @import { Content } from '../ui.js' */

/**
 * state is a tag after the title, and aside has the buttons.
 * @param {{title: string, state?: Content, purpose?: Content, aside?: Content, children?: Content}} props
 */
export const Section = ({ title, state, purpose, aside, children }) => html`
  <section class="card setting" aria-label=${title}>
    <header>
      <div><h2>${title} ${state}</h2>${purpose && html`<p class="quiet">${purpose}</p>`}</div>
      ${aside && html`<div class="buttons">${aside}</div>`}
    </header>
    ${children}
  </section>`;

/**
 * flag makes the command reach the memory on show.
 * @param {{words: string, flag: string}} props
 */
export const Command = ({ words, flag }) => html`<code>loregraph ${words}${flag}</code>`;
