// Values that several components share.
import { useLayoutEffect, useState } from './ui.js';

/** @template T */
export class Store {
  /** @type {Set<() => void>} */
  #listeners = new Set();
  #value;

  /** @param {T} value */
  constructor(value) {
    this.#value = value;
  }

  get value() {
    return this.#value;
  }

  set value(value) {
    this.#value = value;
    this.#listeners.forEach(listener => listener());
  }

  /**
   * @param {() => void} listener
   * @returns {() => void} Ends the subscription.
   */
  subscribe(listener) {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }
}

/**
 * Returns a store's value, and draws the component again when it changes.
 * @template T
 * @param {Store<T>} store
 */
export function useStore(store) {
  const [, setSeen] = useState({ value: store.value });
  const drawn = store.value;
  useLayoutEffect(() => {
    const redraw = () => setSeen({ value: store.value });
    if (store.value !== drawn) redraw();
    return store.subscribe(redraw);
  }, [store]);
  return drawn;
}
