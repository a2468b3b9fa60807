// Loads what a component shows, and keeps it in step with the memory.
import { clocks, useAddress } from './address.js';
import { Failure, ownChanges } from './api.js';
import { news } from './live.js';
import { useLayoutEffect, useRef, useState } from './ui.js';

/**
 * data and error are both undefined while the first load is under way. ownChanges is their count when data was asked for.
 * @template T
 * @typedef {{data?: T, error?: unknown, key: string, ownChanges: number, reload: () => void}} Load
 */

/**
 * Runs load, and again whenever the memory changes. When the inputs, the memory or the chosen
 * time change, the data is dropped at once: what belongs to the former item must not stay on show.
 * @template T
 * @param {() => Promise<T>} load
 * @param {unknown[]} inputs All that load depends on, as JSON values.
 * @param {{live?: boolean, every?: number}} [options] With live false, a change of the memory does not run it again.
 *   every also runs it at that many milliseconds, for data that changes while the memory does not.
 * @returns {Load<T>}
 */
export function useLoad(load, inputs, { live = true, every = 0 } = {}) {
  const key = JSON.stringify([inputs, useAddress().params.memory, clocks()]);
  const [result, setResult] = useState(/** @type {Omit<Load<T>, 'reload'>} */ ({ key: '', ownChanges: 0 }));
  const reload = useRef(() => {});
  useLayoutEffect(() => {
    let stopped = false;
    reload.current = oneAtATime(async () => {
      if (stopped) return;
      const asked = { key, ownChanges: ownChanges.value };
      try {
        const data = await load();
        if (!stopped) setResult({ ...asked, data });
      } catch (error) {
        // While the server is away, what was loaded can still be read.
        const isAway = error instanceof Failure && error.code === 'unreachable';
        if (!stopped) setResult(old => isAway && old.key === key && old.data !== undefined ? old : { ...asked, error });
      }
    });
    const run = reload.current;
    const endings = live ? [news.subscribe(run), ownChanges.subscribe(run)] : [];
    const timer = every ? setInterval(() => document.hidden || run(), every) : 0;
    run();
    return () => {
      stopped = true;
      endings.forEach(end => end());
      clearInterval(timer);
    };
  }, [key]);
  return { ...result.key === key ? result : { key, ownChanges: 0 }, reload: () => reload.current() };
}

/**
 * Wraps work so that any calls during a run make one more run. Before that it rests as
 * long as the last run took, so that a busy agent can't keep the server working for the page.
 * @param {() => Promise<void>} work
 */
function oneAtATime(work) {
  let running = false;
  let again = false;
  return async () => {
    again = true;
    if (running) return;
    running = true;
    while (again) {
      again = false;
      const start = performance.now();
      await work();
      if (again) await new Promise(resume => setTimeout(resume, performance.now() - start));
    }
    running = false;
  };
}
