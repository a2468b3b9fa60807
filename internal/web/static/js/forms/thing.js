// The forms that add or edit a thing, and rename a note or a chat.
import { report } from '../activity/undo.js';
import { address, go, href } from '../address.js';
import { call } from '../api.js';
import { quoted } from '../format.js';
import { html } from '../ui.js';
import { LabelsField, LineField, More, SpanFields, TypeField } from './fields.js';
import { FormDialog, useForm } from './form.js';
import { AddProperty, Properties } from './properties.js';
import { propertiesOf, spanOf } from './request.js';
import { textOf, toSend } from './version.js';
/** @import { FormProperty, FormTypesReply } from 'calls' */
/** @import { Opening } from './form.js' */
/** @import { Draft } from './version.js' */

/**
 * The properties that the form offers. A thing needs a name, whether or not its type declares one.
 * @param {Draft} draft
 * @param {FormTypesReply} types
 * @returns {FormProperty[]}
 */
function offered(draft, types) {
  const declared = types.nodes.find(type => type.name === textOf(draft, 'type'))?.properties ?? [];
  const isNamed = declared.some(({ name }) => name === 'name' || name === 'title') || 'properties.title' in draft.base.fields;
  return isNamed ? declared : [{ name: 'name', type: 'string' }, ...declared];
}

/** @param {Draft} draft @param {FormProperty[]} declared */
async function update(draft, declared) {
  const { base, typed } = draft;
  const patch = { type: typed.type, labels: typed.labels, ...spanOf(draft), ...propertiesOf(draft, declared) };
  const reply = await call('update_node', { id: base.id, ...patch, if_unchanged_since: base.asOf });
  const { name, title } = reply.node.properties;
  const [was, is] = [base.fields.name, String(name || title || base.fields.name)];
  const isRenamed = 'properties.name' in typed || 'properties.title' in typed;
  report(isRenamed && was !== is ? `Renamed ${quoted(was)} to ${quoted(is)}.` : `Saved ${quoted(is)}.`, reply);
}

/** @param {Draft} draft @param {FormProperty[]} declared */
async function add(draft, declared) {
  const { id, type, labels } = toSend(draft);
  const reply = await call('add_node', { id, type, labels, ...spanOf(draft), properties: propertiesOf(draft, declared).properties });
  const { name, title } = reply.node.properties;
  const named = name || title ? quoted(String(name || title)) : 'it';
  const twins = (reply.possible_duplicates ?? []).map(twin => quoted(twin.text ?? twin.id));
  const advice = twins.length ? [`If it is the same as ${twins.join(' or ')}, merge them.`] : [];
  report(reply.existing ? `The memory had ${named} already.` : `Added ${named}.`, reply, advice);
  go(href(address.value.view === 'graph' ? 'graph' : 'item', {}, reply.node.id));
}

/** @param {Opening} opening */
export function ThingForm(opening) {
  const form = useForm(opening);
  const { types } = opening;
  const { base } = form.draft;
  const declared = offered(form.draft, types);
  const save = (/** @type {Draft} */ draft) => (draft.base.id ? update : add)(draft, offered(draft, types));
  return html`
    <${FormDialog} form=${form} title=${base.id ? `Edit ${quoted(base.fields.name)}` : 'New thing'} action=${base.id ? 'Save' : 'Add'} save=${save}>
      <${TypeField} form=${form} types=${types.nodes} open=${!types.strict} />
      <${Properties} form=${form} declared=${declared} />
      <${AddProperty} form=${form} declared=${declared} />
      <${More} summary="Labels and dates">
        <${LabelsField} form=${form} />
        <${SpanFields} form=${form} />
        ${!base.id && html`<${LineField} form=${form} name="id" label="Short name for agents" hint="Such as ana. If empty, one is made up." />`}
      <//>
    <//>`;
}

/**
 * The text of a note or a chat is a record, and stays as it is.
 * @param {Opening} opening
 */
export function TitleForm(opening) {
  const form = useForm(opening);
  return html`
    <${FormDialog} form=${form} title="Rename ${quoted(form.text('name'))}" action="Save"
      canAdd=${false} save=${(/** @type {Draft} */ draft) => update(draft, [])}>
      <${LineField} form=${form} name="properties.title" label="Title" />
      <${LabelsField} form=${form} />
    <//>`;
}
