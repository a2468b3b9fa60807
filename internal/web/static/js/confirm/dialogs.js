// Opens the questions before something is deleted, merged or erased.
import { openDialog } from '../parts/dialog.js';
import { html } from '../ui.js';
import { DeleteDialog } from './delete.js';
import { MergeDialog } from './merge.js';
/** @import { Ref } from 'calls' */

export { openErase, openEraseLink, openEraseText } from './erase.js';

/** @param {Ref} ref */
export function openDelete(ref) {
  openDialog(close => html`<${DeleteDialog} of=${ref} close=${close} />`);
}

/** @param {Ref} ref */
export function openMerge(ref) {
  openDialog(close => html`<${MergeDialog} of=${ref} close=${close} />`);
}
