// The form that adds or corrects a fact.
import { report } from '../activity/undo.js';
import { call } from '../api.js';
import { Consequences } from '../confirm/consequences.js';
import { quoted } from '../format.js';
import { Picker } from '../lists/picker.js';
import { normalized } from '../status.js';
import { html } from '../ui.js';
import { Chip, ChoiceField, DateField, LabelsField, LineField, More, SpanFields, TextField } from './fields.js';
import { FormDialog, useForm, whatEnded } from './form.js';
import { Properties, Property } from './properties.js';
import { FieldError, dateOf, ifValid, linesOf, propertiesOf, spanOf } from './request.js';
import { propertyKeys, refsIn, refsText, textOf, toSend, withTyped } from './version.js';
/** @import { Calls, FormProperty, Ref } from 'calls' */
/** @import { Form, Opening } from './form.js' */
/** @import { Draft } from './version.js' */

const kinds = [['', 'Fact'], ['preference', 'Preference'], ['task', 'Task'], ['event', 'Event'], ['knowledge', 'Knowledge']];

/** @type {FormProperty} */
const cues = { name: 'cues', type: 'list', description: 'Other words that someone would ask by, one on each line.' };

/** @type {FormProperty[]} */
const extras = [
  { name: 'files', type: 'list', description: 'Paths in the project, one on each line.' },
  { name: 'confidence', type: 'number', description: 'From 0 for a guess to 1 for certain.' },
];

/** @type {FormProperty[]} */
const declared = [...['text', 'kind', 'source', 'key'].map(name => ({ name, type: 'string' })), cues, ...extras];

/** These get no box among the fact's other properties. */
const notListed = [...declared.map(({ name }) => name), 'due', 'session'];

/** @param {Draft} draft */
const kindOfFact = draft => normalized(textOf(draft, 'properties.kind'));

/** @param {string} text */
const idsIn = text => refsIn(text).map(ref => ref.id);

/** @param {Draft} draft */
function checkedProperties(draft) {
  const patch = propertiesOf(draft, declared);
  const confidence = Number(toSend(draft)['properties.confidence'] ?? 0);
  if (!textOf(draft, 'properties.text').trim()) throw new FieldError('properties.text', 'Write the fact in a sentence.');
  if (confidence < 0 || confidence > 1) throw new FieldError('properties.confidence', 'Give a number from 0 to 1.');
  return patch;
}

/** @param {Draft} draft */
function newFactRequest(draft) {
  const { confidence } = checkedProperties(draft).properties;
  const property = (/** @type {string} */ key) => textOf(draft, `properties.${key}`);
  return {
    text: property('text').trim(),
    kind: property('kind'),
    source: property('source'),
    key: property('key'),
    cues: property('cues') ? linesOf(property('cues')) : undefined,
    files: property('files') ? linesOf(property('files')) : undefined,
    confidence: confidence === undefined ? undefined : Number(property('confidence')),
    about: idsIn(textOf(draft, 'about')),
    labels: toSend(draft).labels,
    due: kindOfFact(draft) === 'task' ? dateOf(draft, 'due') : undefined,
    ...spanOf(draft),
    ...draft.typed.has_changed && kindOfFact(draft) !== 'event' && { valid_from: dateOf(draft, 'since') },
  };
}

/**
 * The properties on show that newFactRequest can't send.
 * @param {Draft} draft
 */
const otherKeys = draft => propertyKeys({ ...draft.base.fields, ...draft.typed })
  .filter(key => !notListed.includes(key) && textOf(draft, `properties.${key}`));

