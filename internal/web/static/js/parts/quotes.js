// The user's words within the page's own sentences.
import { html } from '../ui.js';

/**
 * Gives what stands in quotation marks a direction of its own, or Arabic with one Latin word in it would change its order.
 * @param {string} sentence
 */
export const withQuotes = sentence => sentence.split(/(?<=“)([^“”]+)(?=”)/).map((part, i) => i % 2 === 1 ? html`<bdi>${part}</bdi>` : part);
