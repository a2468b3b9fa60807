// Draws with Cytoscape. Only the graph's view loads this file, and with it the library.
import cytoscape from '../../vendor/cytoscape.js';
import { clip, count, words } from '../format.js';
import { arrange, settle, surround, thinNames } from './layout.js';
import { styleOf } from './style.js';
/** @import { DrawnLine, DrawnNode } from 'calls' */
/** @import { Collection, NodeSingular, Position } from 'cytoscape' */
/** @import { Group } from './groups.js' */
/** @import { Drawing } from './shown.js' */

/**
 * Any text can be a node's id, so a prefix keeps it apart from the ids of lines.
 * @param {string} id
 */
const keyOf = id => `n${id}`;

/**
 * @param {DrawnNode} node
 * @param {number} more How many of its neighbours are not drawn.
 * @param {Group} [group]
 */
const nodeData = (node, more, group) => ({
  id: keyOf(node.id),
  node,
  more,
  // Cytoscape wraps only at spaces, so a long word is cut.
  label: clip(node.name.split(/\s+/).map(word => clip(word, 20)).join(' '), 34) + (more > 0 ? ` (+${more})` : ''),
  size: Math.min(42, 13 + 4.5 * Math.sqrt(node.neighbours + node.facts / 2)) * (group?.isNote ? 0.72 : 1),
  colour: group?.colour,
  isNote: group?.isNote,
  isAbsent: Boolean(node.absent),
  textScale: 1,
});

/** @param {DrawnLine} line */
const lineData = line => ({
  id: JSON.stringify([line.source, line.target, line.edge?.id]),
  source: keyOf(line.source),
  target: keyOf(line.target),
  line,
  label: line.facts ? count(line.facts, 'fact') : clip(words(line.edge?.type ?? line.words ?? ''), 24),
  isFacts: Boolean(line.facts),
});

/** @param {Drawing} drawing @param {Map<string, Group>} groups */
function elementsOf({ nodes, lines }, groups) {
  const joined = new Map(nodes.map(node => [node.id, new Set([node.id])]));
  for (const { source, target } of lines) {
    joined.get(source)?.add(target);
    joined.get(target)?.add(source);
  }
  const dots = nodes.map(node => nodeData(node, node.neighbours + 1 - (joined.get(node.id)?.size ?? 0), groups.get(node.id)));
  return new Map([...dots, ...lines.map(lineData)].map(data => [data.id, data]));
}

export class Canvas {
  #chosen = '';
  /** @type {Map<string, Position>} */
  #places = new Map();
  #timer = 0;

