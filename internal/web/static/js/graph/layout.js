// Places the nodes so that no name covers another.
/** @import { Core, NodeCollection, NodeSingular, Position } from 'cytoscape' */

/**
 * A rectangle, by its middle and its size.
 * @typedef {{x: number, y: number, w: number, h: number}} Area
 */
/**
 * The room that a node takes with its name. drop is how far its middle lies below that of the dot.
 * @typedef {Area & {node: NodeSingular, drop: number}} Box
 */

const gap = 8;

/** @param {NodeSingular} node @returns {Box} */
function boxOf(node) {
  const { y1, w, h } = node.boundingBox({ includeOverlays: false, includeUnderlays: false });
  const { x, y } = node.position();
  return { node, x, y: y1 + h / 2, w: w + gap, h: h + gap, drop: y1 + h / 2 - y };
}

/** @param {Box} box */
const moveTo = ({ node, x, y, drop }) => node.position({ x, y: y - drop });

/**
 * How far two boxes reach into each other. They overlap if both are positive.
 * @param {Area} a
 * @param {Area} b
 */
const depth = (a, b) => ({ x: (a.w + b.w) / 2 - Math.abs(a.x - b.x), y: (a.h + b.h) / 2 - Math.abs(a.y - b.y) });

/** @param {Area} a @param {Area} b */
const overlap = (a, b) => depth(a, b).x > 0 && depth(a, b).y > 0;

/** @param {Position} centre @param {number} turn @returns {Position} */
function onSpiral({ x, y }, turn) {
  const goldenAngle = 2.39996;
  const radius = 70 + 24 * Math.sqrt(turn);
  return { x: x + 1.3 * radius * Math.cos(turn * goldenAngle), y: y + radius * Math.sin(turn * goldenAngle) };
}

/**
 * Lays everything out afresh, over the whole canvas. The same graph always gets the same layout.
 * @param {Core} cy
 */
export function arrange(cy) {
  const margin = 20;
  const fullest = 0.6;
  cy.nodes().positions((_, i) => onSpiral({ x: 0, y: 0 }, i));
  cy.layout({
    name: 'cose',
    animate: false,
    fit: false,
    randomize: false,
    idealEdgeLength: () => 60,
    nodeRepulsion: () => 60_000,
    componentSpacing: 70,
    numIter: 500,
  }).run();
  const boxes = cy.nodes().map(boxOf);
  const [width, height] = [cy.width() - 2 * margin, cy.height() - 2 * margin];
  const filled = boxes.reduce((sum, box) => sum + box.w * box.h, 0) / (width * height);
  // Many nodes need more than the canvas, and a few look lost in all of it.
  const scale = Math.max(Math.sqrt(filled / fullest), Math.min(1, 0.25 + Math.sqrt(boxes.length) / 7));
  spread(boxes, 'x', 'w', width * scale);
  spread(boxes, 'y', 'h', height * scale);
  /** @param {Box} box */
  function keepInside(box) {
    box.x = Math.max(box.w / 2, Math.min(box.x, width * scale - box.w / 2));
    box.y = Math.max(box.h / 2, Math.min(box.y, height * scale - box.h / 2));
  }
  relax(boxes, scale * Math.sqrt(width * height / boxes.length), keepInside);
  separate(boxes, keepInside);
  separate(boxes);
  boxes.forEach(moveTo);
}

/**
 * Stretches the boxes over a length, and thins out their crowds.
 * @param {Box[]} boxes
 * @param {'x'|'y'} axis
 * @param {'w'|'h'} side
 * @param {number} length
 */
function spread(boxes, axis, side, length) {
  const inOrder = boxes.toSorted((a, b) => a[axis] - b[axis]);
  const start = inOrder[0][axis];
  const span = inOrder[boxes.length - 1][axis] - start || 1;
  inOrder.forEach((box, rank) => {
    const share = ((box[axis] - start) / span + (rank + 0.5) / boxes.length) / 2;
    box[axis] = box[side] / 2 + share * (length - box[side]);
  });
}

/**
 * A link holds less where both ends have many, or a dense cluster would shrink to a point.
 * @param {NodeSingular} a
 * @param {NodeSingular} b
 */
const gripOf = (a, b) => a.edgesWith(b).empty() ? 0 : 0.9 / Math.min(a.degree(false), b.degree(false));

/**
 * Lets the boxes flow into the empty places: each pushes away those within its reach, and holds on to those that it is linked to.
 * @param {Box[]} boxes
 * @param {number} spacing The distance between boxes, if they were spread evenly.
 * @param {(box: Box) => void} hold
 */
