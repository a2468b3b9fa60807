/** @import { Card, Edge } from 'calls' */

/** @param {{card: Card, full?: boolean}} _ */
export const ItemActions = _ => null;

/** @param {{edge: Edge}} _ */
export const EdgeActions = _ => null;

/** @param {{about?: import('calls').Ref[], kind?: string}} [_] */
export function openNewFact(_) {}

export function openNewThing() {}

/** @param {import('calls').Ref} _from @param {import('calls').Ref} [_to] */
export function openLink(_from, _to) {}
