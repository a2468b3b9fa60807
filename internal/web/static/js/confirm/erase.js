// The questions before an item or a text is erased for good.
import { call } from '../api.js';
import { count } from '../format.js';
import { Button } from '../parts/button.js';
import { Dialog, openDialog } from '../parts/dialog.js';
import { memoryName, session } from '../session.js';
import { html, useState, withValue } from '../ui.js';
import { Effects } from './consequences.js';
import { OutOfReach, reloadAfterErasure } from './erased.js';
import { reloadIfOutdated, usePreviewBy } from './preview.js';
/** @import { PurgePreviewReply, Ref } from 'calls' */
/** @import { Content } from '../ui.js' */

/**
 * A node, a link or a text.
 * @typedef {{id?: string, edge?: boolean, text?: string}} Target
 */

/**
 * It may be live or deleted.
 * @param {Pick<Ref, 'id'>} ref
 */
export const openErase = ({ id }) => openItem({ id });

/** @param {{id: string}} edge */
export const openEraseLink = ({ id }) => openItem({ id, edge: true });

export const openEraseText = () => openForPerson(close => html`<${TextDialog} close=${close} />`);

/** @param {Target} target */
function openItem(target) {
  openForPerson(close => {
    function byText() {
      close();
      openEraseText();
    }
    const footer = html`<${Button} kind="plain small" onClick=${byText}>Erase a text everywhere…<//>`;
    return html`<${EraseDialog} title="Erase this for good?" target=${target} footer=${footer} close=${close} />`;
  });
}

/** @param {(close: () => void) => Content} draw */
function openForPerson(draw) {
  openDialog(session.value?.may_approve ? draw : close => html`<${NotOffered} close=${close} />`);
}

/** @param {{close: () => void}} props */
function NotOffered({ close }) {
  const memory = memoryName();
  const why = session.value?.rights === 'write'
    ? 'This server asks for no sign-in, so it can’t tell you from a program. Erasing can’t be undone, and is kept for a person.'
    : 'You are signed in for reading only.';
  return html`
    <${Dialog} title="Erasing is not offered here" onClose=${close}>
      <p>${why}</p>
      <p>Run this on the computer that keeps the memory. It opens a page on which you can erase.</p>
      <pre class="notice">loregraph ui ${memory.includes(' ') ? `"${memory}"` : memory}</pre>
    <//>`;
}

/**
 * The text stays in this component, and never goes into a draft or the address.
 * @param {{close: () => void}} props
 */
function TextDialog({ close }) {
  const fewest = 4;
  const [typed, setTyped] = useState('');
  const [asked, setAsked] = useState(false);
  const text = typed.trim();
  if (asked) {
    const footer = html`<${Button} kind="plain small" icon="left" onClick=${() => setAsked(false)}>Change the text<//>`;
    return html`<${EraseDialog} title="Erase this text for good?" target=${{ text }} footer=${footer} close=${close} />`;
  }

  function ask() {
    setAsked(true);
    return false;
  }

  return html`
    <${Dialog} title="Erase a text everywhere" action="Find it" disabled=${[...text].length < fewest} onSubmit=${ask} onClose=${close}>
      <p>For a password or anything else that should not have been kept. It becomes “[secret removed]” in every fact, thing, note and chat, and in their history. You first see where it is.</p>
      <label>The text to erase
        <textarea rows="3" autofocus autocomplete="off" autocapitalize="off" spellcheck=${false} value=${typed}
          onInput=${withValue(setTyped)} />
        <small>At least ${fewest} characters, exactly as it was written, capitals included.</small>
      </label>
    <//>`;
}

/** @param {{title: string, target: Target, footer: Content, close: () => void}} props */
function EraseDialog({ title, target, footer, close }) {
  const preview = usePreviewBy(limit => call('purge_preview', { ...target, limit }), [target]);
  const found = preview.shown;
  // Agreement is to one preview, and lapses if another takes its place.
  const [agreedTo, setAgreedTo] = useState('');
  const [working, setWorking] = useState(false);
  const [retracts, setRetracts] = useState(false);
  const revived = found?.revived ?? [];
  const agreed = found?.terms === agreedTo;

  async function erase() {
    setWorking(true);
    const reply = await reloadIfOutdated(preview, call('purge', { ...target, terms: agreedTo })).finally(() => setWorking(false));
    const ids = revived.map(({ id }) => id);
    // A failure must not keep what was erased on show. The report then lists these facts as current.
    if (retracts && ids.length > 0) await call('remember', { retract: ids }).catch(() => undefined);
    reloadAfterErasure(target.text ?? target.id ?? '', reply, { chats: found?.chats, in_server: found?.in_server }, ids);
  }

  return html`
    <${Dialog} title=${title} action="Erase for good" danger disabled=${!agreed} onSubmit=${erase} onClose=${close} footer=${footer}>
      <p class="opening" tabindex="-1" autofocus>It goes from the memory and from its history. Neither you nor an agent can bring it back.</p>
      <${Effects} preview=${preview} />
      ${revived.length > 0 && html`<${Revived} facts=${revived} retracts=${retracts} onChange=${() => setRetracts(!retracts)} />`}
      ${found && html`
        <p>${reachOf(found, target)} Unsaved drafts in this browser are dropped.</p>
        ${found.repeats > 0 && html`<p class="notice warn">The chat keeps ${count(found.repeats, 'other message')} with just the same words.</p>`}
        <${OutOfReach} of=${found} />
        <label class="choice">
          <input type="checkbox" checked=${agreed} onChange=${() => setAgreedTo(agreed ? '' : found.terms)} />
          <span>I understand that this can’t be undone.</span>
        </label>`}
      ${working && html`<p class="notice" role="status">Erasing. A large memory takes some minutes, and closing this does not stop it.</p>`}
    <//>`;
}

/** @param {{facts: Ref[], retracts: boolean, onChange: () => void}} props */
const Revived = ({ facts, retracts, onChange }) => html`
  <p class="notice warn">
    What this replaced is not erased, and agents will believe it again: ${facts.map(({ name }) => `“${name}”`).join(', ')}.
  </p>
  <label class="choice">
    <input type="checkbox" checked=${retracts} onChange=${onChange} />
    <span>Retract what it replaced, so that they don’t.</span>
  </label>`;

/** @param {PurgePreviewReply} found @param {Target} target */
function reachOf(found, target) {
  const backups = found.backups > 0 && count(found.backups, 'automatic backup');
  if (!found.found) {
    const hint = target.text ? ' The text must match exactly, capitals included.' : '';
    return `The memory does not hold it, now or in its history.${hint}${backups ? ` Erasing would still look through ${backups}.` : ''}`;
  }
  const places = [found.changes > 0 && `${count(found.changes, 'change')} in the history`, found.in_schema && 'the schema', backups];
  const list = new Intl.ListFormat('en').format(['the memory’s files', ...places.filter(place => place !== false)]);
  return `This cleans ${list}.`;
}
