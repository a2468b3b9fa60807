// The types of thing and of link that the memory knows.
import { clocks, href } from '../address.js';
import { call } from '../api.js';
import { capital, count, dotted, words } from '../format.js';
import { useLoad } from '../load.js';
import { Heading } from '../parts/layout.js';
import { loaded } from '../parts/states.js';
import { useMayEdit } from '../session.js';
import { html } from '../ui.js';
import { PatchBox } from './patch.js';
/** @import { ListTypesReply, ListedType, ListedValue } from 'calls' */

export function Schema() {
  const load = useLoad(() => call('list_types', clocks()), []);
  const mayEdit = useMayEdit();
  return html`
    <div class="sheet schema">
      <${Heading} title="Schema" purpose="The types of thing and of link that your agents are asked to use." />
      ${loaded(load, schema => html`
        <${Types} schema=${schema} />
        ${mayEdit && html`<${PatchBox} />`}
        <details>
          <summary>The whole schema, in YAML</summary>
          <pre class="card">${schema.yaml}</pre>
        </details>`)}
    </div>`;
}

/** @param {{schema: ListTypesReply}} props */
const Types = ({ schema }) => html`
  ${schema.broken && html`<p class="notice warn" role="status">${capital(schema.broken)}</p>`}
  <p class="notice">
    ${schema.strict
      ? 'This schema is strict: what does not fit it is refused.'
      : 'What does not fit the schema is still stored, with a warning to the agent.'}
  </p>
  <section class="stack">
    <h2>Things</h2>
    <ul class="rows">
      ${schema.things.map(type => html`
        <${TypeRow} key=${type.name} type=${type}>
          ${type.count ? html`<a href=${href('things', { type: type.name, project: '' })}>${count(type.count, 'thing')}</a>` : 'None yet'}
        <//>`)}
    </ul>
  </section>
  <section class="stack">
    <h2>Links</h2>
    <ul class="rows">
      ${schema.links.map(type => html`<${TypeRow} key=${type.name} type=${type}>${type.count ? count(type.count, 'link') : 'None yet'}<//>`)}
    </ul>
  </section>`;

/** @param {string[]} names */
const either = names => new Intl.ListFormat('en', { type: 'disjunction' }).format(names);

/** @param {string[]} [types] */
const endOf = types => types ? either(types.map(words)) : 'anything';

/** @param {ListedType} type */
const rulesOf = type => dotted(
  (type.from || type.to) && `From ${endOf(type.from)} to ${endOf(type.to)}`,
  type.single && 'One at a time',
  type.symmetric && 'Holds both ways',
  type.aliases && `Also called ${either(type.aliases.map(words))}`,
  ...type.effects ?? [],
);

/**
 * Its children are its count.
 * @param {{type: ListedType, children: import('../ui.js').Content}} props
 */
const TypeRow = ({ type, children }) => html`
  <li>
    <h3>${capital(words(type.name))}</h3>
    <div>
      <p>${type.description ?? html`<span class="tag warn">In use, but not in the schema</span>`}</p>
      ${rulesOf(type) && html`<p class="quiet">${rulesOf(type)}</p>`}
      ${type.values && html`<ul class="values" aria-label="Values">${type.values.map(value => html`<${Value} value=${value} />`)}</ul>`}
    </div>
    <span class="quiet">${children}</span>
  </li>`;

/** @param {{value: ListedValue}} props */
function Value({ value }) {
  const choices = value.choices && either(value.choices);
  const holds = value.holds === 'a list' && choices ? `a list of ${choices}` : choices ?? value.holds;
  return html`<li>${capital(words(value.name))} <span>${dotted(holds, value.required && 'required', value.description)}</span></li>`;
}
