// Asks what a write would do, and then holds the write to that.
import { call } from '../api.js';
import { useLoad } from '../load.js';
import { wrongField } from '../problems.js';
import { useRef, useState } from '../ui.js';
/** @import { Calls, PreviewReply } from 'calls' */

/**
 * shown is the last answer, which stays while the next is on its way. ready says that it is the one for the present inputs.
 * @template {PreviewReply} [Reply=PreviewReply]
 * @typedef {{shown?: Reply, error?: unknown, ready: boolean, reload: () => void, showMore: () => void}} Preview
 */

/**
 * A preview does not follow the memory, so that it holds still while it is read. The server refuses a write that it no longer fits.
 * @template {PreviewReply} Reply
 * @param {(limit: number) => Promise<Reply|undefined>} ask
 * @param {unknown[]} inputs
 * @returns {Preview<Reply>}
 */
export function usePreviewBy(ask, inputs) {
  const [limit, setLimit] = useState(50);
  const { data, error, reload } = useLoad(() => ask(limit), [inputs, limit], { live: false });
  const shown = useRef(data);
  shown.current = error ? undefined : data ?? shown.current;
  return { shown: shown.current, error, ready: data !== undefined, reload, showMore: () => setLimit(limit * 5) };
}

/**
 * Runs a write that carries a preview's terms. If those are outdated, the preview is shown anew.
 * @template T
 * @param {Preview} preview
 * @param {Promise<T>} write
 */
export async function reloadIfOutdated(preview, write) {
  try {
    return await write;
  } catch (error) {
    if (wrongField(error) === 'terms') preview.reload();
    throw error;
  }
}

/**
 * Like call, but refused if the write would do other than the preview shows.
 * @template {keyof Calls} Name
 * @param {Preview} preview
 * @param {Name} name
 * @param {Calls[Name]['request']} args
 */
export async function confirm(preview, name, args) {
  const { reply, ...outcome } = await reloadIfOutdated(preview, call('confirm', { name, args, terms: preview.shown?.terms }));
  return /** @type {Calls[Name]['reply']} */ ({ ...reply, ...outcome });
}

/**
 * With no args, nothing is asked yet.
 * @template {keyof Calls} Name
 * @param {Name} name
 * @param {Calls[Name]['request']|undefined} args
 */
export function usePreview(name, args) {
  const preview = usePreviewBy(async limit => args && call('preview', { name, args, limit }), [name, args]);
  return { ...preview, confirm: () => confirm(preview, name, args ?? {}) };
}
