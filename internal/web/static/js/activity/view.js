import { html } from '../ui.js';

export const Activity = () => html`<div class="sheet"><h1>Activity</h1></div>`;
