/** @import { Ref } from 'calls' */

/** @param {Ref} _ */
export function openDelete(_) {}

/** @param {Pick<Ref, 'id'|'name'>} _ */
export function openErase(_) {}

export function openEraseText() {}

/** @param {Ref} _ */
export function openMerge(_) {}