/** @param {Draft} draft */
function correctionRequest(draft) {
  const { base, typed } = draft;
  const before = idsIn(base.fields.about);
  const after = idsIn(textOf(draft, 'about'));
  const span = spanOf(draft);
  const kind = kindOfFact(draft);
  if (kind !== 'event' && typed.has_changed) span.valid_from = dateOf(draft, 'since');
  // An empty valid_to tells the server to bring a fact back. Clearing "Ends" of an event that was
  // called off must not do that, so the event ends at its start.
  const clearsEnd = kind === 'event' && span.valid_to === '';
  if (clearsEnd && base.fields.status !== 'active') span.valid_to = textOf(draft, 'valid_from') || undefined;
  if (kind === 'event' && typed.status === 'active' && !typed.has_changed) span.valid_to ??= '';
  return {
    id: base.id,
    has_changed: Boolean(typed.has_changed),
    labels: typed.labels,
    due: kind === 'task' ? dateOf(draft, 'due') : undefined,
    add_about: after.filter(id => !before.includes(id)),
    drop_about: before.filter(id => !after.includes(id)),
    ...span,
    ...checkedProperties(draft),
  };
}

/** @param {Draft} draft */
async function save(draft) {
  const unchanged = { if_unchanged_since: draft.base.asOf };
  if (!draft.base.id) {
    const reply = await call('remember', { ...newFactRequest(draft), ...unchanged });
    const text = quoted(String(reply.node.properties.text));
    report(reply.existing ? `The memory had ${text} already.` : `Added ${text}.`, reply, whatEnded(reply.superseded, 'fact'));
  } else if (saysSomethingNew(draft)) {
    const reply = await call('correct_fact', { ...correctionRequest(draft), ...unchanged });
    reportCorrection(draft, reply);
  }
}

/** The source that agents give to what a person has told them. */
const thePerson = 'user';

/**
 * A new value has the person as its source, unless they name another. The old source never said it.
 * @param {Draft} draft
 * @param {string} hasChanged
 */
function sourceFor({ base, typed }, hasChanged) {
  const source = typed['properties.source'];
  if (hasChanged) return source ?? thePerson;
  return source === undefined || source === thePerson ? base.fields['properties.source'] ?? '' : source;
}

/**
 * Choosing a reason, and nothing else, changes nothing.
 * @param {Draft} draft
 */
function saysSomethingNew({ typed }) {
  const byReason = typed['properties.source'] === thePerson ? ['has_changed', 'properties.source'] : ['has_changed'];
  return !typed.has_changed || Object.keys(typed).some(name => !byReason.includes(name));
}

/**
 * Leads with what agents believe, if that is not the corrected fact.
 * @param {Draft} draft
 * @param {Calls['correct_fact']['reply']} reply
 */
function reportCorrection(draft, reply) {
  const { node, holds, believed = [], ended = [] } = reply;
  const isSurprise = !holds && (believed.length > 0 || textOf(draft, 'status') === 'active');
  const verb = draft.typed.has_changed ? 'Updated' : 'Corrected';
  const asides = [...isSurprise ? ['It does not hold now.'] : [], ...ended.map(ref => `That ended ${quoted(ref.name)}.`)];
  const lead = believed.map(ref => `Agents now believe ${quoted(ref.name)}.`);
  report(`${verb}: ${quoted(String(node.properties.text))}.`, reply, asides, lead);
}

/**
 * A kind that is stored as "Task" keeps that spelling, so that it shows as chosen.
 * @param {string} [stored]
 */
const kindChoices = stored => kinds.map(([value, label]) => [label.toLowerCase() === stored?.toLowerCase() ? stored : value, label]);

/** @param {Opening} opening */
export function FactForm(opening) {
  const form = useForm(opening);
  const { base, typed } = form.draft;
  const kind = kindOfFact(form.draft);
  const noun = ['task', 'event'].includes(kind) ? kind : 'fact';
  const span = typed.has_changed ? html`<${ChangedSpan} form=${form} />` : html`<${SpanFields} form=${form} />`;
  return html`
    <${FormDialog} form=${form} title=${base.id ? `Correct this ${noun}` : `New ${noun}`} action=${base.id ? 'Save' : 'Add'} save=${save}
      lostIfNew=${otherKeys(form.draft)}>
      <${TextField} form=${form} name="properties.text" label="What agents should know" rows=${2} required />
      ${base.id && (base.fields.status === 'active' || typed.has_changed) && html`<${Reason} form=${form} />`}
      <${Subjects} form=${form} />
      <div class="pair">
        <${ChoiceField} form=${form} name="properties.kind" label="Kind" choices=${kindChoices(base.fields['properties.kind'])} />
        <${Source} form=${form} />
      </div>
      ${kind === 'task' && html`<div class="pair"><${DateField} form=${form} name="due" label="Due" /></div>`}
      ${kind === 'event' ? html`<${SpanFields} form=${form} from="Starts" to="Ends" />` : kind !== 'task' && span}
      <${More} summary="Key, labels and more">
        <${LineField} form=${form} name="properties.key" label="Key" hint="Of the facts with the same key and subjects, only the latest holds." />
        <${LabelsField} form=${form} />
        ${kind === 'task' && span}
        <${Property} form=${form} name="cues" label="Also found by" declared=${cues} />
        <${Properties} form=${form} declared=${extras} except=${notListed} />
      <//>
      <${Rivals} key=${base.asOf} draft=${form.draft} />
    <//>`;
}