function relax(boxes, spacing, hold) {
  const rounds = 120;
  const reach = 1.7 * spacing;
  const pairs = boxes.flatMap((a, i) => boxes.slice(0, i).map(b => ({ a, b, grip: gripOf(a.node, b.node) })));
  for (let round = 0; round < rounds; round++) {
    for (const { a, b, grip } of pairs) {
      const [x, y] = [a.x - b.x, a.y - b.y];
      const distance = Math.hypot(x, y) || 1;
      const push = Math.max(0, reach - distance) ** 2 / reach;
      const pull = grip * Math.max(0, distance - spacing);
      const step = 0.25 * (1 - round / rounds) * (push - pull) / distance;
      a.x += x * step;
      a.y += y * step;
      b.x -= x * step;
      b.y -= y * step;
    }
    boxes.forEach(hold);
  }
}

/**
 * Pushes overlapping boxes apart.
 * @param {Box[]} boxes
 * @param {(box: Box) => void} [hold] Puts a box back within its limits.
 */
function separate(boxes, hold = () => {}) {
  const mostRounds = 200;
  let moved = true;
  for (let round = 0; moved && round < mostRounds; round++) {
    moved = false;
    for (const [i, a] of boxes.entries()) {
      for (const b of boxes.slice(0, i).filter(b => overlap(a, b))) {
        const reach = depth(a, b);
        const axis = reach.x < reach.y ? 'x' : 'y';
        const push = (reach[axis] / 2 + 1) * (a[axis] < b[axis] ? -1 : 1);
        a[axis] += push;
        b[axis] -= push;
        moved = true;
      }
    }
    boxes.forEach(hold);
  }
}

/**
 * Puts each new node in the nearest free place to a neighbour, and moves nothing else.
 * @param {Core} cy
 * @param {NodeCollection} fresh
 */
export function settle(cy, fresh) {
  const placed = cy.nodes().difference(fresh).map(boxOf);
  const { x1, y1, w, h } = cy.extent();
  for (const box of fresh.map(boxOf)) {
    const anchor = placed.find(other => other.node.edgesWith(box.node).nonempty()) ?? { x: x1 + w / 2, y: y1 + h / 2 };
    let turn = 0;
    do {
      Object.assign(box, onSpiral(anchor, turn++ / 3));
    } while (placed.some(other => overlap(box, other)));
    placed.push(box);
    moveTo(box);
  }
}

/**
 * Puts new nodes around a hub. The others make way, and the hub stays.
 * @param {Core} cy
 * @param {NodeSingular} hub
 * @param {NodeCollection} fresh
 */
export function surround(cy, hub, fresh) {
  const { x, y } = boxOf(hub);
  fresh.positions((_, i) => onSpiral(hub.position(), 2 * i));
  const boxes = cy.nodes().map(boxOf);
  separate(boxes, box => box.node.same(hub) && Object.assign(box, { x, y }));
  boxes.forEach(moveTo);
}

/**
 * @param {import('cytoscape').SingularElementArgument} element
 * @param {import('cytoscape').BoundingBoxOptions} parts
 * @returns {Area}
 */
function areaOf(element, parts) {
  const { x1, y1, w, h } = element.boundingBox({ includeOverlays: false, includeUnderlays: false, ...parts });
  return { x: x1 + w / 2, y: y1 + h / 2, w: w - gap, h: h - gap };
}

/**
 * Keeps names large enough to read at any zoom. Where two then collide, the lesser is left out, and that of a line first.
 * @param {Core} cy
 */
export function thinNames(cy) {
  const smallest = 0.85;
  cy.nodes().data('textScale', Math.max(1, smallest / cy.zoom()));
  /** @param {NodeSingular} node */
  const rank = node => (node.hasClass('chosen') ? 1000 : 0) - (node.hasClass('far') ? 1000 : 0) + node.data('size');
  const named = [...cy.nodes().toArray().sort((a, b) => rank(b) - rank(a)), ...cy.edges('.named')];
  const names = named.map(element => ({ element, area: areaOf(element, { includeNodes: false, includeEdges: false }) }));
  const dots = cy.nodes().map(node => areaOf(node, { includeLabels: false }));
  /** @type {Area[]} */
  const shown = [];
  cy.batch(() => {
    for (const { element, area } of names) {
      const isCrowded = (element.isEdge() ? [...shown, ...dots] : shown).some(other => overlap(area, other));
      element.toggleClass('crowded', isCrowded);
      if (!isCrowded) shown.push(area);
    }
  });
}
