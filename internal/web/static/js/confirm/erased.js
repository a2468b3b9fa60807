// What follows an erasure. The page loads anew, so that no list, message or step of undo can keep what is gone.
import { announce } from '../activity/undo.js';
import { address, href, replace } from '../address.js';
import { call } from '../api.js';
import { dropDrafts } from '../drafts.js';
import { count } from '../format.js';
import { useLoad } from '../load.js';
import { Dialog, openDialog } from '../parts/dialog.js';
import { ItemLink } from '../parts/layout.js';
import { statusName } from '../status.js';
import { html } from '../ui.js';
/** @import { Calls } from 'calls' */

/**
 * Where else it may be.
 * @typedef {{chats?: boolean, in_server?: boolean}} Elsewhere
 */
/**
 * It holds nothing of what was erased.
 * @typedef {Elsewhere & {found: boolean, cleaned: number, facts: string[], revived: string[], problems: string[]}} Report
 */

const reportKey = 'erased';
const otherTabs = new BroadcastChannel('erased');

/**
 * @param {string} trace The erased text or id.
 * @param {Calls['purge']['reply']} reply
 * @param {Elsewhere} elsewhere
 * @param {string[]} revived The facts that it had replaced.
 */
export function reloadAfterErasure(trace, reply, elsewhere, revived) {
  const mostFacts = 20;
  /** @type {Report} */
  const report = {
    ...elsewhere,
    found: reply.found,
    cleaned: reply.cleaned.length,
    facts: reply.facts.slice(0, mostFacts),
    revived,
    problems: reply.warnings ?? [],
  };
  otherTabs.postMessage(trace); // oxlint-disable-line unicorn/require-post-message-target-origin -- a channel has no other origin
  forget(trace);
  sessionStorage.setItem(reportKey, JSON.stringify(report));
}

/** @param {string} trace */
function forget(trace) {
  const { id, params } = address.value;
  dropDrafts();
  sessionStorage.clear();
  // A secret is often found by searching for it.
  if (params.q || [id, ...Object.values(params)].some(value => value?.includes(trace))) replace(href('home', { project: '' }));
  history.replaceState(null, '');
  location.reload();
}

/** Call it as the page starts. It reports an erasure that this tab has just made, and listens for those of other tabs. */
export function followErasures() {
  otherTabs.addEventListener('message', event => forget(event.data));
  const stored = sessionStorage.getItem(reportKey);
  if (!stored) return;
  sessionStorage.removeItem(reportKey);
  const report = /** @type {Report} */ (JSON.parse(stored));
  announce(titleOf(report));
  openDialog(close => html`<${ReportDialog} report=${report} close=${close} />`);
}

/** @param {Report} report */
function titleOf({ found, cleaned, problems }) {
  if (problems.length > 0) return 'Not all of it could be erased';
  return found || cleaned > 0 ? 'Erased for good' : 'Nothing held it';
}

/** @param {{report: Report, close: () => void}} props */
function ReportDialog({ report, close }) {
  const facts = useLoad(() => call('cards', { ids: report.facts }), []).data?.cards ?? [];
  const replaced = useLoad(() => call('cards', { ids: report.revived }), []).data?.cards ?? [];
  const backups = report.cleaned > 0 ? ` ${count(report.cleaned, 'automatic backup was', 'automatic backups were')} cleaned.` : '';
  return html`
    <${Dialog} title=${titleOf(report)} onClose=${close}>
      <p>${report.found ? 'It is gone from the memory and its history.' : 'The memory itself did not hold it.'}${backups}</p>
      ${report.problems.map(problem => html`<p class="notice bad">${problem}</p>`)}
      ${replaced.length > 0 && html`
        <section class="reach">
          <h3>What it had replaced stays. Open it to erase it too</h3>
          <ul>${replaced.map(card => html`<li><${ItemLink} to=${card} /> · ${statusName(card)}</li>`)}</ul>
        </section>`}
      ${facts.length > 0 && html`
        <section class="reach">
          <h3>These facts stay. Check that they don’t repeat it</h3>
          <ul>${facts.map(card => html`<li><${ItemLink} to=${card} /></li>`)}</ul>
        </section>`}
      <${OutOfReach} of=${report} />
      <p>If it was a password or a key, change it.</p>
    <//>`;
}

/** @param {{of: Elsewhere}} props */
export const OutOfReach = ({ of }) => html`
  <section class="reach">
    <h3>Out of Loregraph’s reach</h3>
    <ul>
      ${of.chats && html`<li>The chat’s own transcript. Delete that in the program where you had the chat.</li>`}
      <li>Any file that it was imported from.</li>
      <li>Your own backups and exports, and your browser’s history.</li>
      ${of.in_server && html`<li>The database server’s own logs and backups.</li>`}
    </ul>
  </section>`;
