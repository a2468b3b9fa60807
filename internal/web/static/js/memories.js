// The memories on offer: which one is on show, and the way to the others.
import { address, go, href, hrefWith, replace, useAddress } from './address.js';
import { call, memoryIds } from './api.js';
import { Icon } from './parts/icons.js';
import { openMenu } from './parts/menu.js';
import { memoryName, session } from './session.js';
import { Store, useStore } from './store.js';
import { html, useEffect, useLayoutEffect, useState } from './ui.js';
/** @import { Content } from './ui.js' */

const offered = new Store(/** @type {string[]} */ ([]));

async function loadOffered() {
  const { names, ids } = await call('memories', { memory: undefined });
  Object.entries(ids).forEach(([name, id]) => memoryIds.set(name, id));
  offered.value = names;
}

/**
 * The same view of another memory. An item, a project or a time of this one means nothing there.
 * @param {string} name
 */
function hrefIn(name) {
  const { view } = address.value;
  const memory = name === session.value?.memory ? '' : name;
  return href(view === 'item' || view === 'search' ? 'home' : view, { memory, project: '', valid_at: '', known_at: '' });
}

export function MemorySwitch() {
  useAddress();
  const names = useStore(offered);
  // The person may have made a memory in a terminal meanwhile.
  useEffect(() => {
    const refresh = () => loadOffered().catch(() => {}); // the banner tells of a server that is away
    addEventListener('focus', refresh);
    return () => removeEventListener('focus', refresh);
  }, []);
  const label = html`<span><small>Memory</small><strong>${memoryName()}</strong></span>`;
  if (names.length < 2) return html`<p class="memory">${label}</p>`;
  /** @param {{currentTarget: HTMLElement}} event */
  function choose({ currentTarget: button }) {
    const box = button.getBoundingClientRect();
    button.focus();
    const others = names.filter(name => name !== memoryName());
    openMenu(others.map(name => ({ label: name, run: () => go(hrefIn(name)) })), { x: box.left, y: box.bottom + 4 });
  }
  return html`<button class="memory" aria-haspopup="menu" title="Go to another memory" onClick=${choose}>${label}<${Icon} name="down" /></button>`;
}

/**
 * Shows its children only if the memory that the address names is on offer.
 * @param {{children: Content}} props
 */
export function IfOffered({ children }) {
  const asked = useAddress().params.memory;
  const names = useStore(offered);
  const [checked, setChecked] = useState(/** @type {string|undefined} */ (undefined));
  useLayoutEffect(() => {
    // A server with a single memory refuses even that one's name.
    if (asked === session.value?.memory) replace(hrefWith({ memory: '' }));
    else loadOffered().finally(() => setChecked(asked));
  }, [asked]);
  if (!asked || (asked !== session.value?.memory && names.includes(asked))) return children;
  return checked === asked && html`
    <main class="gate">
      <div class="card">
        <h1>No such memory here</h1>
        <p>This page offers no memory named <strong>${asked}</strong>. It has ${names.length > 1 ? 'these' : 'this one'}:</p>
        <div class="buttons">${names.map(name => html`<a class="button" href=${hrefIn(name)}>${name}</a>`)}</div>
      </div>
    </main>`;
}
