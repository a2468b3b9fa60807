import { html } from '../ui.js';

export const Home = () => html`<div class="sheet"><h1>Home</h1></div>`;
