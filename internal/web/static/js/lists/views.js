import { html } from '../ui.js';

export const Facts = () => html`<div class="sheet"><h1>Facts</h1></div>`;

export const Things = () => html`<div class="sheet"><h1>Things</h1></div>`;

export const Notes = () => html`<div class="sheet"><h1>Notes</h1></div>`;

export const Chats = () => html`<div class="sheet"><h1>Chats</h1></div>`;

export const Search = () => html`<div class="sheet"><h1>Search</h1></div>`;
