// How the graph looks, in the colours of the page.
/** @import { NodeSingular } from 'cytoscape' */

/** The size of a name, in pixels. */
const fontSize = 13;

/**
 * Cytoscape knows nothing of CSS variables, so the browser works them out.
 * @param {HTMLElement} element
 * @param {string} name
 */
function colour(element, name) {
  element.style.color = `var(--${name})`;
  return getComputedStyle(element).color;
}

/** @param {HTMLElement} element @returns {import('cytoscape').StylesheetJson} */
export function styleOf(element) {
  const [ink, quiet, line, page, accent] = ['ink', 'quiet', 'edge', 'page', 'accent'].map(name => colour(element, name));
  const text = { 'font-family': getComputedStyle(element).fontFamily.replaceAll('"', ''), 'text-outline-color': page, 'text-outline-width': 2.5 };
  return [
    {
      selector: 'node',
      style: {
        ...text,
        'label': 'data(label)',
        'color': ink,
        'font-size': (/** @type {NodeSingular} */ node) => fontSize * node.data('textScale'),
        'text-max-width': (/** @type {NodeSingular} */ node) => `${112 * node.data('textScale')}px`,
        'text-wrap': 'wrap',
        'text-valign': 'bottom',
        'text-margin-y': 4,
        'text-events': 'yes',
        'line-height': 1.15,
        'width': 'data(size)',
        'height': 'data(size)',
        'background-color': 'data(colour)',
        'border-width': 2,
        'border-color': page,
        'overlay-opacity': 0,
      },
    },
    { selector: 'node[?isNote]', style: { shape: 'round-rectangle' } },
    { selector: 'node[more > 0]', style: { 'outline-width': 1.5, 'outline-color': 'data(colour)', 'outline-opacity': 0.55 } },
    { selector: 'node[?isAbsent]', style: { 'background-opacity': 0, 'border-color': 'data(colour)', 'border-style': 'dashed', 'outline-width': 0 } },
    { selector: 'node.crowded', style: { 'text-opacity': 0, 'text-events': 'no' } },
    {
      selector: 'edge',
      style: {
        ...text,
        'color': quiet,
        'font-size': 11,
        'min-zoomed-font-size': 8,
        'text-rotation': 'autorotate',
        'width': 1.2,
        'curve-style': 'bezier',
        'line-color': line,
        'target-arrow-color': line,
        'target-arrow-shape': 'triangle',
        'arrow-scale': 0.75,
        'overlay-opacity': 0,
      },
    },
    { selector: 'edge[?isFacts]', style: { 'line-style': 'dashed', 'line-dash-pattern': [4, 4], 'target-arrow-shape': 'none' } },
    { selector: 'edge.faint', style: { 'line-opacity': 0.45 } },
    {
      selector: 'edge.near',
      style: { 'width': 1.7, 'color': accent, 'line-color': accent, 'target-arrow-color': accent, 'line-opacity': 0.8, 'z-index': 1 },
    },
    { selector: 'edge.named, edge.pointed', style: { label: 'data(label)' } },
    { selector: 'edge.crowded', style: { 'text-opacity': 0 } },
    { selector: '.pointed', style: { 'text-opacity': 1, 'z-index': 2 } },
    { selector: 'node.far', style: { 'color': quiet, 'background-opacity': 0.45, 'outline-opacity': 0.2 } },
    {
      selector: 'node.chosen, node.target',
      style: { 'underlay-color': accent, 'underlay-opacity': 0.22, 'underlay-padding': 7, 'underlay-shape': 'ellipse' },
    },
    { selector: 'node.chosen', style: { 'font-weight': 'bold' } },
  ];
}
