// What the memory does by itself: upkeep, and the fading of what goes unused.
import { announce } from '../activity/undo.js';
import { href } from '../address.js';
import { Failure, call, changed } from '../api.js';
import { useDraft } from '../drafts.js';
import { capital, count, moment } from '../format.js';
import { useLoad } from '../load.js';
import { Button } from '../parts/button.js';
import { Dialog, openDialog } from '../parts/dialog.js';
import { loaded } from '../parts/states.js';
import { toast } from '../parts/toast.js';
import { useMayEdit } from '../session.js';
import { html, useState, withValue } from '../ui.js';
import { Section } from './section.js';
/** @import { DreamDecay, UpkeepSettingsReply } from 'calls' */

export function UpkeepAndDecay() {
  const load = useLoad(() => call('upkeep_settings', {}), [], { every: 5000 });
  return loaded(load, settings => html`<${Upkeep} ...${settings} /><${Decay} decay=${settings.decay} />`);
}

const states = { off: 'Off', running: 'On', paused: 'Paused' };

/** @param {'start'|'stop'} action */
async function turn(action) {
  await call('upkeep', { action });
  changed();
  announce(action === 'start' ? 'Upkeep is on.' : 'Upkeep is off.');
}

async function runOnce() {
  const { round } = await call('upkeep', { action: 'run' });
  changed();
  if (round?.problem) throw new Error(round.problem);
  if (round?.mended) announce(`Upkeep removed ${count(round.mended, 'repeat')}. Activity lists them.`);
  else toast('Upkeep found nothing to remove.');
}

/** @param {UpkeepSettingsReply} props */
function Upkeep({ state, round }) {
  const isOn = state === 'running';
  const buttons = useMayEdit() && html`
    <${Button} onClick=${runOnce}>Run once<//>
    <${Button} onClick=${() => turn(isOn ? 'stop' : 'start')}>${isOn ? 'Turn off' : 'Turn on'}<//>`;
  const purpose = html`Removes exact repeats without asking, and you can undo each. Whatever needs judgement waits in <a href=${href('review')}>Review</a>.`;
  return html`
    <${Section} title="Upkeep" state=${html`<span class=${isOn ? 'tag good' : 'tag'}>${states[state]}</span>`} purpose=${purpose} aside=${buttons}>
      ${round && html`<p>On ${moment(round.at)} it ${round.mended ? `removed ${count(round.mended, 'repeat')}` : 'found nothing to remove'}.</p>`}
      ${round?.problem && html`<p class="notice bad">Its last run failed. Run it once to see why.</p>`}
    <//>`;
}

/** @type {Record<string, string>} */
const kindNames = { event: 'Events', task: 'Tasks', knowledge: 'Notes and knowledge', fact: 'Facts', preference: 'Preferences', entity: 'Things' };

/** @param {string} kind */
const kindName = kind => kindNames[kind] ?? capital(kind);

/** @param {DreamDecay} decay */
const kindsOf = decay => [...new Set([...Object.keys(kindNames), ...Object.keys(decay.rates)])];

/**
 * When something unused turns cold. Its strength is e^(−rate × days).
 * @param {number} rate
 * @param {number} coldBelow
 */
function coldAfter(rate, coldBelow) {
  if (!(rate > 0 && coldBelow > 0)) return 'Never cold';
  const days = Math.max(1, Math.round(-Math.log(coldBelow) / rate));
  return `Cold after ${days < 730 ? count(days, 'day') : count(Math.round(days / 365), 'year')}`;
}

/** @param {{decay: DreamDecay}} props */
function Decay({ decay }) {
  const edit = () => openDialog(close => html`<${DecayForm} decay=${decay} close=${close} />`);
  return html`
    <${Section} title="Decay" purpose="What nobody uses turns cold in time, and Review then offers to archive it. Nothing is hidden or deleted."
      aside=${useMayEdit() && html`<${Button} onClick=${edit}>Set decay<//>`}>
      <dl class="rates">
        ${kindsOf(decay).map(kind => html`<div><dt>${kindName(kind)}</dt><dd>${coldAfter(decay.rates[kind], decay.cold_below)}</dd></div>`)}
      </dl>
    <//>`;
}

/**
 * The rates with the threshold, by the names of their fields.
 * @param {DreamDecay} decay
 * @returns {Record<string, number>}
 */
const valuesOf = decay => ({ ...decay.rates, cold_below: decay.cold_below });

/**
 * It sends only what was typed, and the server refuses that if it was changed elsewhere.
 * @param {{decay: DreamDecay, close: () => void}} props
 */
function DecayForm({ decay, close }) {
  const [seen, setSeen] = useState(decay);
  const [clashes, setClashes] = useState(/** @type {string[]} */ ([]));
  const draft = useDraft('decay', /** @type {Record<string, string>} */ ({}));
  const present = valuesOf(seen);
  const textOf = (/** @type {string} */ name) => draft.value[name] ?? String(present[name]);
  const edited = Object.keys(draft.value).filter(name => Number(textOf(name)) !== present[name]);

  async function save() {
    const { cold_below, ...rates } = Object.fromEntries(edited.map(name => [name, Number(textOf(name))]));
    try {
      await call('change_decay', { rates, cold_below, seen });
    } catch (error) {
      if (!(error instanceof Failure && error.code === 'conflict')) throw error;
      const now = (await call('upkeep_settings', {})).decay;
      setClashes(edited.filter(name => valuesOf(now)[name] !== present[name]));
      draft.set(Object.fromEntries(edited.map(name => [name, textOf(name)])));
      setSeen(now);
      return false;
    }
    draft.drop();
    changed();
    announce('Decay is saved.');
    return true;
  }

  /**
   * @param {string} name
   * @param {string} label
   * @param {string} hint
   * @param {number} [max]
   */
  const field = (name, label, hint, max) => html`
    <label>
      ${label}
      <input name=${name} type="number" step="any" min="0" max=${max} required value=${textOf(name)}
        onInput=${withValue(value => draft.set({ ...draft.value, [name]: value }))} />
      <small>${hint}</small>
      ${clashes.includes(name) && html`<small class="problem">Changed elsewhere to ${present[name]}</small>`}
    </label>`;
  const reset = edited.length > 0 && html`<${Button} kind="plain" onClick=${draft.drop}>Discard my changes<//>`;
  return html`
    <${Dialog} title="Set decay" action="Save" onSubmit=${save} onClose=${close} disabled=${!edited.length} footer=${reset}>
      <p class="quiet">How much strength each kind loses in a day without use. With 0 it never fades.</p>
      ${clashes.length > 0 && html`
        <p class="notice warn" role="alert">Nothing was saved, as a value was changed elsewhere meanwhile. Save again to replace it with yours.</p>`}
      <div class="pair decay">
        ${kindsOf(seen).map(kind => field(kind, kindName(kind), coldAfter(Number(textOf(kind)), Number(textOf('cold_below')))))}
        ${field('cold_below', 'Cold below', 'A strength from 0 to 1', 1)}
      </div>
    <//>`;
}
