// Hears of changes as they happen, and finds the server again after a restart.
import { base } from './api.js';
import { checkSession, session } from './session.js';
import { Store } from './store.js';

/** Counts the times that the memory may have changed. */
export const news = new Store(0);

/** Whether the server answers. */
export const connected = new Store(true);

/**
 * Listens until the function that it returns is called.
 * @param {string} [memory]
 */
export function listen(memory) {
  const retryAfter = 1000;
  /** @type {EventSource|undefined} */
  let events;
  let timer = 0;
  let stopped = false;

  function connect() {
    events = new EventSource(`${base}events?${new URLSearchParams(memory ? { memory } : {})}`);
    events.addEventListener('change', () => {
      connected.value = true;
      news.value++;
    });
    events.addEventListener('error', () => {
      events?.close();
      timer = setTimeout(reconnect, retryAfter);
    });
  }

  async function reconnect() {
    connected.value = await checkSession().then(() => true, () => false);
    if (stopped || document.hidden) return;
    disconnect(); // the tab may have been hidden and shown meanwhile
    if (connected.value && session.value?.signed_in) connect();
    else timer = setTimeout(reconnect, retryAfter);
  }

  function disconnect() {
    clearTimeout(timer);
    events?.close();
  }

  /** A browser allows six connections to a server. If hidden tabs kept theirs, the seventh tab would hang. */
  function followVisibility() {
    disconnect();
    if (!document.hidden) connect();
  }

  document.addEventListener('visibilitychange', followVisibility);
  followVisibility();
  return () => {
    stopped = true;
    document.removeEventListener('visibilitychange', followVisibility);
    disconnect();
  };
}
