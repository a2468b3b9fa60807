// How the server was started, and the way out.
import { request } from '../api.js';
import { dropDrafts } from '../drafts.js';
import { count, moment } from '../format.js';
import { Dialog, openDialog } from '../parts/dialog.js';
import { session } from '../session.js';
import { html } from '../ui.js';
/** @import { HttpserverStatusReply } from 'calls' */
/** @import { Content } from '../ui.js' */

/**
 * The settings that only `loregraph serve` has.
 * @param {HttpserverStatusReply['settings']} settings
 * @returns {Array<[string, Content]>}
 */
const servingSettings = settings => [
  ['Tokens', [settings.token && 'one that writes', settings.read_token && 'one that only reads'].filter(Boolean).join(', and ') || 'none'],
  ['Encrypted with TLS', settings.tls ? 'yes' : 'no'],
  ['Sets of tools', settings.toolsets.join(', ')],
  ['Folders that agents may read', settings.allow.join(', ')],
  ['Addresses let in', settings.allow_ip.join(', ')],
  ['Other host names', settings.allow_host.join(', ')],
  ['Time zone', settings.timezone],
  ['Requests in a second', `up to ${settings.rate.toLocaleString('en')}`],
  ['Time for a call', count(settings.timeout_seconds, 'second')],
  ['Idle sessions end after', count(settings.idle_seconds, 'second')],
];

/** @param {{status: HttpserverStatusReply}} props */
export function ServerDetails({ status: { settings, version, started_at, pid, owner } }) {
  /** @type {Array<[string, Content]>} */
  const details = [
    ['Version', version],
    ['Running since', moment(started_at)],
    ['Process', owner.pid === pid ? pid : `${pid}; process ${owner.pid} has the memory open`],
    ['Listens on', settings.listen],
    ['Read-only', settings.read_only ? 'yes' : 'no'],
    ...session.value?.opened_by ? [] : servingSettings(settings),
  ];
  return html`
    <details class="server">
      <summary>About this server</summary>
      <dl>${details.filter(([, value]) => value).map(([name, value]) => html`<dt>${name}</dt><dd>${value}</dd>`)}</dl>
    </details>`;
}

async function signOut() {
  await request('DELETE', 'session');
  dropDrafts();
  location.reload(); // so that nothing of the memory stays in the tab
}

export function openSignOut() {
  openDialog(close => html`
    <${Dialog} title="Sign out?" action="Sign out" onSubmit=${signOut} onClose=${close}>
      <p>To come back you will need ${session.value?.opened_by ? 'a new link' : 'the token'}. What you have typed and not saved is discarded.</p>
    <//>`);
}
