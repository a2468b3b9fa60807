// What stands beside the graph: the chosen node, or else a list of those on show.
import { href } from '../address.js';
import { count } from '../format.js';
import { Button } from '../parts/button.js';
import { ItemSummary } from '../reader/summary.js';
import { html } from '../ui.js';
/** @import { Group } from './groups.js' */
/** @import { Controls } from './input.js' */
/** @import { Drawing } from './shown.js' */

/**
 * The key drops the former node's panel at once, with its buttons.
 * @param {{drawing?: Drawing, groups?: Map<string, Group>, controls: Controls}} props
 */
export function Panel({ drawing, groups, controls: { chosen, choose, expand, hide } }) {
  if (!chosen) return html`<aside class="panel wide-only" aria-label="On show"><${OnShow} drawing=${drawing} groups=${groups} /></aside>`;
  return html`
    <aside key=${chosen} class="panel" aria-label="The chosen item">
      <div class="buttons">
        <${Button} kind="small" icon="graph" onClick=${() => expand(chosen)}>Show neighbours<//>
        <${Button} kind="small" onClick=${() => hide(chosen)}>Hide<//>
        <${Button} kind="plain small close" icon="close" label="Close the panel" onClick=${() => choose('')} />
      </div>
      <${ItemSummary} id=${chosen} />
    </aside>`;
}

/** @param {{drawing?: Drawing, groups?: Map<string, Group>}} props */
function OnShow({ drawing, groups }) {
  if (!drawing?.nodes.length) return null;
  return html`
    <h2>On show</h2>
    <p class="quiet">Click a dot to read about it, and twice to show its neighbours. “(+3)” counts those that are not on show. A dashed line means that a fact is about both ends.</p>
    <ul class="on-show">
      ${drawing.nodes.toSorted((a, b) => Number(a.class === 'note') - Number(b.class === 'note') || a.name.localeCompare(b.name)).map(node => html`
        <li key=${node.id}>
          <span class=${node.class === 'note' ? 'dot square' : 'dot'} style=${{ background: groups?.get(node.id)?.colour }} />
          <a href=${href('graph', {}, node.id)}>${node.name}${node.hint && html` <bdi class="quiet">${node.hint}</bdi>`}</a>
          ${node.facts > 0 && html`<span class="quiet">${count(node.facts, 'fact')}</span>`}
        </li>`)}
    </ul>`;
}
