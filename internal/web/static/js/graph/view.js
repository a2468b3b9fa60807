// The graph: things and notes as dots, with a panel for the chosen one.
import { address, go, href, hrefOf, inPast, replace, useAddress } from '../address.js';
import { call } from '../api.js';
import { edgeCommands, itemCommands, openNewThing } from '../forms/actions.js';
import { ProjectFilter } from '../lists/filters.js';
import { useLoad } from '../load.js';
import { Button } from '../parts/button.js';
import { Empty, Problem } from '../parts/states.js';
import { mayEdit, useMayEdit } from '../session.js';
import { useStore } from '../store.js';
import { isDark } from '../theme.js';
import { html, useLayoutEffect, useRef, useState } from '../ui.js';
import { groupsOf, legendOf } from './groups.js';
import { LinkHandle } from './handle.js';
import { followInput, openKeys } from './input.js';
import { Panel } from './panel.js';
import { Shown } from './shown.js';
import { TimeSlider } from './slider.js';
/** @import { Canvas } from './canvas.js' */
/** @import { Group } from './groups.js' */
/** @import { Controls } from './input.js' */
/** @import { Drawing } from './shown.js' */

/**
 * It outlives the view, so that Back from an item's page finds the same drawing.
 * @type {{memory?: string, shown?: Shown}}
 */
let last = {};

/** @type {Map<string, string>} */
const folderColours = new Map();

/** The drawing that was last on show, if it suits the address, and else a new one. */
function resume() {
  const { id, params: { memory, project = '' } } = address.value;
  const { shown } = last;
  const suits = shown && last.memory === memory && shown.project === project && (id ? shown.places.has(id) : !shown.around);
  return suits ? shown : new Shown(project, id);
}

/**
 * How many nodes fit with their names.
 * @param {HTMLElement|null} stage
 */
function roomOn(stage) {
  const areaOfOne = 12_000;
  const area = stage ? stage.clientWidth * stage.clientHeight : 0;
  return Math.max(16, Math.min(60, Math.round(area / areaOfOne)));
}

/**
 * Loads the library, and makes a Canvas of an element.
 * @param {{current: HTMLElement|null}} element
 */
function useCanvas(element) {
  const [canvas, setCanvas] = useState(/** @type {Canvas|undefined} */ (undefined));
  const dark = useStore(isDark);
  useLayoutEffect(() => {
    import('./canvas.js').then(library => element.current && setCanvas(new library.Canvas(element.current)));
  }, []);
  useLayoutEffect(() => () => canvas?.close(), [canvas]);
  useLayoutEffect(() => canvas?.restyle(), [dark]);
  return canvas;
}

/**
 * Keeps the latest drawing while the next one loads, so that the canvas does not blink.
 * @param {{current: HTMLElement|null}} element
 */
function useDrawing(element) {
  const { id, params: { project = '' } } = useAddress();
  const [shown, setShown] = useState(resume);
  const [latest, setLatest] = useState(/** @type {{shown: Shown, drawing: Drawing, groups: Map<string, Group>}|undefined} */ (undefined));
  const { data, error, reload } = useLoad(() => shown.load(id, roomOn(element.current)), [id, shown.serial]);
  useLayoutEffect(() => {
    if (shown.project !== project) setShown(new Shown(project, ''));
  }, [project]);
  useLayoutEffect(() => {
    if (!data) return;
    shown.keep(data);
    last = { memory: address.value.params.memory, shown };
    setLatest({ shown, drawing: data, groups: groupsOf(data, folderColours) });
    // The node was merged into another. A new step of history would trap Back.
    if (data.chosen && data.chosen !== id) replace(href('graph', {}, data.chosen));
  }, [data]);
  return { shown, latest, error, reload, restart: () => setShown(new Shown(project, '')) };
}

/**
 * @param {string} id
 * @param {{isStep?: boolean}} [options] Steps with the arrow keys are one step for Back.
 */
function choose(id, { isStep } = {}) {
  const move = isStep && address.value.id ? replace : go;
  move(href('graph', {}, id));
}

