// This tab's own actions, and Ctrl+Z.
import { address, inPast } from '../address.js';
import { call, changed, lastWrite } from '../api.js';
import { isShortcut } from '../keys.js';
import { toast } from '../parts/toast.js';
import { mayEdit, memoryName, nameOfMemory } from '../session.js';
import { openRefusal } from './refusal.js';

/**
 * Reverses an action. If it returns a function of the same kind, that redoes it.
 * @typedef {() => Promise<unknown>} Reversal
 */
/**
 * A change's time is kept with its number, which a restored memory may give to another change.
 * @typedef {{number: number, at: Promise<string|undefined>}} Change
 */
/** @typedef {{sentence: string, memory: string|undefined, reversal?: Change|Reversal}} Action */

/** The last of each is the next to be undone, or redone. */
const stacks = { undo: /** @type {Action[]} */ ([]), redo: /** @type {Action[]} */ ([]) };
let working = false;

/**
 * @param {number} number That of this tab's last write.
 * @returns {Change}
 */
function changeNumbered(number) {
  const at = call('activity', { change: number, memory: lastWrite.memory }).then(({ rows }) => rows[0].at, () => undefined);
  return { number, at };
}

/**
 * For an action of which a change is only a part.
 * @param {number} number That of this tab's last write.
 * @returns {Reversal}
 */
export function reversalOf(number) {
  const { at } = changeNumbered(number);
  return async () => {
    const { refusal, already_undone } = await call('take_back', { number, at: await at });
    if (refusal && !already_undone) throw new Error(refusal);
  };
}

/**
 * Tells the person what they did. undo is the change's number, or a function, or undefined if it can't be undone.
 * What has changed nothing needs only a toast, which leaves Ctrl+Z alone.
 * @param {string} sentence
 * @param {number|Reversal} [undo]
 */
export function announce(sentence, undo) {
  const reversal = typeof undo === 'number' ? changeNumbered(undo) : undo;
  // Nothing before an action that can't be undone is in reach. It may also quote what that action has erased.
  if (!reversal) stacks.undo.length = 0;
  stacks.undo.push({ sentence, memory: typeof undo === 'number' ? lastWrite.memory : address.value.params.memory, reversal });
  stacks.redo.length = 0;
  toast(sentence, reversal && { label: 'Undo', run: () => step('undo') });
}

/**
 * Tells the person what a write did, and what the server had to say of it.
 * @param {string} sentence
 * @param {{change?: number, warnings?: string[]}} outcome
 */
export function report(sentence, { change, warnings = [] }) {
  const told = change || warnings.length === 0 ? [sentence, ...warnings] : warnings;
  if (change) announce(told.join(' '), change);
  else toast(told.join(' '));
}

/**
 * announce for an undo or a redo that was asked for at a row of the history. Ctrl+Z reverses it, like any action.
 * @param {string} sentence
 * @param {{change?: number, warnings?: string[]}} reply
 * @param {string} label Of the button that reverses it.
 */
export function announceTakeBack(sentence, { change, warnings = [] }, label) {
  announce(sentence, change);
  toast([sentence, ...warnings].join(' '), { label, run: () => step('undo') });
}

/**
 * Puts an action that was just undone or redone on the other stack.
 * @param {'undo'|'redo'} direction
 * @param {Action} action
 * @param {string[]} warnings
 */
function moveToOtherStack(direction, action, warnings) {
  const back = direction === 'undo' ? 'redo' : 'undo';
  if (action.reversal || back === 'undo') stacks[back].push(action);
  const text = [direction === 'undo' ? 'Undone:' : 'Redone:', action.sentence, ...warnings].join(' ');
  toast(text, action.reversal && { label: back === 'undo' ? 'Undo' : 'Redo', run: () => step(back) });
}

/**
 * Undoes or redoes the last action, or says why not.
 * @param {'undo'|'redo'} direction
 */
async function step(direction) {
  if (working) return;
  const action = stacks[direction].at(-1);
  if (inPast()) {
    toast(`Go back to now in order to ${direction}.`);
  } else if (!action) {
    toast(`There is nothing to ${direction} in this tab.${direction === 'undo' ? ' Activity has every change.' : ''}`);
  } else if (nameOfMemory(action.memory) !== memoryName()) {
    toast(`Your last action was in another memory. Go back to “${nameOfMemory(action.memory)}” in order to ${direction} it.`);
  } else {
    working = true;
    await reverse(direction, action).finally(() => {
      working = false;
    });
  }
}

/**
 * An action that is refused stays on its stack, so that the next key press does not reach past it.
 * @param {'undo'|'redo'} direction
 * @param {Action} action
 */
async function reverse(direction, action) {
  const { reversal, sentence } = action;
  const drop = () => {
    stacks[direction] = stacks[direction].filter(other => other !== action);
  };
  if (typeof reversal === 'function') {
    const back = await reversal();
    drop();
    changed();
    moveToOtherStack(direction, { ...action, reversal: typeof back === 'function' ? /** @type {Reversal} */ (back) : undefined }, []);
    return;
  }
  const at = await reversal?.at;
  if (!reversal || !at) {
    toast(`Your last action can’t be undone${reversal ? ' from here. Look for it in Activity' : ''}: ${sentence}`);
    return;
  }
  const reply = await call('take_back', { number: reversal.number, at, memory: action.memory });
  if (reply.already_undone) {
    drop();
    toast(`This was ${direction === 'undo' ? 'undone' : 'redone'} already: ${sentence}`);
  } else if (reply.refusal) {
    openRefusal(sentence, reply);
  } else {
    drop();
    moveToOtherStack(direction, { ...action, reversal: reply.change ? changeNumbered(reply.change) : undefined }, reply.warnings ?? []);
  }
}

/** @param {KeyboardEvent} event */
export async function onUndoKey(event) {
  // With a layout that is not Latin, the key is known by its place.
  const isZ = /^[a-z]$/i.test(event.key) ? event.key.toLowerCase() === 'z' : event.code === 'KeyZ';
  if (!isZ || !(event.ctrlKey || event.metaKey) || event.altKey || !isShortcut(event) || !mayEdit()) return;
  event.preventDefault();
  await step(event.shiftKey ? 'redo' : 'undo');
}
