// Shows all that a write would end, remove, move or overwrite.
import { call } from '../api.js';
import { count, day } from '../format.js';
import { Button } from '../parts/button.js';
import { Problem } from '../parts/states.js';
import { wrongField } from '../problems.js';
import { html, useEffect, useLayoutEffect, useState } from '../ui.js';
import { confirm, usePreview } from './preview.js';
/** @import { Affected, Calls, EffectGroup, ValueEffect } from 'calls' */
/** @import { Preview } from './preview.js' */

/** The previews that forms have on show, by operation. @type {Map<string, {preview: Preview, show: (args: object) => void}>} */
const onShow = new Map();

/**
 * For a form, which must save with callAsShown. It draws nothing if nothing is lost, and leaves errors to the save.
 * @param {{name: keyof Calls, args: object}} props
 */
export function Consequences({ name, args }) {
  const [asked, show] = useState(args);
  useEffect(() => {
    const pauseInTyping = 200;
    const timer = setTimeout(() => show(args), pauseInTyping);
    return () => clearTimeout(timer);
  }, [JSON.stringify(args)]);
  const preview = usePreview(name, asked);
  useLayoutEffect(() => {
    onShow.set(name, { preview, show });
    return () => onShow.delete(name);
  });
  return html`<div class="live-effects" aria-live="polite">${preview.shown && html`<${Groups} preview=${preview} />`}</div>`;
}

/**
 * Like call. If Consequences has shown a preview of the operation, the write is refused unless it does just that.
 * @template {keyof Calls} Name @param {Name} name @param {Calls[Name]['request']} args
 */
export async function callAsShown(name, args) {
  const form = onShow.get(name);
  if (!form?.preview.shown) return call(name, args);
  try {
    return await confirm(form.preview, name, args);
  } catch (error) {
    if (wrongField(error) === 'terms') form.show(args); // the form may have previewed less than it saves
    throw error;
  }
}

/** For a question that can't be answered without its preview. @param {{preview: Preview & {shown?: {warnings?: string[]}}}} props */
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

/** @param {{group: EffectGroup, showMore: () => void}} props */
function Group({ group, showMore }) {
  const mostUnfolded = 6;
  const [open, setOpen] = useState(group.count <= mostUnfolded);
  const left = group.count - group.items.length;
  return html`
    <details class=${group.loss ? 'loss' : undefined} open=${open} onToggle=${(/** @type {{currentTarget: HTMLDetailsElement}} */ event) => setOpen(event.currentTarget.open)}>
      <summary>${group.title}</summary>
      ${open && html`
        <ul tabindex=${group.count > mostUnfolded ? 0 : undefined} class=${group.count > mostUnfolded ? 'long' : undefined} aria-label=${group.title}>
          ${group.items.map(item => html`<${Item} item=${item} />`)}
          ${left > 0 && html`<li><${Button} kind="small" onClick=${showMore}>Show more of the ${count(left, 'other')}<//></li>`}
        </ul>`}
    </details>`;
}

/** @param {{item: Affected}} props */
function Item({ item: { node, link, detail, at, values } }) {
  const note = detail ?? (at && `as of ${day(at)}`);
  return html`
    <li>
      ${link ? html`${link.source.name} <span class="verb">${link.verb}</span> ${link.target.name}` : node?.name}
      ${note && html`<span class="quiet"> · ${note}</span>`}
      ${values && html`<dl>${values.map(value => html`<${Value} value=${value} />`)}</dl>`}
    </li>`;
}

/** @param {{value: ValueEffect}} props */
function Value({ value: { name, before, after } }) {
  const step = after ? 'gives way to' : 'is lost';
  return html`<dt>${name}</dt><dd>${before && html`<del>${before}</del> <span class="verb">${step}</span> `}${after}${!before && html`<span class="verb"> is added</span>`}</dd>`;
}
