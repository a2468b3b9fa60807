// What the panel shows of a node.
import { isTalk, messagePart } from './chats.js';
import { edgeEdits, nodeEdits } from './commands.js';
import { button, h, nodeLink, pairs, part, quiet } from './dom.js';
import { correctFact, retractFact } from './edits.js';
import { clip, count, dotted, during, nameOf, typeMark } from './format.js';
import { show } from './json.js';
import { openMenu } from './menu.js';
import { inPast, mayEdit, select } from './state.js';
/** @import { Child, Command, Edge, Node } from './types.js' */

/** A row with a menu, by its button or by a right click. @param {string} kind @param {string} name @param {Command[]} commands @param {Child} content */
function rowWithMenu(kind, name, commands, content) {
  if (!commands.length) return h(kind, {}, content);
  const more = button('⋯', () => {
    const { left, bottom } = more.getBoundingClientRect();
    openMenu(commands, { x: left, y: bottom });
  }, 'plain', `Actions for ${clip(name, 60)}`);
  more.ariaHasPopup = 'menu';
  const oncontextmenu = event => {
    event.preventDefault();
    more.focus();
    openMenu(commands, event);
  };
  return h(kind, { oncontextmenu }, content, more);
}

/** @param {Node} fact */
function factRow(fact) {
  const { source, confidence } = fact.properties, active = fact.status === 'active';
  const commands = [{ label: 'Open', run: () => select(fact.id) }];
  if (active && mayEdit()) commands.push({ label: 'Correct', run: () => correctFact(fact.id) }, { label: 'Retract', run: () => retractFact(fact.id) });
  return rowWithMenu(active ? 'li.row.fact' : 'li.row.fact.ended', nameOf(fact), commands, h('div', {},
    h('p', {}, nameOf(fact)),
    quiet(dotted(!active && fact.status, source ? `Source: ${show(source)}` : 'No source', during(fact), confidence !== undefined && `confidence ${show(confidence)}`)),
    fact.contradicts && h('p.quiet', {}, h('span.warning', {}, 'Contradicted by '), fact.contradicts.map(id => [nodeLink(id, 'another fact'), ' ']))));
}

/** @param {Edge} edge @param {string} id @param {Map<string, string>} names */
function edgeRow(edge, id, names) {
  const outward = edge.source_id === id, other = outward ? edge.target_id : edge.source_id;
  const name = clip(names.get(other) ?? other, 80);
  const notes = dotted(during(edge), ...Object.entries(edge.properties).map(([key, value]) => clip(`${key}: ${show(value)}`, 120)));
  return rowWithMenu('li.row', `${edge.type} ${name}`, edgeEdits(edge.id), h('div', {},
    h('span.quiet', {}, outward ? `${edge.type} → ` : `${edge.type} ← `), nodeLink(other, name), notes && h('span.quiet', {}, ` · ${notes}`)));
}

/**
 * @param {{node: Node, edges?: Edge[], facts?: Node[], more_edges?: number, more_facts?: number}} found
 * @param {Map<string, string>} names @param {Child} endedSwitch
 */
export function nodeParts({ node, edges = [], facts = [], more_edges: moreEdges, more_facts: moreFacts }, names, endedSwitch) {
  const properties = Object.entries(node.properties);
  const tags = [...node.labels.split(','), node.status, during(node)].filter(Boolean);
  return [
    h('header', {},
      h('div.row', {}, h('p.quiet', {}, typeMark(node.type), ' · ', h('code', {}, node.id)), button('×', () => select(''), 'plain', 'Close the node')),
      h('h2', {}, clip(nameOf(node), node.type === '_message' ? 60 : 200)),
      tags.length > 0 && h('div.buttons', {}, tags.map(tag => h('span.tag', {}, tag))),
      inPast() && quiet('You are looking at another time.'),
      mayEdit() && h('div.buttons', {}, nodeEdits(node.id).map(({ label, run }) => button(label, run)))),
    node.type === '_message' ? messagePart(node) : part('Properties', properties.length ? pairs(properties.map(([key, value]) => [key, show(value)])) : quiet('None.')),
    (facts.length > 0 || !isTalk(node)) && h('section', {}, h('div.row', {}, h('h3', {}, 'Facts'), endedSwitch),
      facts.length ? h('ul', {}, facts.map(factRow)) : quiet('No facts about this.'),
      moreFacts && quiet(`And ${count(moreFacts, 'older fact')}, which search can find.`)),
    part('Edges', edges.length ? h('ul', {}, edges.map(edge => edgeRow(edge, node.id, names))) : quiet('It is linked to nothing.'),
      moreEdges && quiet(`And ${count(moreEdges, 'older edge')}. Expand the node to see more.`)),
  ];
}
