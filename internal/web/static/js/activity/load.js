// Loads a page of changes that stays as it is while agents write.
import { clocks, useAddress } from '../address.js';
import { call } from '../api.js';
import { useLoad } from '../load.js';
import { useMemo } from '../ui.js';
/** @import { Calls } from 'calls' */

/**
 * Changes that come after the first load are only counted, in the reply's newer, until catchUp lets them in.
 * @param {Calls['activity']['request']} filters
 * @param {{offset?: number, limit: number}} page
 */
export function useChanges(filters, page) {
  const key = JSON.stringify([filters, clocks(), useAddress().params.memory]);
  const held = useMemo(() => ({ upTo: 0, wantsLatest: true }), [key]);
  const load = useLoad(async () => {
    const { wantsLatest } = held;
    const reply = await call('activity', { ...filters, ...page, ...clocks(), up_to: wantsLatest ? 0 : held.upTo });
    if (wantsLatest) Object.assign(held, { upTo: reply.latest, wantsLatest: reply.total === 0 });
    return reply;
  }, [filters, page]);
  function catchUp() {
    held.wantsLatest = true;
    load.reload();
  }
  return { load, catchUp };
}
