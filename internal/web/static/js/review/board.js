// Holds the cards of Review still. Unlike a steady list, it also keeps each card's content as it
// was first shown: an answer must be to what the person has read.
import { call } from '../api.js';
import { useLoad } from '../load.js';
import { useRef, useState } from '../ui.js';
import { isWaiting, keyOfRequest, useRequests } from './waiting.js';
/** @import { DreamStanding, Question, ReviewReply } from 'calls' */
/** @import { Request } from './waiting.js' */

/** @typedef {{kind: string, dismissed: boolean, offset: number}} Filter */
/**
 * The cards on show. They are taken anew when generation changes. isLast says that no page followed.
 * @typedef {{generation: string, requests?: Request[], questions?: Question[], isLast?: boolean}} Shown
 */

export const pageSize = 10;

/** @param {Filter} filter */
export function useBoard(filter) {
  const [catchUps, setCatchUps] = useState(0);
  const kept = useRef(/** @type {Shown} */ ({ generation: '' }));
  const requests = useRequests();
  const review = useLoad(() => call('review', { ...filter, limit: pageSize, shown: kept.current.questions?.map(({ id }) => id) }), [filter]);
  const generation = `${catchUps} ${review.key}`;
  // With no card on show there is nothing to move.
  const isBlank = kept.current.requests?.length === 0 && kept.current.questions?.length === 0;
  if (kept.current.generation !== generation || isBlank) kept.current = { generation };
  const shown = kept.current;
  const total = totalOf(review.data, filter.kind);
  shown.requests ??= requests.error ? [] : requests.data?.filter(request => !request.why);
  if (review.data && !shown.questions) {
    shown.questions = review.data.questions;
    shown.isLast = total <= filter.offset + pageSize;
  }

  const standings = standingsOf(review.data, filter.dismissed);
  const shownKeys = new Set(shown.requests?.map(keyOfRequest));
  const newRequests = requests.data?.filter(request => isWaiting(request) && !shownKeys.has(keyOfRequest(request))) ?? [];
  const newQuestions = review.data?.questions.filter(question => isNew(question, shown)) ?? [];
  return {
    shown,
    requests,
    review,
    standings,
    total,
    waiting: newRequests.length + newQuestions.length,
    /** Those that were settled have left the list, so the next page starts that much earlier. */
    nextOffset: filter.offset + (shown.questions?.filter(({ id }) => standings.get(id)?.dismissed === filter.dismissed).length ?? 0),
    catchUp() {
      setCatchUps(catchUps + 1);
      scrollTo(0, 0);
      document.querySelector('main')?.focus({ preventScroll: true });
    },
  };
}

/** @param {ReviewReply|undefined} reply @param {string} kind */
export const totalOf = (reply, kind) => Object.entries(reply?.counts ?? {}).reduce((sum, [name, n]) => !kind || name === kind ? sum + n : sum, 0);

/** @param {ReviewReply|undefined} reply @param {boolean} dismissed @returns {Map<string, DreamStanding>} */
function standingsOf(reply, dismissed) {
  const listed = reply?.questions.map(({ id, version }) => ({ id, version, dismissed })) ?? [];
  return new Map([...listed, ...reply?.shown ?? []].map(standing => [standing.id, standing]));
}

/**
 * One that has only moved up from the next page is not new.
 * @param {Question} question
 * @param {Shown} shown
 */
function isNew(question, { questions = [], isLast }) {
  const same = questions.find(({ id }) => id === question.id);
  if (same) return same.version !== question.version;
  const last = questions.at(-1);
  return isLast || !last || question.score > last.score || (question.score === last.score && question.id < last.id);
}
