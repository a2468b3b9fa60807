// Review: what agents ask the person to approve, and what looks wrong in the memory.
import { go, hrefWith, inPast, useAddress } from '../address.js';
import { Heading, NewItems } from '../parts/layout.js';
import { Pager } from '../parts/pager.js';
import { Empty, Problem, loaded } from '../parts/states.js';
import { session } from '../session.js';
import { html, withValue } from '../ui.js';
import { pageSize, totalOf, useBoard } from './board.js';
import { kinds } from './kinds.js';
import { QuestionCard } from './question.js';
import { RequestCard } from './request.js';
import { keyOfRequest } from './waiting.js';
/** @import { ReviewReply } from 'calls' */
/** @import { Filter } from './board.js' */

/** @typedef {{board: ReturnType<typeof useBoard>, filter: Filter}} Props */

export function Review() {
  const { params } = useAddress();
  const filter = {
    kind: params.kind && kinds.has(params.kind) ? params.kind : '',
    dismissed: params.show === 'dismissed',
    offset: Math.max(0, Number.parseInt(params.skip ?? '', 10) || 0),
  };
  const board = useBoard(filter);
  // The requests stand above the findings, so those wait for them.
  const isReady = board.shown.requests !== undefined;
  return html`
    <div class="sheet review">
      <${Heading} title="Review" purpose="What your agents ask you to approve, and what looks wrong in the memory." />
      <${NewItems} waiting=${board.waiting} catchUp=${board.catchUp} />
      ${inPast() && html`<p class="notice">Review always shows the present. Go back to now to answer.</p>`}
      <${Requests} board=${board} />
      ${isReady && html`<${Findings} board=${board} filter=${filter} />`}
      ${board.requests.error && html`<${Problem} error=${board.requests.error} retry=${board.requests.reload} />`}
      ${!session.value?.may_approve && html`
        <p class="quiet">Requests for approval are not shown here. They need a sign-in by a link, or by a token that may write.</p>`}
    </div>`;
}

/** @param {Pick<Props, 'board'>} props */
function Requests({ board: { shown, requests } }) {
  if (!shown.requests?.length) return null;
  const now = new Map((requests.data ?? shown.requests).map(request => [keyOfRequest(request), request]));
  return html`
    <section id="requests" class="stack" key=${shown.generation}>
      <h2>Requests for approval</h2>
      ${shown.requests.map(request => html`<${RequestCard} request=${request} now=${now.get(keyOfRequest(request))} />`)}
    </section>`;
}

/** @param {Props} props */
function Findings({ board, filter }) {
  const { review, shown, standings } = board;
  const cards = () => shown.questions?.map(question => html`
    <${QuestionCard} key=${`${shown.generation} ${question.id}`} question=${question} dismissed=${filter.dismissed}
      standing=${standings.get(question.id)} askedAt=${review.ownChanges} />`);
  return html`
    <section id="findings" class="stack">
      <div class="heading">
        <h2>${filter.dismissed ? 'Dismissed findings' : 'Findings'}</h2>
        <${Filters} filter=${filter} reply=${review.data} />
      </div>
      ${loaded(review, () => html`
        ${shown.questions?.length ? cards() : html`<${Nothing} filter=${filter} />`}
        <${FindingsPager} board=${board} filter=${filter} />`)}
    </section>`;
}

/** @param {{filter: Filter, reply?: ReviewReply}} props */
function Filters({ filter, reply }) {
  /** @param {string} name */
  const set = name => withValue(value => go(hrefWith({ [name]: value, skip: '' })));
  const counted = (/** @type {string} */ kind) => reply ? ` (${totalOf(reply, kind).toLocaleString('en')})` : '';
  const offered = [...kinds].filter(([kind]) => kind === filter.kind || totalOf(reply, kind) > 0);
  return html`
    <div class="filters">
      <select aria-label="Kind of finding" value=${filter.kind} onChange=${set('kind')}>
        <option value="">All kinds${counted('')}</option>
        ${offered.map(([kind, name]) => html`<option key=${kind} value=${kind}>${name}${counted(kind)}</option>`)}
      </select>
      <select aria-label="Open or dismissed" value=${filter.dismissed ? 'dismissed' : ''} onChange=${set('show')}>
        <option value="">Open</option>
        <option value="dismissed">Dismissed</option>
      </select>
    </div>`;
}

/** @param {{filter: Filter}} props */
function Nothing({ filter: { kind, dismissed, offset } }) {
  if (offset) return html`<${Empty} icon="review" title="No more findings">You have reached the end of the list.<//>`;
  if (kind) return html`<${Empty} icon="review" title="None of this kind"><a href=${hrefWith({ kind: '' })}>Show all kinds</a><//>`;
  if (dismissed) return html`
    <${Empty} icon="review" title="Nothing is dismissed">What you or an agent leave as it is shows here, and can be taken back.<//>`;
  return html`<${Empty} icon="review" title="Nothing looks wrong">Contradictions, duplicates and loose ends will show here as the memory grows.<//>`;
}

/** @param {Props} props */
function FindingsPager({ board: { shown, total, nextOffset, catchUp }, filter: { offset } }) {
  const more = shown.isLast ? 0 : total - nextOffset;
  if (offset === 0 && more <= 0) return null;
  const next = () => nextOffset === offset ? catchUp() : go(hrefWith({ skip: nextOffset }));
  const previous = offset > 0 && hrefWith({ skip: Math.max(0, Math.min(offset, total) - pageSize) });
  return html`
    <${Pager} previous=${previous} onNext=${more > 0 && next}>
      ${more > 0 && html`<span>${more.toLocaleString('en')} more</span>`}
    <//>`;
}