/** @param {ReturnType<typeof useDrawing>} loading @param {Canvas} [canvas] @returns {Controls} */
function controlsOf({ shown, reload, restart }, canvas) {
  /** @param {string} id */
  function expand(id) {
    shown.expand(id);
    reload();
  }
  /** @param {string} id */
  function hide(id) {
    shown.hide(id);
    choose('');
  }
  function overview() {
    replace(href('graph'));
    restart();
  }
  return {
    chosen: address.value.id,
    choose,
    expand,
    graphCommands: [
      { label: 'Overview', key: 'O', run: overview },
      { label: 'Tidy', key: 'T', run: () => canvas?.tidy() },
      { label: 'Fit', key: 'F', run: () => canvas?.fit() },
      ...mayEdit() ? [{ label: 'New thing', key: 'N', run: () => openNewThing() }] : [],
    ],
    async nodeCommands(id) {
      const [card] = mayEdit() && id ? (await call('cards', { ids: [id] })).cards : [];
      return [
        { label: 'Show neighbours', key: 'X', run: () => expand(id) },
        { label: 'Hide', key: 'H', run: () => hide(id) },
        { label: 'Open its page', key: 'G', run: () => go(hrefOf(id)) },
        ...card ? itemCommands(card) : [],
      ];
    },
    hide,
    lineCommands: ({ edge }) => edge ? edgeCommands(edge) : [],
  };
}

export function Graph() {
  const { id } = useAddress();
  const element = useRef(/** @type {HTMLElement|null} */ (null));
  const editable = useMayEdit();
  const canvas = useCanvas(element);
  const loading = useDrawing(element);
  const { latest, error, reload } = loading;
  const controls = useRef(controlsOf(loading, canvas));
  controls.current = controlsOf(loading, canvas);
  useLayoutEffect(() => canvas && followInput(canvas, () => controls.current), [canvas]);
  useLayoutEffect(() => latest && canvas?.paint(latest.drawing, latest.groups, latest.shown.places), [canvas, latest]);
  const node = latest?.drawing.nodes.find(drawn => drawn.id === id);
  useLayoutEffect(() => canvas?.choose(id), [canvas, id, Boolean(node)]);
  return html`
    <div class=${id ? 'graph has-choice' : 'graph'}>
      <header>
        <h1>Graph</h1>
        <${ProjectFilter} />
        <div class="buttons">
          ${controls.current.graphCommands.map(({ label, run }) => html`<${Button} key=${label} kind="small" onClick=${run}>${label}<//>`)}
          <${Button} kind="plain small wide-only" icon="keyboard" label="Keys of the graph" onClick=${() => openKeys(controls.current)} />
        </div>
      </header>
      <div class="stage">
        <div id="canvas" ref=${element} tabindex="0" role="application"
          aria-label="The graph. Arrow keys choose a dot, Enter shows its neighbours, and Shift+F10 opens its menu." />
        ${canvas && editable && (node?.class === 'thing' || node?.class === 'note') && html`<${LinkHandle} canvas=${canvas} node=${node} />`}
        <div class="blank">
          ${error ? html`<${Problem} error=${error} retry=${reload} />` : html`<${Blank} drawing=${canvas && latest?.drawing} />`}
        </div>
        <p class="unseen" role="status">${node?.name}</p>
      </div>
      <${Legend} groups=${latest?.groups} />
      <${TimeSlider} drawing=${latest?.drawing} />
      <${Panel} drawing=${latest?.drawing} groups=${latest?.groups} controls=${controls.current} />
    </div>`;
}

/** @param {{drawing?: Drawing}} props */
function Blank({ drawing }) {
  if (!drawing) return html`<p class="loading" role="status">Loading…</p>`;
  if (drawing.nodes.length > 0) return null;
  if (inPast()) return html`<${Empty} title="Nothing at that time" icon="clock">Move the slider, or go back to now.<//>`;
  return html`
    <${Empty} title="Nothing to draw" icon="graph">
      The graph shows things and notes, as your agents store them. Facts about nothing in particular are <a href=${href('facts')}>in the list of facts</a>.
    <//>`;
}

/** @param {{groups?: Map<string, Group>}} props */
const Legend = ({ groups = new Map() }) => html`
  <ul class="legend" aria-label="What the colours mean">
    ${legendOf(groups).slice(0, 14).map(({ name, colour, isNote }) => html`
      <li key=${name}><span class=${isNote ? 'dot square' : 'dot'} style=${{ background: colour }} />${name}</li>`)}
  </ul>`;