/** @param {{form: Form}} props */
const ChangedSpan = ({ form }) => html`
  <div class="pair">
    <${DateField} form=${form} name="since" label="Changed on" hint="If empty, now." />
    <${DateField} form=${form} name="valid_to" label="Until" />
  </div>`;

/** @param {{form: Form}} props */
function Reason({ form }) {
  const reasons = [
    ['', 'It was wrong', 'Mend it, also for the past.'],
    ['yes', 'It has changed', 'Keep the old one for the past.'],
  ];
  return html`
    <fieldset class="reasons">
      <legend class="unseen">Why it needs correcting</legend>
      ${reasons.map(([value, label, effect]) => html`
        <label class="choice">
          <input type="radio" name="has_changed" checked=${form.text('has_changed') === value}
            onChange=${() => form.set({ 'has_changed': value, 'since': '', 'properties.source': sourceFor(form.draft, value) })} />
          <span><strong>${label}</strong><small>${effect}</small></span>
        </label>`)}
    </fieldset>`;
}

/** @param {{form: Form}} props */
function Subjects({ form }) {
  const subjects = refsIn(form.text('about'));
  const without = (/** @type {Ref} */ ref) => subjects.filter(({ id }) => id !== ref.id);
  const set = (/** @type {Ref[]} */ refs) => form.set({ about: refsText(refs) });
  return html`
    <div class="field">
      <${Picker} label="About" classes=${['thing', 'note']} exclude=${idsIn(form.text('about'))}
        onPick=${(/** @type {Ref} */ ref) => set([...without(ref), ref])} />
      ${subjects.length > 0 && html`
        <div class="buttons">
          ${subjects.map(ref => html`<${Chip} key=${ref.id} of=${ref} onRemove=${() => set(without(ref))} />`)}
        </div>`}
    </div>`;
}

/**
 * A source that is a chat or a note is shown by its name.
 * @param {{form: Form}} props
 */
function Source({ form }) {
  const name = 'properties.source';
  const [origin] = refsIn(form.text('origin'));
  if (origin?.id !== form.text(name)) return html`<${LineField} form=${form} name=${name} label="Source" />`;
  return html`<fieldset class="field"><legend>Source</legend><${Chip} of=${origin} onRemove=${() => form.set({ [name]: '' })} /></fieldset>`;
}

/**
 * Shows the facts that this one would end: by its key, or by the day on which it changed.
 * @param {{draft: Draft}} props
 */
function Rivals({ draft }) {
  const deciding = ['properties.key', 'properties.kind', 'about', 'valid_from', 'valid_to', 'since'];
  const endsOthers = textOf(draft, 'properties.key').trim() || draft.typed.since;
  if (!endsOthers || !deciding.some(name => name in toSend(draft))) return null;
  // The wording decides nothing, and each letter of it would ask for a new preview.
  const typed = Object.entries(draft.typed).filter(([name]) => name === 'has_changed' || deciding.includes(name));
  const trial = withTyped({ base: draft.base, typed: Object.fromEntries(typed) }, draft.base.id ? {} : { 'properties.text': 'The new fact' });
  const args = ifValid(() => draft.base.id ? correctionRequest(trial) : newFactRequest(trial));
  return args && html`<${Consequences} name=${draft.base.id ? 'correct_fact' : 'remember'} args=${args} />`;
}
