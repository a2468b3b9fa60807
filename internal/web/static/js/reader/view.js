import { html } from '../ui.js';

export const Item = () => html`<div class="sheet"><h1>Item</h1></div>`;
