import { html } from '../ui.js';

export const Settings = () => html`<div class="sheet"><h1>Settings</h1></div>`;
