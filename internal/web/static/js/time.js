// Choosing a time in the past, and saying that it is on show.
import { clocks, go, hrefWith, useAddress } from './address.js';
import { day, moment, onTheClock } from './format.js';
import { Button } from './parts/button.js';
import { Dialog, openDialog } from './parts/dialog.js';
import { Icon } from './parts/icons.js';
import { html, useState, withValue } from './ui.js';

const lastInstant = 'T23:59:59.999';

/**
 * A day that was chosen in the date box is stored as its last instant, in the browser's zone.
 * @param {string} date
 */
const endOfDay = date => new Date(date + lastInstant).toISOString();

/** @param {string} time */
function inWords(time) {
  if (Number.isNaN(Date.parse(time))) return time;
  return time === endOfDay(onTheClock(time).slice(0, 10)) ? `the end of ${day(time)}` : moment(time);
}

/** @param {{close: () => void}} props */
function TimeDialog({ close }) {
  const now = clocks();
  const chosen = Date.parse(now.known_at ?? now.valid_at ?? '') || Date.now();
  const [date, setDate] = useState(onTheClock(chosen).slice(0, 10));
  const [clock, setClock] = useState(now.valid_at && !now.known_at ? 'valid' : 'known');
  /** @param {string} value @param {string} label @param {string} hint */
  const choice = (value, label, hint) => html`
    <label class="choice">
      <input type="radio" name="clock" checked=${clock === value} onChange=${() => setClock(value)} />
      <span>${label}<small>${hint}</small></span>
    </label>`;
  const travel = () => go(hrefWith({ valid_at: endOfDay(date), known_at: clock === 'known' ? endOfDay(date) : '', page: '' }));
  return html`
    <${Dialog} title="Look at another day" action="Show" onSubmit=${travel} onClose=${close}>
      <label>Day
        <input type="date" name="date" required max="9999-12-31" value=${date}
          onInput=${withValue(setDate)} />
      </label>
      <fieldset>
        <legend>Show</legend>
        ${choice('known', 'What the memory held', 'As your agents saw it then, mistakes included')}
        ${choice('valid', 'What was true', 'By all that is known today')}
      </fieldset>
    <//>`;
}

const openTime = () => openDialog(close => html`<${TimeDialog} close=${close} />`);

export const TimeButton = () => html`
  <${Button} kind="plain" icon="clock" label="Look at another day" onClick=${openTime}><span class="wide-only">Another day</span><//>`;

export function PastBanner() {
  const { valid_at, known_at } = useAddress().params;
  if (!valid_at && !known_at) return null;
  const held = known_at && `what the memory held at ${inWords(known_at)}`;
  const wasTrue = valid_at && valid_at !== known_at && `what was true at ${inWords(valid_at)}`;
  return html`
    <div class="banner past" role="status">
      <${Icon} name="clock" />
      <p>You are looking at <strong>${[wasTrue, held].filter(Boolean).join(', by ')}</strong>. Editing is off.</p>
      <a class="button" href=${hrefWith({ valid_at: '', known_at: '' })}>Back to now</a>
    </div>`;
}
