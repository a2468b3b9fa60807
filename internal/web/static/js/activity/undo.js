// This tab's own actions, and Ctrl+Z.
import { address, inPast } from '../address.js';
import { Failure, call, changed, lastWrite } from '../api.js';
import { isShortcut } from '../keys.js';
import { complain, toast } from '../parts/toast.js';
import { memoryName, nameOfMemory, session } from '../session.js';
import { openRefusal } from './refusal.js';

/**
 * Reverses an action. If it returns a function of the same kind, that redoes it.
 * @typedef {() => Promise<unknown>} Reversal
 */
/**
 * A change's time is kept with its number, which a restored memory may give to another change.
 * @typedef {{number: number, at: Promise<string|undefined>}} Change
 */
/**
 * isUndo marks an undo at a row of the history. Its sentence is that of the row, so to reverse it is to redo that.
 * @typedef {{sentence: string, memory: string|undefined, reversal?: Change|Reversal, isUndo?: boolean}} Action
 */
/** @typedef {'undo'|'redo'} Direction */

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
 * For an action with no change number, which can be undone and redone any number of times.
 * @param {() => Promise<unknown>} undo
 * @param {() => Promise<unknown>} redo
 * @returns {Reversal}
 */
export const backAndForth = (undo, redo) => async () => {
  await undo();
  return backAndForth(redo, undo);
};

/**
 * Tells the person what they did. What has changed nothing needs only a toast, which leaves Ctrl+Z alone.
 * @param {string} sentence It is said again when the action is undone or redone.
 * @param {number|Reversal} [undo] The change's number, or a function, or nothing if it can't be undone.
 * @param {string[]} [asides] These are said only now.
 * @param {string[]} [lead] Asides that go before the sentence.
 */
export function announce(sentence, undo, asides = [], lead = []) {
  const { reversal } = record(sentence, undo);
  toast([...lead, sentence, ...asides].join(' '), reversal && { label: 'Undo', run: () => step('undo') });
}

/**
 * Tells the person what a write did, and what the server had to say of it.
 * @param {string} sentence
 * @param {{change?: number, warnings?: string[]}} outcome
 * @param {string[]} [asides] What follows from it. An undo does not repeat these.
 * @param {string[]} [lead] Asides that matter more than the sentence, and so go before it.
 */
export function report(sentence, { change, warnings = [] }, asides = [], lead = []) {
  if (change) announce(sentence, change, [...asides, ...warnings], lead);
  else toast((warnings.length > 0 ? warnings : [...lead, sentence, ...asides]).join(' '));
}

/**
 * announce for an undo or a redo that was asked for at a row of the history. Ctrl+Z reverses it, like any action.
 * @param {string} sentence That of the row.
 * @param {{change?: number, warnings?: string[]}} reply
 * @param {boolean} isUndo
 */
export function announceTakeBack(sentence, { change, warnings = [] }, isUndo) {
  tell('redo', record(sentence, change, isUndo), warnings);
}

/**
 * @param {string} sentence
 * @param {number|Reversal} [undo]
 * @param {boolean} [isUndo]
 */
function record(sentence, undo, isUndo) {
  const reversal = typeof undo === 'number' ? changeNumbered(undo) : undo;
  const action = { sentence, memory: typeof undo === 'number' ? lastWrite.memory : address.value.params.memory, reversal, isUndo };
  // Nothing before an action that can't be undone is in reach. It may also quote what that action has erased.
  if (!reversal) stacks.undo.length = 0;
  stacks.undo.push(action);
  stacks.redo.length = 0;
  return action;
}

/** @param {Direction} direction */
const opposite = direction => direction === 'undo' ? 'redo' : 'undo';

/**
 * Whether a step in this direction undoes what the action's sentence tells.
 * @param {Direction} direction
 * @param {Action} action
 */
const undoes = (direction, action) => direction === (action.isUndo ? 'redo' : 'undo');

/**
 * Tells of a step that was just taken, and offers the step back.
 * @param {Direction} direction
 * @param {Action} action
 * @param {string[]} warnings
 */
function tell(direction, action, warnings) {
  const [done, label] = undoes(direction, action) ? ['Undone:', 'Redo'] : ['Redone:', 'Undo'];
  toast([done, action.sentence, ...warnings].join(' '), action.reversal && { label, run: () => step(opposite(direction)) });
}

/**
 * Puts an action that was just undone or redone on the other stack.
 * @param {Direction} direction
 * @param {Action} action
 * @param {string[]} warnings
 */
function moveToOtherStack(direction, action, warnings) {
  if (action.reversal || direction === 'redo') stacks[opposite(direction)].push(action);
  tell(direction, action, warnings);
}

/**
 * Undoes or redoes the last action, or says why not.
 * @param {Direction} direction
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
    try {
      await reverse(direction, action);
    } catch (error) {
      // What it was about is gone, as an approval that was used, so another try would be in vain.
      if (error instanceof Failure && error.code === 'not_found') action.reversal = undefined;
      complain(error);
    }
    working = false;
  }
}

/**
 * An action that is refused stays on its stack, so that the next key press does not reach past it.
 * @param {Direction} direction
 * @param {Action} action
 */
async function reverse(direction, action) {
  const { reversal, sentence } = action;
  const done = undoes(direction, action) ? 'undone' : 'redone';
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
    toast(`Your last action can’t be ${done}${reversal ? ' from here. Look for it in Activity' : ''}: ${sentence}`);
    return;
  }
  const reply = await call('take_back', { number: reversal.number, at, memory: action.memory });
  if (reply.already_undone) {
    drop();
    toast(`This was ${done} already: ${sentence}`);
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
  if (!isZ || !(event.ctrlKey || event.metaKey) || event.altKey || !isShortcut(event) || session.value?.rights !== 'write') return;
  event.preventDefault();
  await step(event.shiftKey ? 'redo' : 'undo');
}
