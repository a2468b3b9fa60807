import { html } from '../ui.js';

export const Graph = () => html`<div class="sheet"><h1>Graph</h1></div>`;
