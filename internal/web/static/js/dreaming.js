// The queue of findings, to accept or dismiss.
import { namesOf, tool } from './api.js';
import { button, byId, draw, empty, fill, h, nodeLink, quiet } from './dom.js';
import { clip, count, words } from './format.js';
import { show } from './json.js';
import { keepFresh } from './live.js';
import { state } from './state.js';
import { write } from './toast.js';
/** @import { Finding } from './types.js' */

const pageSize = 20, nodesNamed = 6;

/** @param {Finding} finding @param {Map<string, string>} names */
function findingCard({ id, kind, score, reason, node_ids: ids, fix }, names) {
  const isChat = kind === 'undistilled', mends = fix.tool !== 'dismiss' && !isChat;
  return h('article.card', {},
    h('div.row', {}, h('h3', {}, words(kind)), h('span.tag', { title: 'How sure and how pressing, from 0 to 1' }, `score ${Number(show(score)).toFixed(2)}`)),
    h('p', {}, reason),
    ids.length > 0 && h('p', {}, ids.slice(0, nodesNamed).map((node, i) => [i > 0 && ' · ', nodeLink(node, clip(names.get(node) ?? node, 60))])),
    isChat && quiet('An agent distils it when you ask it to tidy your memory.'),
    mends && h('details', {}, h('summary', {}, `The mend: ${words(fix.tool)}`), h('pre', {}, fix.args.yaml ?? JSON.stringify(fix.args, null, 2))),
    state.writes && h('div.buttons', {},
      mends && button('Accept', () => write(fix.tool, fix.args, 'Mended.'), 'primary'),
      button('Dismiss', () => write('dismiss', { id }, isChat ? 'Dismissed, unless the chat goes on.' : 'Dismissed, until its nodes change.'))));
}

export function startDreaming() {
  const list = h('div.stack', { tabIndex: -1 }, quiet('Looking through the memory…'));
  const kind = h('select', { ariaLabel: 'Kind of finding' });
  let offset = 0;
  const turnTo = place => {
    offset = Math.max(0, place);
    return refresh();
  };
  const refresh = keepFresh('dreaming', async () => {
    const { findings: counted, open, undistilled_chats: undistilled } = await tool('checkup');
    const kinds = undistilled ? { ...counted, undistilled } : counted;
    const chosen = kinds[kind.value] ? kind.value : '', total = chosen ? kinds[chosen] : open;
    if (offset >= total) offset = 0;
    draw(kind, kinds, () => [h('option', { value: '' }, `All kinds (${open})`),
      ...Object.entries(kinds).map(([value, n]) => n > 0 && h('option', { value, selected: value === chosen }, `${words(value)} (${n})`))]);
    const { findings = [], has_more: more } = await tool('dreaming', { focus: 'issues', kind: chosen, limit: pageSize, offset });
    const names = await namesOf(findings.flatMap(f => f.node_ids.slice(0, nodesNamed)));
    draw(list, [findings, total, [...names]], () => findings.length ? [
      ...findings.map(finding => findingCard(finding, names)),
      h('div.buttons', {}, offset > 0 && button('Previous', () => turnTo(offset - pageSize)), more && button('Next', () => turnTo(offset + findings.length)),
        quiet(`${offset + 1} to ${offset + findings.length} of ${count(total, 'finding')}`)),
    ] : empty('Nothing to tidy', 'Duplicates, contradictions and loose ends will show here as the memory grows.'));
  });
  kind.onchange = () => turnTo(0);
  fill(byId('dreaming'), h('header.row', {}, h('div', {}, h('h1', {}, 'Dreaming'), h('p', {}, 'What looks untidy, the most pressing first. Every mend can be undone.')), kind), list);
}
