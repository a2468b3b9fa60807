import { html } from '../ui.js';

export const Review = () => html`<div class="sheet"><h1>Review</h1></div>`;
