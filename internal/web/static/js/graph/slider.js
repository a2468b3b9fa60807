// The slider over time. It sets the clocks of the address, as the shell's date box does.
import { hrefWith, inPast, replace, useAddress } from '../address.js';
import { day, moment } from '../format.js';
import { html, useEffect, useRef, useState } from '../ui.js';
/** @import { FieldEvent } from '../ui.js' */
/** @import { Drawing } from './shown.js' */

const steps = 200;
const month = 30 * 86_400_000;

/**
 * Changes the address, and adds no step to Back.
 * @param {string} clock
 * @param {number} time NaN for the present.
 */
function travel(clock, time) {
  const at = Number.isNaN(time) ? '' : new Date(time).toISOString();
  replace(hrefWith({ valid_at: at, known_at: clock === 'known' ? at : '' }));
}

/** @param {{drawing?: Drawing}} props */
export function TimeSlider({ drawing }) {
  const { valid_at, known_at } = useAddress().params;
  const [preferred, setPreferred] = useState('valid');
  /** Where the slider has been moved to, until the address follows. Browsers limit how often that may change. */
  const [moved, setMoved] = useState(/** @type {number|undefined} */ (undefined));
  const clock = (known_at && 'known') || (valid_at && 'valid') || preferred;
  const time = Date.parse(known_at ?? valid_at ?? '');

  // The scale must not move under the pointer, so in the past it stays as it is.
  const scale = useRef({ stored: Infinity, dated: Infinity, end: Date.now() }).current;
  if (drawing && (!inPast() || scale.stored === Infinity) && moved === undefined) {
    scale.end = Date.now();
    scale.stored = Math.min(scale.stored, Date.parse(drawing.first_stored ?? '') || scale.end, time || Infinity);
    scale.dated = Math.min(scale.dated, Date.parse(drawing.first_date ?? '') || Infinity, scale.stored, scale.end - month);
  }
  const first = Math.min(clock === 'known' ? scale.stored : scale.dated, scale.end);
  const start = first - 1000; // just before anything happened
  /** @param {number} step */
  const timeAt = step => step === steps ? NaN : Math.round(start + (scale.end - start) * step / steps);
  const step = moved ?? (time ? Math.round(steps * (time - start) / (scale.end - start)) : steps);

  useEffect(() => {
    if (moved === undefined) return;
    const timer = setTimeout(() => {
      travel(clock, timeAt(moved));
      setMoved(undefined);
    }, 60);
    return () => clearTimeout(timer);
  }, [moved]);

  /** @param {FieldEvent} event */
  function switchClock({ currentTarget: { value } }) {
    setPreferred(value);
    travel(value, time);
  }

  const written = clock === 'known' ? moment : day;
  const shown = moved === undefined ? time : timeAt(moved);
  const label = shown ? written(shown) : 'Now';
  return html`
    <div class="time">
      <select aria-label="What the slider shows" value=${clock} onChange=${switchClock}>
        <option value="valid">What was true</option>
        <option value="known">What the memory held</option>
      </select>
      <span class="quiet wide-only">${written(first)}</span>
      <input type="range" min="0" max=${steps} value=${step} aria-label="Time" aria-valuetext=${label}
        onInput=${(/** @type {FieldEvent} */ event) => setMoved(event.currentTarget.valueAsNumber)} />
      <span class=${`quiet chosen-time ${clock}`}>${label}</span>
    </div>`;
}
