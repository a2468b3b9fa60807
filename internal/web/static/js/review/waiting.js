// The agents' requests for approval, as the server has them now.
import { call } from '../api.js';
import { useLoad } from '../load.js';
import { session } from '../session.js';
import { useStore } from '../store.js';
/** @import { PlanningRequest } from 'calls' */

/**
 * why says what has put it out of date.
 * @typedef {PlanningRequest & {why?: string}} Request
 */

/** A request makes no change to the memory, so no event tells of it. */
const askEvery = 3000;

export function useRequests() {
  const mayApprove = useStore(session)?.may_approve;
  return useLoad(async () => mayApprove ? listRequests() : [], [mayApprove], { every: askEvery });
}

/** @returns {Promise<Request[]>} */
async function listRequests() {
  const { requests, denied = [], outdated = [] } = await call('approvals', {});
  return [...requests.filter(isWaiting), ...requests.filter(request => request.approved), ...denied, ...outdated];
}

/** @param {Request} request */
export const isWaiting = request => !request.approved && !request.denied && !request.why;

/**
 * An agent that has used its approval may ask the same again, and that is another request.
 * @param {Request} request
 */
export const keyOfRequest = request => `${request.terms} ${request.asked}`;

/** How many requests wait for the person. Findings hold no agent up, and to count them takes a scan of the whole memory. */
export const useWaiting = () => useRequests().data?.filter(isWaiting).length ?? 0;
