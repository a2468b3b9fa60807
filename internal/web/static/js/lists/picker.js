import { html } from '../ui.js';
/** @import { Ref } from 'calls' */

/** @param {{label: string, onPick: (ref: Ref) => void}} props */
export const Picker = ({ label }) => html`<label>${label}<input /></label>`;
