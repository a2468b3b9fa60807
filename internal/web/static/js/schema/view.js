import { html } from '../ui.js';

export const Schema = () => html`<div class="sheet"><h1>Schema</h1></div>`;
