// Preact, with htm in place of JSX. A value in a template becomes text, so stored text is never read as HTML.
import htm from '../vendor/htm.js';
import { h } from '../vendor/preact.js';

export { render } from '../vendor/preact.js';
export { useEffect, useErrorBoundary, useId, useLayoutEffect, useMemo, useRef, useState } from '../vendor/preact-hooks.js';

/**
 * What can be drawn.
 * @typedef {import('preact').ComponentChildren} Content
 */

/**
 * An event of a text box or a select.
 * @typedef {{currentTarget: HTMLInputElement}} FieldEvent
 */

/** @type {(strings: TemplateStringsArray, ...values: unknown[]) => Content} */
export const html = htm.bind(h);

/**
 * Makes a listener that passes on what its field holds.
 * @param {(value: string) => unknown} use
 * @returns {(event: FieldEvent) => unknown}
 */
export const withValue = use => event => use(event.currentTarget.value);
