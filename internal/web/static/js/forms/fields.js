// The boxes of a form.
import { capital, clip, words } from '../format.js';
import { Button } from '../parts/button.js';
import { html, useId, useState, withValue } from '../ui.js';
/** @import { FormType, Ref } from 'calls' */
/** @import { Content, FieldEvent } from '../ui.js' */
/** @import { Form } from './form.js' */

/** @typedef {{form: Form, name: string, label: string, hint?: string, required?: boolean}} FieldProps */

/**
 * A label, a control and its hint or error. draw gets the attributes of the control.
 * @param {FieldProps & {draw: (control: object) => Content}} props
 */
export function Field({ form, name, label, hint, required, draw }) {
  const id = useId();
  const error = form.error?.field === name ? form.error.text : '';
  const control = {
    id, name, required,
    'value': form.text(name),
    'onInput': withValue(value => form.set({ [name]: value })),
    'aria-invalid': error ? true : undefined,
    'aria-describedby': error || hint ? `${id}-note` : undefined,
  };
  return html`
    <div class="field">
      <label for=${id}>${label}${required && html`<span class="quiet" aria-hidden="true">required</span>`}</label>
      ${draw(control)}
      ${error ? html`<p id="${id}-note" class="problem" role="alert">${error}</p>` : hint && html`<p id="${id}-note" class="quiet">${hint}</p>`}
    </div>`;
}

/**
 * Enter saves, unless the text has several lines. Shift+Enter starts a line.
 * @param {KeyboardEvent & {currentTarget: HTMLTextAreaElement}} event
 */
function saveOnEnter(event) {
  const isPlain = !event.shiftKey && !event.ctrlKey && !event.metaKey && !event.isComposing;
  if (event.key !== 'Enter' || !isPlain || event.currentTarget.value.includes('\n')) return;
  event.preventDefault();
  if (!event.repeat) event.currentTarget.form?.requestSubmit();
}

/**
 * A box that grows with its text. In one of lines, Enter always starts a line.
 * @param {FieldProps & {rows?: number, lines?: boolean}} props
 */
export function TextField({ rows = 1, lines, ...field }) {
  const draw = (/** @type {object} */ control) => html`
    <textarea ...${control} rows=${rows} onKeyDown=${lines ? undefined : saveOnEnter} />`;
  return html`<${Field} ...${field} draw=${draw} />`;
}

/** @param {FieldProps & {type?: string}} props */
export function LineField({ type = 'text', ...field }) {
  const draw = (/** @type {object} */ control) => html`<input ...${control} type=${type} autocomplete="off" />`;
  return html`<${Field} ...${field} draw=${draw} />`;
}

/**
 * A stored value that is none of the choices is offered too, so that it can stay.
 * @param {FieldProps & {choices: [value: string, label: string][]}} props
 */
export function ChoiceField({ choices, ...field }) {
  const others = new Set([field.form.draft.base.fields[field.name] ?? '', field.form.text(field.name)]);
  choices.forEach(([value]) => others.delete(value));
  const draw = (/** @type {object} */ control) => html`
    <select ...${control}>
      ${[...others].map(value => html`<option value=${value}>${value}</option>`)}
      ${choices.map(([value, label]) => html`<option value=${value}>${label}</option>`)}
    </select>`;
  return html`<${Field} ...${field} draw=${draw} />`;
}

/**
 * A day, and a time if it matters.
 * @param {FieldProps} field
 */
export function DateField(field) {
  const [day, time = ''] = field.form.text(field.name).split('T');
  const set = (/** @type {string} */ newDay, /** @type {string} */ newTime) => field.form.set({ [field.name]: newTime ? `${newDay}T${newTime}` : newDay });
  const draw = (/** @type {object} */ control) => html`
    <div class="day-and-time">
      <input ...${control} type="date" max="9999-12-31" value=${day} onInput=${withValue(value => set(value, time))} />
      ${(day || time) && html`
        <input type="time" aria-label="${field.label}: time, if it matters" value=${time} onInput=${withValue(value => set(day, value))} />`}
    </div>`;
  return html`<${Field} ...${field} draw=${draw} />`;
}

/** @param {{form: Form, from?: string, to?: string}} props */
export const SpanFields = ({ form, from = 'True from', to = 'Until' }) => html`
  <div class="pair">
    <${DateField} form=${form} name="valid_from" label=${from} />
    <${DateField} form=${form} name="valid_to" label=${to} />
  </div>`;

/** @param {{form: Form}} props */
export const LabelsField = ({ form }) => html`<${LineField} form=${form} name="labels" label="Labels" hint="With commas between them." />`;

/**
 * The types on offer and, if the schema is open, a box for a new one.
 * @param {{form: Form, types: FormType[], open: boolean}} props
 */
export function TypeField({ form, types, open }) {
  const another = '_another';
  const name = form.text('type');
  const stored = form.draft.base.fields.type;
  const offered = stored && !types.some(type => type.name === stored) ? [{ name: stored }, ...types] : types;
  const chosen = offered.find(type => type.name === name);
  const [isNew, setNew] = useState(open && name !== '' && !chosen);
  /** @param {FieldEvent} event */
  function choose({ currentTarget: { value } }) {
    setNew(value === another);
    form.set({ type: value === another ? '' : value });
  }
  const draw = (/** @type {object} */ control) => html`
    <select ...${control} value=${isNew ? another : chosen?.name ?? ''} onInput=${choose}>
      <option value="" disabled>Choose…</option>
      ${offered.map(type => html`<option value=${type.name}>${capital(words(type.name))}</option>`)}
      ${open && html`<option value=${another}>Another type…</option>`}
    </select>`;
  return html`
    <${Field} form=${form} name=${isNew ? 'type_choice' : 'type'} label="Type" hint=${chosen?.description} required draw=${draw} />
    ${isNew && html`<${LineField} form=${form} name="type" label="Name of the type" required />`}`;
}

/**
 * A node that has been chosen.
 * @param {{of: Ref, onRemove?: () => void}} props
 */
export const Chip = ({ of, onRemove }) => html`
  <span class="chip">
    ${clip(of.name, 60)}
    ${onRemove && html`<${Button} kind="plain small" icon="close" label="Remove ${of.name}" onClick=${onRemove} />`}
  </span>`;

/**
 * The fields that few people need.
 * @param {{summary: string, children?: Content}} props
 */
export const More = ({ summary, children }) => html`
  <details class="more">
    <summary>${summary}</summary>
    <div class="stack">${children}</div>
  </details>`;
