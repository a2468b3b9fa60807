// Changing the schema with a patch, after a preview.
import { report } from '../activity/undo.js';
import { Failure, call } from '../api.js';
import { useDraft } from '../drafts.js';
import { capital, count, words } from '../format.js';
import { useLoad } from '../load.js';
import { Button } from '../parts/button.js';
import { ItemLink } from '../parts/layout.js';
import { explain } from '../problems.js';
import { html, useState, withValue } from '../ui.js';
/** @import { PatchItems, PreviewPatchReply } from 'calls' */

const example = `# For example:
nodes:
  person:
    properties:
      born: date
migrations:
  - rename_node: {from: technology, to: tool}`;

/** A patch that has passed its preview fails in these ways only if the memory has changed. */
const outdating = ['conflict', 'schema_violation', 'invalid_argument'];

export function PatchBox() {
  const draft = useDraft('schema-patch', '');
  /** The text that the preview is of, and a count that makes each click a new preview. */
  const [asked, setAsked] = useState({ yaml: '', times: 0 });
  const preview = () => setAsked({ yaml: draft.value, times: asked.times + 1 });
  const isBlank = !draft.value.trim();

  /** @param {KeyboardEvent} event */
  function onKeyDown(event) {
    if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) preview();
  }

  function finish() {
    draft.drop();
    setAsked({ yaml: '', times: 0 });
  }

  return html`
    <section class="card patch">
      <h2>Change the schema</h2>
      <p class="quiet">Ask an agent to change it, or write a patch in YAML. Write only what changes: the rest stays. Renames and removals go under migrations.</p>
      <textarea aria-label="Patch, in YAML" rows="9" spellcheck=${false} autocapitalize="off" placeholder=${example} value=${draft.value}
        onInput=${withValue(draft.set)} onKeyDown=${onKeyDown} />
      <div class="buttons"><${Button} disabled=${isBlank} onClick=${preview}>Preview<//></div>
      <div class="stack" aria-live="polite">
        ${!isBlank && asked.yaml === draft.value && html`<${Preview} key=${asked.times} yaml=${asked.yaml} onApplied=${finish} />`}
      </div>
    </section>`;
}

/**
 * It stays as it was read, while agents write. If that outdates it, Apply is refused.
 * @param {{yaml: string, onApplied: () => void}} props
 */
function Preview({ yaml, onApplied }) {
  const [refusals, setRefusals] = useState(0);
  const { data, error } = useLoad(() => call('preview_patch', { yaml }), [yaml, refusals], { live: false });
  // Whoever writes YAML needs the server's own words, with the line and the keys.
  if (error) return html`<p class="problem">${error instanceof Failure ? capital(error.message) : explain(error)}</p>`;
  if (!data) return html`<p class="loading">Working out what it would do…</p>`;

  /** @param {PreviewPatchReply} preview */
  async function apply({ digest }) {
    try {
      const { change } = await call('apply_patch', { yaml, digest });
      onApplied();
      report('Changed the schema.', { change });
    } catch (failure) {
      if (!(failure instanceof Failure && outdating.includes(failure.code))) throw failure;
      setRefusals(refusals + 1);
    }
  }

  return html`
    ${refusals > 0 && html`
      <p class="notice warn">Nothing was applied, because the memory had changed since the preview. This is what the patch would do now.</p>`}
    <${Sentences} title="Renamed" sentences=${data.renamed} />
    <${Sentences} title="Lost" sentences=${data.lost} />
    <${Sentences} title="Changed" sentences=${data.changed} />
    <${Sentences} title="Added" sentences=${data.added} />
    ${data.ended.count > 0 && html`
      <div><h3>Ended</h3><ul><${Items} items=${data.ended} why="A later link takes the place of an earlier one" /></ul></div>`}
    ${data.misfits.length > 0 && html`
      <div><h3>Left not fitting</h3><ul>${data.misfits.map(items => html`<${Items} items=${items} why=${items.rule} />`)}</ul></div>`}
    <${Sentences} title="Remarks" sentences=${data.remarks?.map(capital)} />
    ${!data.alters && html`<p>This patch changes nothing.</p>`}
    ${data.refused && html`<p class="notice bad">A strict schema must fit all that is stored. Mend these first, or leave it not strict.</p>`}
    ${data.alters && !data.refused && html`
      <div class="buttons"><${Button} kind="primary" onClick=${() => apply(data)}>Apply<//></div>`}`;
}

/** @param {{title: string, sentences?: string[]}} props */
const Sentences = ({ title, sentences }) => sentences && html`
  <div><h3>${title}</h3><ul>${sentences.map(sentence => html`<li>${sentence}</li>`)}</ul></div>`;

/** @param {{items: PatchItems, why: string}} props */
function Items({ items, why }) {
  const rest = items.count - items.first.length;
  return html`
    <li>
      ${why}. This concerns ${count(items.count, items.first[0].link ? 'link' : 'thing')}:
      <ul class="named">
        ${items.first.map(item => html`
          <li><${ItemLink} to=${item} />${item.target && html` ${words(item.link ?? '')} <${ItemLink} to=${item.target} />`}</li>`)}
        ${rest > 0 && html`<li>and ${rest.toLocaleString('en')} more</li>`}
      </ul>
    </li>`;
}
