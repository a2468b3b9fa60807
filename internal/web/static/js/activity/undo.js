import { toast } from '../parts/toast.js';

/**
 * Tells the person what they did. undo is the change's number, or a function, or undefined if it can't be undone.
 * @param {string} sentence @param {number|(() => Promise<unknown>)} [_undo]
 */
export function announce(sentence, _undo) {
  toast(sentence);
}
