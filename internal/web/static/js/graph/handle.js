// Linking, by dragging from the chosen node's handle to another node.
import { openLink } from '../forms/actions.js';
import { Icon } from '../parts/icons.js';
import { html, useEffect, useState } from '../ui.js';
/** @import { DrawnNode } from 'calls' */
/** @import { NodeSingular, Position } from 'cytoscape' */
/** @import { Canvas } from './canvas.js' */

/** @typedef {PointerEvent & {currentTarget: HTMLElement}} HandleEvent */

/** @param {{canvas: Canvas, node: DrawnNode}} props */
export function LinkHandle({ canvas, node }) {
  const { cy } = canvas;
  const [, redraw] = useState({});
  const [pointer, setPointer] = useState(/** @type {Position|undefined} */ (undefined));
  useEffect(() => {
    const follow = () => redraw({});
    cy.on('render', follow);
    follow();
    return () => cy.off('render', follow);
  }, [cy]);
  const dot = canvas.dot(node.id);
  if (dot.empty()) return null;

  /** @param {HandleEvent} event */
  function aim(event) {
    if (!event.currentTarget.hasPointerCapture(event.pointerId)) return;
    const reach = 12;
    const corner = canvas.inWindow({ x: 0, y: 0 });
    const point = { x: event.x - corner.x, y: event.y - corner.y };
    /** @param {NodeSingular} other */
    const gap = other => Math.hypot(other.renderedPosition().x - point.x, other.renderedPosition().y - point.y) - other.renderedWidth() / 2;
    const nearest = cy.nodes().difference(dot).nodes().min(gap);
    cy.nodes().removeClass('target');
    if (nearest.value < reach) nearest.ele.addClass('target');
    setPointer(point);
  }

  /** @param {HandleEvent} event */
  function drop(event) {
    const target = cy.nodes('.target').removeClass('target');
    setPointer(undefined);
    if (event.type === 'pointercancel') return;
    if (target.nonempty()) openLink(node, target.data('node'));
    else if (event.currentTarget.contains(document.elementFromPoint(event.x, event.y))) openLink(node);
  }

  const { x, y } = dot.renderedPosition();
  const offset = dot.renderedWidth() * 0.36 + 11;
  return html`
    ${pointer && html`<svg class="thread" aria-hidden="true"><line x1=${x} y1=${y} x2=${pointer.x} y2=${pointer.y} /></svg>`}
    <button class="handle primary" tabindex="-1" aria-label="Link to another" title="Drag to another to link them"
      style=${{ left: `${x + offset}px`, top: `${y - offset}px` }}
      onPointerDown=${(/** @type {HandleEvent} */ event) => event.currentTarget.setPointerCapture(event.pointerId)}
      onPointerMove=${aim} onPointerUp=${drop} onPointerCancel=${drop}><${Icon} name="plus" /></button>`;
}
