// Names, dates and sizes, as people read them.

/** @param {string} text @param {number} most */
export const clip = (text, most) => text.length > most ? `${[...text].slice(0, most - 1).join('')}…` : text;

/** @param {string} name */
export const quoted = name => `“${clip(name.replace(/\s+/g, ' '), 60)}”`;

/** @param {string} name Such as works_on. */
export const words = name => name.replaceAll('_', ' ').trim();

/** @param {string} text */
export const capital = text => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {number} n @param {string} noun @param {string} [plural] */
export const count = (n, noun, plural = `${noun}s`) => `${n.toLocaleString('en')} ${n === 1 ? noun : plural}`;

/** @param {number} bytes */
export const size = bytes => bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;

/** @param {...unknown} notes */
export const dotted = (...notes) => notes.filter(Boolean).join(' · ');

/**
 * What a person calls a node: "person", "fact", "note".
 * @param {{type: string, class: string}} ref
 */
export const nounOf = ref => ref.class === 'thing' ? words(ref.type) : ref.class;

/** @type {Record<string, string>} */
const clientNames = {
  'page': 'You, on this page',
  'cli': 'The command line',
  'rest': 'A program',
  'unknown': 'An unnamed program',
  'upkeep': 'Upkeep',
  'schema file': 'An edit of the schema’s file',
  'loregraph': 'Loregraph',
  'claude-code': 'Claude Code',
  'claude-ai': 'Claude',
  'claude-desktop': 'Claude Desktop',
  'chat': 'An imported file',
  'chatgpt': 'ChatGPT',
  'codex': 'Codex',
  'codex-mcp-client': 'Codex',
  'gemini': 'Gemini CLI',
  'gemini-cli': 'Gemini CLI',
  'gemini-cli-mcp-client': 'Gemini CLI',
  'cursor': 'Cursor',
  'cursor-vscode': 'Cursor',
  'vscode': 'VS Code',
};

/** @param {string} client As the journal names it. */
export const clientName = client => Object.hasOwn(clientNames, client) ? clientNames[client] : client;

/**
 * Who answers in a chat. A chat from a plain file does not say.
 * @param {string} client
 */
export const assistantName = client => client && client !== 'chat' ? clientName(client) : 'The assistant';

/**
 * All the names that one client has in the journal and in chats.
 * @param {string} client
 */
export const clientsLike = client => [client, ...Object.keys(clientNames).filter(other => clientNames[other] === clientName(client))];

const oneDay = 86_400_000;

/**
 * 2025-03-01T00:00:00Z was most likely given as a bare date, so it shows as 1 March even where the clock said 28 February.
 * @param {string|number} time
 */
const isDayInUTC = time => new Date(time).getTime() % oneDay === 0;

/** @param {string|number} time A time, or a day such as 2025-03-01. */
export const day = time => new Date(time).toLocaleDateString(undefined, { dateStyle: 'medium', timeZone: isDayInUTC(time) ? 'UTC' : undefined });

/** @param {string|number} time */
export const moment = time => new Date(time).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });

/**
 * A date in words, or nothing if the text is not exactly a day, or a time with its zone.
 * @param {string} text
 */
export function dateIn(text) {
  const [, date, time] = /^(\d{4}-\d\d-\d\d)(T\d\d:\d\d[\d:.]*(?:Z|[+-]\d\d:\d\d))?$/.exec(text) ?? [];
  // A browser takes 30 February for a day in March.
  if (!date || Number.isNaN(Date.parse(text)) || !new Date(date).toISOString().startsWith(date)) return '';
  return time ? moment(text) : day(text);
}

/**
 * What the browser's clock shows at a time, as 2025-03-01T09:30:00.
 * @param {string|number} time
 */
export function onTheClock(time) {
  const at = new Date(time);
  return new Date(at.getTime() - at.getTimezoneOffset() * 60_000).toISOString().slice(0, 19);
}

/**
 * The day of a time, as 2025-03-01.
 * @param {string|number} time
 */
export const isoDay = time => isDayInUTC(time) ? new Date(time).toISOString().slice(0, 10) : onTheClock(time).slice(0, 10);

/**
 * How many days a time's day lies after today.
 * @param {string|number} time
 */
export const daysAhead = time => (Date.parse(isoDay(time)) - Date.parse(onTheClock(Date.now()).slice(0, 10))) / oneDay;

/**
 * "today", "tomorrow" or "3 days ago" within a week, and else the date.
 * @param {string|number} time
 */
export function nearDay(time) {
  const days = daysAhead(time);
  return Math.abs(days) < 7 ? new Intl.RelativeTimeFormat('en', { numeric: 'auto' }).format(days, 'day') : day(time);
}

/**
 * first_day and last_day come first: the server sets them where an event's instant suggests another day.
 * @param {{valid_from?: string, valid_to?: string, first_day?: string, last_day?: string}} span
 */
export function during(span) {
  const [from, to] = [span.first_day ?? span.valid_from, span.last_day ?? span.valid_to].map(time => time && day(time));
  if (from && to) return from === to ? from : `${from} to ${to}`;
  if (from) return `from ${from}`;
  return to ? `until ${to}` : '';
}
