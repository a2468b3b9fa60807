// Merging, with a choice of which one stays and of each value that differs.
import { report } from '../activity/undo.js';
import { address, href, replace } from '../address.js';
import { call } from '../api.js';
import { clientName, clip, count, day, dotted, during, nounOf, quoted } from '../format.js';
import { Picker } from '../lists/picker.js';
import { useLoad } from '../load.js';
import { Button } from '../parts/button.js';
import { Dialog } from '../parts/dialog.js';
import { TypeMark } from '../parts/layout.js';
import { loaded } from '../parts/states.js';
import { html, useId, useRef, useState } from '../ui.js';
import { Effects } from './consequences.js';
import { usePreview } from './preview.js';
/** @import { MergeRow, MergeSide, Ref } from 'calls' */

/** @typedef {ReturnType<typeof useMerge>} Merge */

/**
 * The one with the most facts and links, since agents know it best.
 * @param {MergeSide[]} sides
 */
const busiest = sides => sides.toSorted((a, b) => b.facts + b.links - a.facts - a.links)[0]?.card.id;

/**
 * Says how a side differs from what it was, if it does.
 * @param {MergeSide} was
 * @param {MergeSide} is
 */
function newsOf(was, is) {
  /** @param {number} more @param {string} noun */
  const gain = (more, noun) => more !== 0 && `${more > 0 ? 'gained' : 'lost'} ${count(Math.abs(more), noun)}`;
  const news = [
    gain(is.facts - was.facts, 'fact'),
    gain(is.links - was.links, 'link'),
    is.card.updated_at !== was.card.updated_at && 'was edited',
  ].filter(part => part !== false);
  return news.length > 0 ? [`${quoted(was.card.name)} ${new Intl.ListFormat('en').format(news)}.`] : [];
}

/** @param {string[]} ids */
function useMerge(ids) {
  const load = useLoad(() => call('merge_sides', { ids }), [ids], { live: false });
  const { sides = [], rows = [] } = load.data ?? {};
  const [chosenKeep, setKeep] = useState('');
  const [chosen, setChosen] = useState(/** @type {Map<string, string>} */ (new Map()));
  // A choice that the person has seen and left alone is theirs too, so it must not follow what agents write.
  const firstShown = useRef(sides);
  if (firstShown.current.length === 0) firstShown.current = sides;
  const keep = chosenKeep || busiest(firstShown.current);
  const news = sides.flatMap((side, i) => newsOf(firstShown.current[i], side)).join(' ');

  /**
   * The side whose value stays: the one that was chosen, or else the one that stays, if it has a value.
   * @param {MergeRow} row
   */
  function winner(row) {
    const holders = ids.filter((_, i) => row.values[i]);
    return [chosen.get(row.property), keep].find(id => id && holders.includes(id)) ?? holders[0];
  }

  const take = Object.fromEntries(rows.filter(row => row.conflict).map(row => [row.property, winner(row)]));
  const preview = usePreview('merge_choice', load.data && { keep, merge: ids.filter(id => id !== keep), take });

  async function run() {
    const reply = await preview.confirm().catch(error => {
      load.reload();
      throw error;
    });
    const names = sides.map(side => quoted(side.card.name));
    report(`Merged ${new Intl.ListFormat('en').format(names)}.`, reply);
    const { view, id, params } = address.value;
    if (ids.includes(id)) replace(href(view, params, reply.node.id));
  }

  const choose = (/** @type {MergeRow} */ row, /** @type {string} */ id) => setChosen(new Map(chosen).set(row.property, id));
  return { load, news, keep, setKeep, winner, choose, preview, run };
}

/** @param {{of: Ref, close: () => void}} props */
export function MergeDialog({ of, close }) {
  const [other, setOther] = useState(/** @type {Ref|undefined} */ (undefined));
  if (other) return html`<${MergeChoicesDialog} ids=${[of.id, other.id]} back=${() => setOther(undefined)} close=${close} />`;
  return html`
    <${Dialog} title=${`Merge this ${nounOf(of)}`} onSubmit=${() => false} onClose=${close}>
      <p>If “${of.name}” is in the memory twice, find the other one. You then choose what stays.</p>
      <${Picker} label="Merge it with" autofocus classes=${[of.class]} exclude=${[of.id]} onPick=${setOther} />
    <//>`;
}

/** @param {{ids: string[], back?: () => void, onDone?: () => void, close: () => void}} props */
export function MergeChoicesDialog({ ids, back, onDone, close }) {
  const merge = useMerge(ids);
  return html`
    <${Dialog} title=${ids.length === 2 ? 'Merge these two' : 'Merge these'} action="Merge" wide disabled=${!merge.preview.ready}
      onSubmit=${() => merge.run().then(onDone)} onClose=${close}
      footer=${back && html`<${Button} kind="plain small" icon="left" onClick=${back}>Pick another<//>`}>
      <p class="opening" tabindex="-1" autofocus>Their facts and links come together. You can undo this.</p>
      <${Choices} merge=${merge} />
    <//>`;
}

/** @param {{merge: Merge}} props */
function Choices({ merge }) {
  const group = useId();
  return loaded(merge.load, ({ sides, rows }) => html`
    <fieldset class="merge-row">
      <legend>Which one stays?</legend>
      <div class="merge-sides">
        ${sides.map(side => html`
          <label class="choice">
            <input type="radio" name=${group} checked=${side.card.id === merge.keep} onChange=${() => merge.setKeep(side.card.id)} />
            <${Side} side=${side} />
          </label>`)}
      </div>
    </fieldset>
    ${rows.filter(row => row.conflict).map(row => html`<${Conflict} key=${row.property} row=${row} sides=${sides} merge=${merge} />`)}
    <${Effects} preview=${merge.preview} />
    ${merge.news && html`<p class="notice warn">Since you opened this: ${merge.news} Your choices are as you left them.</p>`}`);
}

/** @param {{side: MergeSide}} props */
function Side({ side: { card, facts, links } }) {
  return html`
    <span>
      <strong>${card.name}</strong>
      <small><${TypeMark} of=${card} /> ${dotted(card.project && `in ${card.project.name}`, during(card))}</small>
      ${card.summary && html`<small>${clip(card.summary, 160)}</small>`}
      <small>${dotted(card.class !== 'fact' && count(facts, 'fact'), count(links, 'link'))}</small>
      <small>${dotted(`Added ${day(card.created_at)}`, card.client && clientName(card.client))}</small>
    </span>`;
}

/** @param {{row: MergeRow, sides: MergeSide[], merge: Merge}} props */
function Conflict({ row, sides, merge }) {
  const group = useId();
  /** @param {MergeSide} side @param {number} i */
  const option = ({ card }, i) => row.values[i]
    ? html`
      <label class="choice">
        <input type="radio" name=${group} checked=${merge.winner(row) === card.id} onChange=${() => merge.choose(row, card.id)} />
        <span>${row.values[i]}</span>
      </label>`
    : html`<span />`;
  return html`
    <fieldset class="merge-row">
      <legend>${row.name}</legend>
      <div class="merge-sides">${sides.map(option)}</div>
    </fieldset>`;
}
