// The boxes for an item's properties, each as the schema declares it.
import { capital, onTheClock, words } from '../format.js';
import { show } from '../json.js';
import { Button } from '../parts/button.js';
import { html, useLayoutEffect, useRef, useState, withValue } from '../ui.js';
import { ChoiceField, Field, LineField, TextField } from './fields.js';
import { linesOf, valueKindOf } from './request.js';
import { propertyKeys } from './version.js';
/** @import { FormProperty } from 'calls' */
/** @import { FieldEvent } from '../ui.js' */
/** @import { FieldProps } from './fields.js' */
/** @import { Form } from './form.js' */

const kindNames = { string: 'Text', number: 'Number', boolean: 'Yes or no', list: 'List', json: 'JSON' };

/**
 * The declared properties, and then the others that the item has.
 * @param {{form: Form, declared?: FormProperty[], except?: string[]}} props
 */
export function Properties({ form, declared = [], except = [] }) {
  const shown = new Set([...declared.map(property => property.name), ...except]);
  const others = propertyKeys({ ...form.draft.base.fields, ...form.draft.typed }).filter(key => !shown.has(key));
  return [
    ...declared.map(property => property.type === 'any' && !property.enum
      ? html`<${FreeProperty} key=${property.name} form=${form} name=${property.name} declared=${property} />`
      : html`<${Property} key=${property.name} form=${form} name=${property.name} declared=${property} />`),
    ...others.map(key => html`<${FreeProperty} key=${key} form=${form} name=${key} />`),
  ];
}

/** @param {{form: Form, name: string, declared?: FormProperty, label?: string}} props */
export function Property({ form, name: key, declared, label = capital(words(key)) }) {
  const name = `properties.${key}`;
  const { base } = form.draft;
  const stored = base.fields[name] ?? '';
  const kind = valueKindOf(form.draft, key, declared);
  const choices = declared?.enum?.map(show);
  // A value that an agent has left out must not stand in the way of another correction.
  const required = declared?.required && (!base.id || stored !== '');
  const isRemoved = stored !== '' && form.text(name) === '' && !required;
  const field = { form, name, label, required, hint: isRemoved ? 'This will be removed.' : declared?.description };

  if (choices && kind === 'list') return html`<${Ticks} ...${field} choices=${choices} />`;
  if (choices) return html`<${ChoiceField} ...${field} choices=${[['', 'Not set'], ...choices.map(choice => [choice, choice])]} />`;
  if (kind === 'boolean') return html`<${ChoiceField} ...${field} choices=${[['', 'Not set'], ['true', 'Yes'], ['false', 'No']]} />`;
  if (kind === 'list') return html`<${TextField} ...${field} hint=${field.hint ?? 'One on each line.'} lines />`;
  // A date picker would show nothing of a value such as "spring 2024".
  if (kind === 'date' && /^(\d{4}-\d\d-\d\d)?$/.test(stored)) return html`<${LineField} ...${field} type="date" />`;
  if (kind === 'datetime' && (!stored || isInstant(stored))) return html`<${InstantField} ...${field} />`;
  return html`<${TextField} ...${field} />`;
}

/** @param {string} text */
const isInstant = text => /^\d{4}-.*T.*(Z|[+-]\d\d:\d\d)$/.test(text) && !Number.isNaN(Date.parse(text));

/**
 * Shows a time on the person's clock, and stores it in UTC.
 * @param {FieldProps} field
 */
function InstantField(field) {
  const text = field.form.text(field.name);
  /** @param {FieldEvent} event */
  function set({ currentTarget: { value } }) {
    field.form.set({ [field.name]: value && new Date(value).toISOString().replace('.000', '') });
  }
  const draw = (/** @type {object} */ control) => html`
    <input ...${control} type="datetime-local" max="9999-12-31T00:00"
      value=${isInstant(text) ? onTheClock(text).slice(0, 16) : ''} onInput=${set} />`;
  return html`<${Field} ...${field} draw=${draw} />`;
}

/**
 * Several of some choices.
 * @param {FieldProps & {choices: string[]}} props
 */
function Ticks({ form, name, label, hint, choices }) {
  const ticked = linesOf(form.text(name));
  const offered = new Set([...choices, ...linesOf(form.draft.base.fields[name] ?? '')]);
  /** @param {string} choice */
  function toggle(choice) {
    const next = ticked.includes(choice) ? ticked.filter(other => other !== choice) : [...ticked, choice];
    form.set({ [name]: next.join('\n') });
  }
  return html`
    <fieldset class="ticks">
      <legend>${label}</legend>
      ${[...offered].map(choice => html`
        <label class="choice">
          <input type="checkbox" checked=${ticked.includes(choice)} onChange=${() => toggle(choice)} />
          <span>${choice}</span>
        </label>`)}
      ${hint && html`<p class="quiet">${hint}</p>`}
    </fieldset>`;
}

/**
 * A property whose kind of value the person chooses.
 * @param {{form: Form, name: string, declared?: FormProperty}} props
 */
function FreeProperty({ form, name: key, declared }) {
  const kindField = `kinds.${key}`;
  const remove = () => form.set({ [`properties.${key}`]: '', [kindField]: form.draft.base.fields[kindField] ?? '' });
  return html`
    <div class="free-property">
      <${Property} form=${form} name=${key} declared=${declared} />
      <div class="buttons">
        <select aria-label="Kind of value of ${words(key)}" value=${valueKindOf(form.draft, key)}
          onInput=${withValue(value => form.set({ [kindField]: value }))}>
          ${Object.entries(kindNames).map(([kind, label]) => html`<option value=${kind}>${label}</option>`)}
        </select>
        <${Button} kind="plain small" icon="close" label="Remove ${words(key)}" onClick=${remove} />
      </div>
    </div>`;
}

/**
 * Asks for a property's name, and then leads to its box.
 * @param {{form: Form, declared?: FormProperty[]}} props
 */
export function AddProperty({ form, declared = [] }) {
  const [name, setName] = useState('');
  const [added, setAdded] = useState({ key: '' });
  const box = useRef(/** @type {HTMLInputElement|null} */ (null));
  useLayoutEffect(() => {
    const control = added.key && box.current?.form?.elements.namedItem(`properties.${added.key}`);
    if (control instanceof HTMLElement) control.focus();
  }, [added]);

  function add() {
    const known = [...declared.map(property => property.name), ...propertyKeys({ ...form.draft.base.fields, ...form.draft.typed })];
    const same = known.find(key => words(key).toLowerCase() === words(name).toLowerCase());
    const key = same ?? name.trim();
    if (key && !same) form.set({ [`kinds.${key}`]: 'string' });
    setName('');
    setAdded({ key });
  }

  /** @param {KeyboardEvent} event */
  function addOnEnter(event) {
    if (event.key !== 'Enter' || event.isComposing) return;
    event.preventDefault();
    add();
  }

  return html`
    <div class="add-property">
      <input ref=${box} aria-label="Name of another property" placeholder="Name of another property" autocomplete="off" value=${name}
        onInput=${withValue(setName)} onKeyDown=${addOnEnter} />
      <${Button} icon="plus" label="Add this property" disabled=${!name.trim()} onClick=${add}>Add<//>
    </div>`;
}
