// An agent's request for approval.
import { announce, backAndForth } from '../activity/undo.js';
import { call, changed } from '../api.js';
import { useDraft } from '../drafts.js';
import { clientName, moment } from '../format.js';
import { Button } from '../parts/button.js';
import { Dialog, openDialog } from '../parts/dialog.js';
import { useMayEdit } from '../session.js';
import { html, useRef, useState, withValue } from '../ui.js';
import { DecisionCard } from './card.js';
/** @import { Calls } from 'calls' */
/** @import { Fate } from './card.js' */
/** @import { Request } from './waiting.js' */

/**
 * The terms tie the answer to the request as it was shown.
 * @param {Request} request
 * @param {Partial<Calls['approve']['request']>} how
 */
const answer = ({ id, terms }, how) => call('approve', { id, terms, ...how }).finally(changed);

/** @param {Request} request */
const titleOf = request => request.title ?? 'Allow this';

/** @param {Request} request */
const takeBack = request => answer(request, { take_back: true });

/** @param {{request: Request, now?: Request}} props now is the request as the server has it, if it still does. */
export function RequestCard({ request, now }) {
  const mayEdit = useMayEdit();
  const [answered, setAnswered] = useState(false);
  const last = useRef(request);
  last.current = now ?? last.current;
  const title = titleOf(request);

  async function approve() {
    const send = () => answer(request, {});
    await send();
    setAnswered(true);
    announce(`Approved: ${title}.`, backAndForth(() => takeBack(request), send), ['That can be undone only until the agent acts.']);
  }

  /** @param {string} reason */
  async function deny(reason) {
    const send = () => answer(request, { deny: true, reason });
    await send();
    setAnswered(true);
    announce(`Denied: ${title}.`, backAndForth(() => takeBack(request), send));
  }

  async function reconsider() {
    await takeBack(request);
    announce('Took your answer back. The request is waiting again.');
  }

  const fate = now ? fateOf(now) : fateOfGone(last.current);
  const action = mayEdit && now && !now.why && html`<${Button} kind="small" onClick=${reconsider}>Take back<//>`;
  const buttons = mayEdit && html`
    <${Button} kind="primary" onClick=${approve}>Approve once<//>
    <${Button} onClick=${() => openDialog(close => html`<${Denial} request=${request} onDeny=${deny} onClose=${close} />`)}>Deny…<//>`;
  return html`
    <${DecisionCard} title=${`${title}?`} tag=${html`<span class="tag accent">Request</span>`}
      fate=${fate && { ...fate, action, own: answered }} buttons=${buttons}>
      <p class="meta">${clientName(request.client)} asked${request.asked && ` on ${moment(request.asked)}`}</p>
      <ul class="terms">${(request.details ?? [request.question]).map(detail => html`<li>${detail}</li>`)}</ul>
    <//>`;
}

/** @param {Request} request @returns {Fate|undefined} */
function fateOf({ why, approved, denied, reason, expires }) {
  if (why) return { tone: 'warn', text: `Out of date. ${why}` };
  if (approved) return { tone: 'good', text: `Approved for one use, until ${moment(expires)}. Tell the agent to go on.` };
  if (denied) return { tone: 'warn', text: `Denied until ${moment(expires)}${reason ? `: “${reason}”` : '.'}` };
}

/**
 * @param {Request} request As it was last seen.
 * @returns {Fate}
 */
function fateOfGone({ approved, expires }) {
  if (Date.parse(expires) < Date.now()) return { tone: 'warn', text: 'This has lapsed.' };
  return approved ? { tone: 'good', text: 'The agent has used your approval.' } : { tone: 'warn', text: 'This was answered elsewhere.' };
}

/** @param {{request: Request, onDeny: (reason: string) => Promise<void>, onClose: () => void}} props */
function Denial({ request, onDeny, onClose }) {
  const reason = useDraft(`deny:${request.terms}`, '');
  async function deny() {
    await onDeny(reason.value);
    reason.drop();
  }
  return html`
    <${Dialog} title="Deny this request" action="Deny" onSubmit=${deny} onClose=${onClose}>
      <p><strong>${titleOf(request)}?</strong></p>
      <label>
        Your reason (optional)
        <input name="reason" maxlength="500" autocomplete="off" value=${reason.value}
          onInput=${withValue(reason.set)} />
        <small>If the agent tries again within a day, it is told that you said no, and why. You can take a denial back here.</small>
      </label>
    <//>`;
}
