// The shapes of the server's replies, for type checkers. The browser never loads this file.

/** @typedef {Record<string, unknown>} Properties */
/** @typedef {{valid_from?: string, valid_to?: string}} Span */
/** @typedef {{id: string, type: string, text?: string}} Mention */
/** @typedef {Span & {id: string, type: string, labels: string, properties: Properties, status?: string, about?: string[], contradicts?: string[]}} Node */
/** @typedef {Span & {id: string, type: string, source_id: string, target_id: string, properties?: Properties}} Edge */
/** @typedef {{nodes: (Mention & {links: number})[], edges: Edge[], has_more: boolean, first_stored?: string, first_date?: string}} Excerpt */
/** @typedef {{id: string, role: string, at: string, text: string}} Message */
/** @typedef {{label: string, size: number, key_members: Mention[]}} Community */
/** @typedef {{type: string, count: number}} TypeCount */
/** @typedef {{nodes: number, edges: number, chats?: number, node_types: TypeCount[], edge_types: TypeCount[], communities: Community[], newest_unlinked?: Mention[]}} Overview */
/** @typedef {{change: number, at: string, client: string, op: string, summary: string, ids: string[], undone_by?: number, item?: {before: unknown, after: unknown}}} Change */
/** @typedef {{id: string, kind: string, node_ids: string[], score: number, reason: string, fix: {tool: string, args: Properties}}} Finding */
/** @typedef {{id: string, question: string, client: string, expires: string, approved: boolean, terms: string}} Approval */
/** @typedef {{signed_in: boolean, rights: 'none'|'read'|'write', token_required: boolean, may_approve: boolean}} Session */
/** @typedef {{label: string, key?: string, run: () => unknown}} Command */
/** @typedef {globalThis.Node|string|number|false|null|undefined} Child */

export {};
