// The form that adds or edits a link.
import { report } from '../activity/undo.js';
import { call } from '../api.js';
import { Consequences } from '../confirm/consequences.js';
import { quoted, words } from '../format.js';
import { Picker } from '../lists/picker.js';
import { Button } from '../parts/button.js';
import { Icon } from '../parts/icons.js';
import { html, useLayoutEffect, useRef } from '../ui.js';
import { Chip, SpanFields, TypeField } from './fields.js';
import { FormDialog, useForm, whatEnded } from './form.js';
import { AddProperty, Properties } from './properties.js';
import { ifValid, propertiesOf, spanOf } from './request.js';
import { refsIn, refsText, textOf } from './version.js';
/** @import { FormProperty, FormType, Ref } from 'calls' */
/** @import { Form, Opening } from './form.js' */
/** @import { Draft } from './version.js' */

const endNames = ['source_id', 'target_id'];

/** @param {Draft} draft @returns {(Ref|undefined)[]} */
const endsOf = draft => endNames.map(name => refsIn(textOf(draft, name))[0]);

/**
 * A link as a sentence: “Ana works on Atlas”.
 * @param {Draft} draft
 */
export function linkInWords(draft) {
  const [from, to] = endsOf(draft);
  return `${quoted(from?.name ?? '')} ${words(textOf(draft, 'type'))} ${quoted(to?.name ?? '')}`;
}

/**
 * Whether the schema allows a type between two nodes. Loregraph's own types may stand at any end.
 * @param {FormType} type
 * @param {Ref} from
 * @param {Ref} to
 */
function fits(type, from, to) {
  const admits = (/** @type {string[]|undefined} */ allowed, /** @type {Ref} */ end) => !allowed || end.type.startsWith('_') || allowed.includes(end.type);
  return (admits(type.from, from) && admits(type.to, to)) || (type.symmetric && admits(type.from, to) && admits(type.to, from));
}

/** @param {Draft} draft */
function newLinkRequest(draft) {
  const [source_id, target_id] = endsOf(draft).map(end => end?.id ?? '');
  return { source_id, target_id, type: textOf(draft, 'type'), ...spanOf(draft) };
}

/** @param {Opening} opening */
export function LinkForm(opening) {
  const form = useForm(opening);
  const { types } = opening;
  const { base } = form.draft;
  const [from, to] = endsOf(form.draft);
  const declared = types.edges.find(type => type.name === form.text('type'))?.properties;

  /** @param {Draft} draft */
  async function save(draft) {
    const { properties, remove } = propertiesOf(draft, declared);
    const common = { properties, if_unchanged_since: draft.base.asOf };
    if (draft.base.id) {
      const reply = await call('update_edge', { id: draft.base.id, remove, ...spanOf(draft), ...common });
      report(`Saved the link ${linkInWords(draft)}.`, reply, whatEnded(reply.closed, 'link'));
    } else {
      const reply = await call('add_link', { ...newLinkRequest(draft), ...common });
      report(`${reply.existing ? 'The memory had this link already' : 'Linked'}: ${linkInWords(draft)}.`, reply, whatEnded(reply.closed, 'link'));
    }
  }

  return html`
    <${FormDialog} form=${form} title=${base.id ? 'Edit this link' : 'New link'} action=${base.id ? 'Save' : 'Link'}
      save=${save} disabled=${!from || !to} isEdge>
      <${Ends} form=${form} />
      ${from && to && html`
        ${!base.id && html`<${TypeField} form=${form} types=${types.edges.filter(type => fits(type, from, to))} open=${!types.strict} />`}
        <${SpanFields} form=${form} />
        <${Properties} form=${form} declared=${declared} />
        <${AddProperty} form=${form} declared=${declared} />
        <${Rivals} key=${base.asOf} draft=${form.draft} declared=${declared} />`}
    <//>`;
}

/** @param {{form: Form}} props */
function Ends({ form }) {
  const ends = endsOf(form.draft);
  const isNew = !form.draft.base.id;
  const missing = endNames.find((_, i) => !ends[i]);
  const row = useRef(/** @type {HTMLElement|null} */ (null));
  // Choosing or removing an end takes away the control that had the focus.
  useLayoutEffect(() => {
    const next = row.current?.parentElement?.querySelector('input, select');
    if (next instanceof HTMLElement) next.focus();
  }, [missing]);
  const swap = () => form.set({ source_id: form.text('target_id'), target_id: form.text('source_id'), type: '' });
  const [from, to] = ends.map((end, i) => end
    ? html`<${Chip} of=${end} onRemove=${isNew && !missing ? () => form.set({ [endNames[i]]: '', type: '' }) : undefined} />`
    : html`<span class="quiet">…</span>`);
  return html`
    <div ref=${row} class="buttons">
      ${from}<span class="quiet">${words(form.text('type')) || html`<${Icon} name="right" />`}</span>${to}
      ${isNew && !missing && html`<${Button} kind="plain small" onClick=${swap}>Swap<//>`}
    </div>
    ${missing && html`
      <${Picker} label=${ends[0] ? 'Link it to' : 'Link it from'} exclude=${ends.flatMap(end => end?.id ?? [])}
        onPick=${(/** @type {Ref} */ ref) => form.set({ [missing]: refsText([ref]) })} />`}`;
}

/**
 * Shows the links that this one would end, where only one of its type holds at a time.
 * @param {{draft: Draft, declared?: FormProperty[]}} props
 */
function Rivals({ draft, declared }) {
  const { base, typed } = draft;
  const decides = base.id ? 'valid_from' in typed || 'valid_to' in typed : textOf(draft, 'type').trim();
  const args = decides && ifValid(() => base.id
    ? { id: base.id, ...spanOf(draft) }
    : { ...newLinkRequest(draft), properties: propertiesOf(draft, declared).properties });
  return args && html`<${Consequences} name=${base.id ? 'update_edge' : 'add_link'} args=${args} />`;
}
