// What stands in for content that is loading, has failed, or does not exist.
import { explain } from '../problems.js';
import { html } from '../ui.js';
import { Button } from './button.js';
import { Icon } from './icons.js';
/** @import { Load } from '../load.js' */
/** @import { Content } from '../ui.js' */

/**
 * Draws a load's data once it is there.
 * @template T
 * @param {Load<T>} load
 * @param {(data: T) => Content} draw
 */
export function loaded({ data, error, reload }, draw) {
  if (error) return html`<${Problem} error=${error} retry=${reload} />`;
  return data === undefined ? html`<p class="loading" role="status">Loading…</p>` : draw(data);
}

/** @param {{error: unknown, retry: () => unknown}} props */
export const Problem = ({ error, retry }) => html`
  <div class="notice bad" role="alert">
    <p>${explain(error)}</p>
    <${Button} kind="small" onClick=${retry}>Try again<//>
  </div>`;

/** @param {{title: string, icon?: string, children?: Content}} props */
export const Empty = ({ title, icon, children }) => html`
  <div class="empty">
    ${icon && html`<${Icon} name=${icon} />`}
    <h2>${title}</h2>
    <div>${children}</div>
  </div>`;