  /** @param {HTMLElement} element */
  constructor(element) {
    this.element = element;
    this.cy = cytoscape({
      container: element,
      style: styleOf(element),
      minZoom: 0.15,
      maxZoom: 2.5,
      autounselectify: true,
      boxSelectionEnabled: false,
    });
    this.cy.on('zoom dragfree', () => {
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => thinNames(this.cy), 80);
    });
    this.cy.on('mouseover mouseout', 'node, edge', ({ type, target }) => {
      target.toggleClass('pointed', type === 'mouseover');
      element.classList.toggle('pointing', type === 'mouseover');
      element.title = type === 'mouseover' ? target.data('node')?.name ?? '' : '';
    });
  }

  close() {
    this.#notePlaces();
    clearTimeout(this.#timer);
    this.cy.destroy();
  }

  restyle() {
    this.cy.style(styleOf(this.element));
  }

  /**
   * The collection is empty if the node is not drawn.
   * @param {string} id
   * @returns {NodeSingular & Collection}
   */
  dot(id) {
    return this.cy.getElementById(keyOf(id));
  }

  #notePlaces() {
    for (const dot of this.cy.nodes()) this.#places.set(dot.data('node').id, { ...dot.position() });
  }

  /**
   * Nodes that have a place keep it.
   * @param {Drawing} drawing
   * @param {Map<string, Group>} groups
   * @param {Map<string, Position>} places
   */
  paint(drawing, groups, places) {
    const { cy } = this;
    const elements = elementsOf(drawing, groups);
    this.#notePlaces();
    if (places !== this.#places) cy.elements().remove();
    this.#places = places;
    const wasEmpty = cy.nodes().empty();
    cy.resize();
    cy.batch(() => {
      cy.elements().filter(element => !elements.has(element.id())).remove();
      for (const [id, data] of elements) {
        if (cy.hasElementWithId(id)) cy.getElementById(id).data(data);
        else cy.add({ data, position: 'node' in data ? places.get(data.node.id) : undefined });
      }
    });
    const fresh = cy.nodes().filter(dot => !places.has(dot.data('node').id));
    const hub = this.dot(drawing.expanded).difference(fresh).nodes();
    if (fresh.length > cy.nodes().length * 2 / 3) this.tidy();
    else if (fresh.nonempty() && hub.nonempty()) surround(cy, hub[0], fresh);
    else settle(cy, fresh);
    if (wasEmpty) this.fit();
    this.reveal(this.dot(drawing.expanded).closedNeighborhood());
    this.#notePlaces();
    this.#mark();
  }

  /** @param {string} id */
  choose(id) {
    this.#chosen = id;
    this.cy.resize(); // on a phone, the panel has taken some of the room
    this.reveal(this.dot(id));
    this.#mark();
  }

  #mark() {
    const mostNamed = 12;
    const { cy } = this;
    const chosen = this.dot(this.#chosen);
    const near = chosen.connectedEdges();
    const named = chosen.empty() ? cy.edges() : near;
    cy.batch(() => {
      cy.elements().removeClass('chosen near far faint named');
      chosen.addClass('chosen');
      near.addClass('near');
      named.toggleClass('named', named.length <= mostNamed);
      if (chosen.nonempty()) cy.nodes().difference(chosen.closedNeighborhood()).addClass('far');
      if (chosen.nonempty() || cy.edges().length > 2 * cy.nodes().length) cy.edges().difference(near).addClass('faint');
    });
    thinNames(cy);
  }

  tidy() {
    if (this.cy.nodes().empty()) return;
    this.cy.nodes().data('textScale', 1);
    arrange(this.cy);
    this.fit();
    thinNames(this.cy);
  }

  /** @param {Collection} [elements] */
  fit(elements = this.cy.elements()) {
    const closest = 1.05;
    this.cy.fit(elements, 16);
    if (this.cy.zoom() > closest) this.cy.zoom(closest).center(elements);
  }

  /**
   * Brings elements into view, if they are not.
   * @param {Collection} elements
   */
  reveal(elements) {
    if (elements.empty()) return;
    const { cy } = this;
    const box = elements.renderedBoundingBox();
    if (box.w > cy.width() || box.h > cy.height()) this.fit(elements);
    else if (box.x1 < 0 || box.y1 < 0 || box.x2 > cy.width() || box.y2 > cy.height()) cy.center(elements);
  }

  /** @param {number} factor */
  zoom(factor) {
    this.cy.zoom({ level: this.cy.zoom() * factor, renderedPosition: { x: this.cy.width() / 2, y: this.cy.height() / 2 } });
  }

  /**
   * A point of the canvas, in the window.
   * @param {Position} point
   */
  inWindow({ x, y }) {
    const { left, top } = this.element.getBoundingClientRect();
    return { x: left + x, y: top + y };
  }

  /**
   * The nearest node in a direction from the chosen one, or the best linked if none is chosen.
   * @param {Position} direction
   * @returns {DrawnNode|undefined}
   */
  next(direction) {
    const from = this.dot(this.#chosen);
    /** @param {NodeSingular} dot */
    function cost(dot) {
      if (from.empty()) return -dot.degree(false);
      const x = dot.position('x') - from.position('x');
      const y = dot.position('y') - from.position('y');
      const isAhead = x * direction.x + y * direction.y > 0;
      return isAhead ? Math.hypot(x, y) + Math.abs(x * direction.y - y * direction.x) : Infinity;
    }
    return this.cy.nodes().min(cost).ele?.data('node');
  }
}
