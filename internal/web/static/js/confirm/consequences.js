// Shows all that a write would end, remove, move or overwrite.
import { count, dateIn, day } from '../format.js';
import { Button } from '../parts/button.js';
import { Problem } from '../parts/states.js';
import { Store } from '../store.js';
import { html, useEffect, useLayoutEffect, useState } from '../ui.js';
import { usePreview } from './preview.js';
/** @import { Calls, EffectsGroup, EffectsItem, EffectsValue } from 'calls' */
/** @import { Preview } from './preview.js' */

/** What the open form's preview has found, for what is typed now. */
const found = new Store(/** @type {'not yet'|'nothing'|'something'} */ ('nothing'));

/** A quick save may come before its preview. This waits for that, and says whether it has something that the person should see first. */
export async function hasUnseenConsequences() {
  if (found.value !== 'not yet') return false;
  return new Promise(resolve => {
    const stop = found.subscribe(() => {
      if (found.value === 'not yet') return;
      stop();
      resolve(found.value === 'something');
    });
  });
}

/**
 * For a form that is being filled in. It draws nothing if nothing is lost, and leaves errors to the save.
 * @param {{name: keyof Calls, args: object}} props
 */
export function Consequences({ name, args }) {
  const [asked, setAsked] = useState(args);
  useEffect(() => {
    const pauseInTyping = 200;
    const timer = setTimeout(() => setAsked(args), pauseInTyping);
    return () => clearTimeout(timer);
  }, [JSON.stringify(args)]);
  const preview = usePreview(name, asked);
  const isAnswered = JSON.stringify(args) === JSON.stringify(asked) && (preview.ready || preview.error);
  useLayoutEffect(() => {
    if (isAnswered) found.value = preview.shown?.groups.length ? 'something' : 'nothing';
    else found.value = 'not yet';
  });
  useLayoutEffect(() => () => {
    found.value = 'nothing';
  }, []);
  return html`<div class="live-effects" aria-live="polite">${preview.shown && html`<${Groups} preview=${preview} />`}</div>`;
}

/**
 * For a question that can't be answered without its preview.
 * @param {{preview: Preview & {shown?: {warnings?: string[]}}}} props
 */
export function Effects({ preview }) {
  if (preview.error) return html`<${Problem} error=${preview.error} retry=${preview.reload} />`;
  if (!preview.shown) return html`<p class="quiet" role="status">Working out what this would do…</p>`;
  return html`
    <${Groups} preview=${preview} />
    ${preview.shown.warnings?.map(warning => html`<p class="notice warn">${warning}</p>`)}`;
}

/** @param {{preview: Preview}} props */
function Groups({ preview }) {
  const groups = preview.shown?.groups ?? [];
  return groups.length > 0 && html`
    <section class="effects" aria-label="What will happen" aria-busy=${!preview.ready}>
      ${groups.map(group => html`<${Group} key=${group.title.replace(/^\d+/, '')} group=${group} showMore=${preview.showMore} />`)}
    </section>`;
}

/** @param {{group: EffectsGroup, showMore: () => void}} props */
function Group({ group, showMore }) {
  const mostUnfolded = 6;
  const [open, setOpen] = useState(group.count <= mostUnfolded);
  const left = group.count - group.items.length;
  return html`
    <details class=${group.loss ? 'loss' : undefined} open=${open}
      onToggle=${(/** @type {{currentTarget: HTMLDetailsElement}} */ event) => setOpen(event.currentTarget.open)}>
      <summary>${group.title}</summary>
      ${open && html`
        <ul tabindex=${group.count > mostUnfolded ? 0 : undefined} class=${group.count > mostUnfolded ? 'long' : undefined} aria-label=${group.title}>
          ${group.items.map(item => html`<${Item} item=${item} />`)}
          ${left > 0 && html`<li><${Button} kind="small" onClick=${showMore}>Show more of the ${count(left, 'other')}<//></li>`}
        </ul>`}
    </details>`;
}

/** @param {{item: EffectsItem}} props */
function Item({ item: { node, link, detail, at, values } }) {
  const note = detail ?? (at && `as of ${day(at)}`);
  return html`
    <li>
      ${link ? html`${link.source.name} <span class="verb">${link.verb}</span> ${link.target.name}` : node?.name}
      ${note && html`<span class="quiet"> · ${note}</span>`}
      ${values && html`<dl>${values.map(value => html`<${Value} value=${value} />`)}</dl>`}
    </li>`;
}

/** @param {{value: EffectsValue}} props */
function Value({ value: { name, before, after } }) {
  const step = after ? 'gives way to' : 'is lost';
  return html`
    <dt>${name}</dt>
    <dd>
      ${before && html`<del>${dateIn(before) || before}</del> <span class="verb">${step}</span> `}
      ${dateIn(after) || after}
      ${!before && html`<span class="verb"> is added</span>`}
    </dd>`;
}
