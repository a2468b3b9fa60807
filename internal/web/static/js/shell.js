// What stands around every view: the navigation, the search box and the banners.
import { go, href, useAddress } from './address.js';
import { useTypeColours } from './colours.js';
import { openShortcuts } from './keys.js';
import { connected, listen } from './live.js';
import { MemorySwitch } from './memories.js';
import { Button } from './parts/button.js';
import { Icon } from './parts/icons.js';
import { Empty, Problem } from './parts/states.js';
import { useWaiting } from './review/waiting.js';
import { memoryName, session } from './session.js';
import { useStore } from './store.js';
import { isDark, switchTheme } from './theme.js';
import { PastBanner, TimeButton } from './time.js';
import { html, useEffect, useErrorBoundary, useLayoutEffect, useState, withValue } from './ui.js';
import { fetchView, fetched, views } from './views.js';

const focusView = () => document.querySelector('main')?.focus({ preventScroll: true });

export function Shell() {
  const { view, id, params } = useAddress();
  const [menuOpen, setMenuOpen] = useState(false);
  useEffect(() => listen(params.memory), [params.memory]);
  useTypeColours();
  // The keyboard goes on from the new view. The graph's own moves from node to node are no new view.
  const place = view === 'item' ? id : view;
  useLayoutEffect(() => {
    setMenuOpen(false);
    focusView();
  }, [place, params.memory]);
  // So it does from the next page of a list, unless a filter that is being typed in has turned the page.
  useLayoutEffect(() => {
    if (!document.activeElement?.matches('input, select')) focusView();
  }, [params.page]);
  return html`
    <div class="shell">
      <header class="top">
        <button class="skip" onClick=${focusView}>Skip to the content</button>
        <button class="plain narrow-only" aria-label="Menu" aria-expanded=${menuOpen} onClick=${() => setMenuOpen(!menuOpen)}>
          <${Icon} name="menu" />
        </button>
        <${SearchBox} />
        ${session.value?.rights === 'read' && html`<span class="tag">Read-only</span>`}
        <${TimeButton} />
      </header>
      <${Sidebar} open=${menuOpen} />
      <main tabindex="-1" class=${`view-${views.has(view) ? view : 'unknown'}`}>
        <div class="banners"><${AwayBanner} /><${PastBanner} /></div>
        <${View} key=${JSON.stringify([view, params.memory])} name=${view} />
      </main>
    </div>`;
}

/** @param {{name: string}} props */
function View({ name }) {
  const [error] = useErrorBoundary(reportError);
  const view = views.get(name);
  const component = useStore(fetched).get(name);
  useLayoutEffect(() => {
    document.title = `${view?.title ?? 'Not found'} · Loregraph`;
    fetchView(name);
  }, [view]);
  const problem = component === 'failed' ? 'This view could not be loaded.' : error;
  if (problem) return html`<div class="sheet"><${Problem} error=${problem} retry=${() => location.reload()} /></div>`;
  if (!view) return html`<${Empty} title="There is no such view"><a href=${href('home')}>Go to the home page</a><//>`;
  return component && html`<${component} />`;
}

function SearchBox() {
  const { view, params } = useAddress();
  const query = view === 'search' ? params.q ?? '' : undefined;
  const [text, setText] = useState(query ?? '');
  // The words stay while a result is being read.
  useLayoutEffect(() => setText(old => query ?? (view === 'item' ? old : '')), [query, view]);
  /** @param {SubmitEvent} event */
  function search(event) {
    event.preventDefault();
    go(href('search', { ...view === 'search' ? params : {}, q: text.trim(), page: '' }));
    focusView();
  }
  return html`
    <form role="search" onSubmit=${search}>
      <${Icon} name="search" />
      <input id="search" type="search" aria-label="Search the memory" placeholder=${`Search ${memoryName()}`} autocomplete="off" value=${text}
        onInput=${withValue(setText)} />
      <kbd class="wide-only" aria-hidden="true">/</kbd>
    </form>`;
}

/** @param {{open: boolean}} props */
function Sidebar({ open }) {
  const current = useAddress().view;
  const waiting = useWaiting();
  const dark = useStore(isDark);
  const groups = Map.groupBy([...views].filter(([, view]) => view.group), ([, view]) => view.group);
  return html`
    <nav class=${open ? 'sidebar open' : 'sidebar'} aria-label="Views">
      <a class="brand" href=${href('home')}><img src="icon.svg" alt="" width="24" height="24" />Loregraph</a>
      <${MemorySwitch} />
      ${[...groups].map(([group, members]) => html`
        <ul aria-label=${group}>
          ${members.map(([name, view]) => html`
            <li>
              <a href=${href(name)} aria-current=${name === current ? 'page' : undefined}>
                <${Icon} name=${name} />${view.title}
                ${name === 'review' && waiting > 0 && html`<span class="count">${waiting > 99 ? '99+' : waiting}</span>`}
              </a>
            </li>`)}
        </ul>`)}
      <div class="buttons">
        <${Button} kind="plain" icon=${dark ? 'sun' : 'moon'} label=${dark ? 'Switch to light' : 'Switch to dark'} onClick=${switchTheme} />
        <${Button} kind="plain" icon="keyboard" label="Keyboard shortcuts" onClick=${openShortcuts} />
      </div>
    </nav>`;
}

function AwayBanner() {
  const remedies = {
    agent: 'Tell your assistant “Open my memory page”.',
    command: 'Run loregraph ui again.',
    server: 'The page carries on when it is back.',
  };
  return !useStore(connected) && html`
    <div class="banner away" role="status">
      <${Icon} name="warning" />
      <p><strong>Loregraph does not answer.</strong> ${remedies[session.value?.opened_by ?? 'server']} What you have typed is kept.</p>
    </div>`;
}
