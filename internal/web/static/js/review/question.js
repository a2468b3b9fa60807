// A finding, as a question with its answers.
import { announce, backAndForth, reversalOf } from '../activity/undo.js';
import { hrefOf } from '../address.js';
import { call, changed, ownChanges } from '../api.js';
import { Effects } from '../confirm/consequences.js';
import { MergeChoicesDialog } from '../confirm/merge.js';
import { reloadIfOutdated, usePreview } from '../confirm/preview.js';
import { Button } from '../parts/button.js';
import { Dialog, openDialog } from '../parts/dialog.js';
import { ItemLink } from '../parts/layout.js';
import { useMayEdit } from '../session.js';
import { html, useLayoutEffect, useState } from '../ui.js';
import { DecisionCard } from './card.js';
import { LinkSentence, LinkSide, NodeSide } from './items.js';
import { kindName } from './kinds.js';
/** @import { Calls, DreamChoice, DreamStanding, Question } from 'calls' */
/** @import { Fate } from './card.js' */
/** @import { Reversal } from '../activity/undo.js' */

/**
 * standing is what the server last said of the finding, and is missing once that no longer applies.
 * askedAt is the value of ownChanges when the server was asked.
 * @param {{question: Question, dismissed: boolean, standing?: DreamStanding, askedAt: number}} props
 */
export function QuestionCard({ question, dismissed, standing, askedAt }) {
  const mayEdit = useMayEdit();
  const [outcome, setOutcome] = useState(/** @type {{text: string, at: number}|undefined} */ (undefined));
  const change = whatChanged(question, dismissed, standing);
  // After an undo the question is open again.
  const isBack = outcome && !change && askedAt >= outcome.at;
  useLayoutEffect(() => {
    if (isBack) setOutcome(undefined);
  }, [isBack]);

  /** @param {string} text */
  function settle(text) {
    changed();
    setOutcome({ text, at: ownChanges.value });
  }

  /**
   * Sends an answer, and returns what undoes it. A dismissal is redone by answering again.
   * @param {DreamChoice} choice
   * @param {string} [terms] Those of its preview.
   * @returns {Promise<number|Reversal|undefined>}
   */
  async function send(choice, terms) {
    const { id, version } = question;
    const { change } = await call('decide', { id, version, choice: choice.name, terms }).finally(changed);
    settle(choice.outcome);
    if (!choice.dismisses) return change;
    const takeBack = change && reversalOf(change);
    return async () => {
      if (takeBack) await takeBack();
      await reopen(question);
      return () => send(choice, terms);
    };
  }

  /**
   * @param {DreamChoice} choice
   * @param {string} [terms]
   */
  async function decide(choice, terms) {
    announce(choice.outcome, await send(choice, terms));
  }

  async function bringBack() {
    const [deed, outlook] = ['Took the dismissal back.', 'The finding is among the open ones again.'];
    const dismiss = () => call('dismiss', { id: question.id }).then(changed);
    await reopen(question);
    settle(`${deed} ${outlook}`);
    announce(deed, backAndForth(dismiss, () => reopen(question)), [outlook]);
  }

  /** @param {DreamChoice} choice */
  const choose = choice => choice.ends
    ? openDialog(close => html`<${Confirmation} question=${question} choice=${choice} onConfirm=${decide} onClose=${close} />`)
    : decide(choice);

  function merge() {
    const ids = question.cards.map(({ id }) => id);
    openDialog(close => html`<${MergeChoicesDialog} ids=${ids} onDone=${() => settle('Merged them into one.')} close=${close} />`);
  }

  /** @param {string} [item] */
  const answersFor = item => mayEdit && !dismissed && question.choices
    .filter(choice => choice.item === item)
    .map(choice => html`<${Button} onClick=${() => choose(choice)}>${choice.label}${choice.ends && '…'}<//>`);

  /** @type {Fate|undefined} */
  const fate = outcome ? { tone: 'good', text: outcome.text, own: true } : change;
  const [first] = question.cards;
  const offersMerge = mayEdit && !dismissed && question.kind === 'duplicate' && first?.class !== 'fact';
  const buttons = html`
    ${offersMerge && html`<${Button} onClick=${merge}>Merge them…<//>`}
    ${question.kind === 'undistilled' && first && html`<a class="button" href=${hrefOf(first.id)}>Read the chat</a>`}
    ${answersFor(undefined)}
    ${mayEdit && dismissed && html`<${Button} icon="undo" onClick=${bringBack}>Take the dismissal back<//>`}`;
  return html`
    <${DecisionCard} title=${question.title} tag=${html`<span class="tag">${kindName(question.kind)}</span>`} fate=${fate} buttons=${buttons}>
      <p class="quiet">${question.detail}</p>
      ${question.examples ? html`<${Examples} question=${question} />` : html`
        <div class="sides">
          ${question.cards.map(card => html`<${NodeSide} card=${card}>${answersFor(card.id)}<//>`)}
          ${question.links.map(link => html`<${LinkSide} link=${link}>${answersFor(link.id)}<//>`)}
        </div>`}
    <//>`;
}

/**
 * @param {Question} question
 * @param {boolean} dismissed
 * @param {DreamStanding} [standing]
 * @returns {Fate|undefined}
 */
function whatChanged(question, dismissed, standing) {
  if (!standing) return { tone: 'warn', text: 'This no longer applies: what it is about has changed.' };
  if (standing.version !== question.version) return { tone: 'warn', text: 'Out of date: what it is about has changed since you read it.' };
  if (standing.dismissed !== dismissed) return { tone: 'warn', text: dismissed ? 'This is open again.' : 'This was dismissed elsewhere.' };
}

/** @param {Question} question */
const reopen = ({ id }) => call('reopen', { id }).then(changed);

/**
 * @param {{question: Question, choice: DreamChoice, onConfirm: (choice: DreamChoice, terms?: string) => Promise<void>,
 *   onClose: () => void}} props
 */
function Confirmation({ question, choice, onConfirm, onClose }) {
  const card = question.cards.find(({ id }) => id === choice.item);
  const link = question.links.find(({ id }) => id === choice.item);
  const preview = usePreview(/** @type {keyof Calls} */ (choice.fix?.tool), choice.fix?.args);
  const confirm = () => reloadIfOutdated(preview, onConfirm(choice, preview.shown?.terms));
  return html`
    <${Dialog} title=${choice.label} action="Confirm" disabled=${!preview.ready} onSubmit=${confirm} onClose=${onClose}>
      ${(card ?? link) && html`<p class="notice good"><span>Stays: ${card?.name ?? html`<${LinkSentence} link=${link} />`}</span></p>`}
      <${Effects} preview=${preview} />
    <//>`;
}

/** @param {{question: Question}} props */
const Examples = ({ question }) => html`
  <p class="meta">
    <span>For example:</span>
    ${question.cards.map(card => html`<${ItemLink} to=${card} />`)}
    ${question.links.map(link => html`<span><${LinkSentence} link=${link} /></span>`)}
  </p>`;
