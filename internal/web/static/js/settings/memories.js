import { html } from '../ui.js';

export const MemorySwitch = () => html`<p class="memory">memory</p>`;
