// Failures, in a person's words.
import { capital } from './format.js';

/** @param {unknown} error @returns {string} */
export const explain = error => capital(error instanceof Error ? error.message : String(error));
