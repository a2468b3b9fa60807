// Decides which part of the memory the graph shows.
import { clocks, inPast } from '../address.js';
import { call } from '../api.js';
/** @import { DrawingReply } from 'calls' */

/** Nodes that agents have just stored are added only while fewer than this are wanted. */
const newsLimit = 100;
/** Above this many nodes, the earliest choices are dropped. */
const atMost = 300;

/**
 * expanded is the node whose neighbours were asked for.
 * @typedef {DrawingReply & {expanded: string}} Drawing
 */

let made = 0;

export class Shown {
  /** Tells it from the one before. */
  serial = ++made;
  /**
   * The nodes to show whenever they hold, the oldest choice first.
   * @type {Set<string>}
   */
  #wanted = new Set();
  /**
   * Those that the person has hidden, which a change must not bring back.
   * @type {Set<string>}
   */
  #hidden = new Set();
  #toExpand = '';
  #newsSince = '';

  /**
   * Where each node was last drawn, so that it comes back there.
   * @type {Map<string, {x: number, y: number}>}
   */
  places = new Map();

  /**
   * @param {string} project
   * @param {string} around The node to start from. With none, it is an overview.
   */
  constructor(project, around) {
    this.project = project;
    this.around = around;
  }

  /** @param {string} id */
  expand(id) {
    this.#toExpand = id;
  }

  /** @param {string} id */
  hide(id) {
    this.#wanted.delete(id);
    this.#hidden.add(id);
  }

  /**
   * @param {string} chosen
   * @param {number} room How many nodes can be read at once.
   * @returns {Promise<Drawing>}
   */
  async load(chosen, room) {
    const isStranger = chosen && chosen !== this.around && !this.places.has(chosen);
    const expanded = this.#toExpand || (isStranger ? chosen : '');
    const takesNews = this.#newsSince && !inPast() && this.#wanted.size < newsLimit;
    const reply = await call('drawing', {
      ids: [...this.#wanted],
      hidden: [...this.#hidden],
      chosen,
      expand: expanded,
      fill: Math.max(0, room - this.#hidden.size),
      around: chosen || this.#wanted.size ? this.around : '', // with nothing left to draw, the overview is of more use
      project: this.project,
      ...takesNews && { news_since: this.#newsSince },
      ...clocks(),
    });
    return { ...reply, expanded };
  }

  /**
   * Takes note of a drawing that is on show. A load that came too late is never drawn, and so changes nothing.
   * @param {Drawing} drawing
   */
  keep({ nodes, chosen, expanded, at }) {
    if (expanded === this.#toExpand) this.#toExpand = '';
    if (inPast() && !expanded) return; // or a drag of the slider would crowd the present with all that it passed
    if (!inPast()) this.#newsSince = at;
    const kept = nodes.filter(node => !node.absent && (expanded || node.class === 'thing' || node.class === 'note')).map(node => node.id);
    for (const id of kept) {
      if (id === chosen) this.#wanted.delete(id); // so that it becomes the latest choice
      this.#wanted.add(id);
      this.#hidden.delete(id);
    }
    this.#wanted = new Set([...this.#wanted].slice(-atMost));
  }
}
