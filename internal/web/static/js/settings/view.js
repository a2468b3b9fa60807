// The settings: how large the memory is, who uses it, and how it is kept.
import { href } from '../address.js';
import { call, changed } from '../api.js';
import { openEraseText } from '../confirm/dialogs.js';
import { count, moment, size } from '../format.js';
import { useLoad } from '../load.js';
import { Button } from '../parts/button.js';
import { Heading } from '../parts/layout.js';
import { loaded } from '../parts/states.js';
import { toast } from '../parts/toast.js';
import { memoryName, session, useMayEdit } from '../session.js';
import { html } from '../ui.js';
import { Clients } from './clients.js';
import { Command, Section } from './section.js';
import { ServerDetails, openSignOut } from './server.js';
import { UpkeepAndDecay } from './upkeep.js';
/** @import { HttpserverStatusReply, KeptBackup } from 'calls' */
/** @typedef {{status: HttpserverStatusReply}} WithStatus */

export function Settings() {
  const load = useLoad(() => call('server_status', {}), [], { every: 5000 });
  const mayErase = useMayEdit() && session.value?.may_approve;
  return html`
    <div class="sheet">
      <${Heading} title="Settings" purpose="Who uses this memory, and how it is kept.">
        ${session.value?.token_required && html`<${Button} onClick=${openSignOut}>Sign out<//>`}
      <//>
      ${loaded(load, status => html`
        <${Size} status=${status} />
        <${Clients} status=${status} />
        <${Meaning} status=${status} />
        <${Backups} status=${status} />
        <${UpkeepAndDecay} />
        ${mayErase && html`
          <${Section} title="Erase a secret"
            purpose="If a password or a private detail got in, erase it wherever it stands, also from the history and the automatic backups."
            aside=${html`<${Button} kind="danger" onClick=${() => openEraseText()}>Erase a text everywhere<//>`} />`}
        <${ServerDetails} status=${status} />`)}
    </div>`;
}

const classes = ['fact', 'thing', 'note', 'chat'];

/** The totals are those of the lists that they lead to. */
const countClasses = () => Promise.all(classes.map(async noun => (await call('browse', { classes: [noun], limit: 1 })).total ?? 0));

/** @param {WithStatus} props */
function Size({ status: { memory, counts } }) {
  // The figures take their room before they are known, so that the buttons below don't move.
  const totals = useLoad(countClasses, []).data ?? [];
  const place = memory.bytes === undefined ? 'Kept in PostgreSQL' : `${size(memory.bytes)} on disk`;
  return html`
    <${Section} title=${`The memory “${memoryName()}”`} purpose=${`${place}, with a history of ${count(counts.changes, 'change')}.`}>
      <div class="figures">
        ${classes.map((noun, i) => html`
          <a href=${href(`${noun}s`, { project: '', valid_at: '', known_at: '' })}>
            <strong>${totals[i]?.toLocaleString('en') ?? '…'}</strong> ${totals[i] === 1 ? noun : `${noun}s`}
          </a>`)}
      </div>
      ${memory.path && html`<p class="quiet"><code>${memory.path}</code></p>`}
    <//>`;
}

/** @param {WithStatus} props */
function Meaning({ status: { embeddings: model, memory } }) {
  const state = model.state ?? 'failing';
  const command = html`run <${Command} words="embed setup" flag=${memory.flag} />`;
  const howToStart = session.value?.opened_by === 'agent' ? html`see Loregraph’s settings in your assistant, or ${command}` : command;
  const words = {
    off: ['Off', html`Search goes by words alone. To turn this on, ${howToStart}.`],
    downloading: ['Starting', `The model is being downloaded: ${size(model.downloaded ?? 0)} so far.`],
    loading: ['Starting', 'The model is loading.'],
    filling: ['On', `${count(model.pending ?? 0, 'item')} still to be read. Until then they are found by their words.`],
    ready: ['On', model.model ? `It uses the model ${model.model}.` : ''],
    failing: ['Not working', 'Search goes by words alone for now.'],
  };
  const [tag, sentence] = words[state];
  const tone = { off: '', downloading: 'accent', loading: 'accent', filling: 'good', ready: 'good', failing: 'bad' }[state];
  const problem = model.problem || model.error?.message;
  return html`
    <${Section} title="Search by meaning" state=${html`<span class=${`tag ${tone}`}>${tag}</span>`}
      purpose="Finds “the car needs tyres” when you ask for “automobile”.">
      ${sentence && html`<p>${sentence}</p>`}
      ${problem && html`<p class="quiet">${problem}</p>`}
    <//>`;
}

/** @type {Record<string, string>} */
const backupReasons = {
  'daily': 'Daily',
  'before-edits': 'You asked for it',
  'before-migration': 'Before a change of the schema',
  'before-upgrade': 'Before an upgrade',
  'before-restore': 'Before a restore',
};

async function backUp() {
  const { bytes } = await call('backup_now', {});
  changed();
  toast(`Made a backup of ${size(bytes)}.`);
}

/** @param {WithStatus} props */
function Backups({ status: { backups, memory } }) {
  const mayEdit = useMayEdit();
  const shown = 3;
  if (memory.bytes === undefined) {
    return html`
      <${Section} title="Backups" purpose="A memory in PostgreSQL gets no automatic backups.">
        <p>Use the database’s own, or run <${Command} words="backup FILE" flag=${memory.flag} />.</p>
      <//>`;
  }
  return html`
    <${Section} title="Backups" purpose="One is made each day on which the memory has changed, and the latest seven are kept."
      aside=${mayEdit && html`<${Button} onClick=${backUp}>Back up now<//>`}>
      ${backups.length ? html`<${BackupList} backups=${backups.slice(0, shown)} />` : html`<p class="quiet">There is none yet.</p>`}
      ${backups.length > shown && html`<details><summary>Older backups</summary><${BackupList} backups=${backups.slice(shown)} /></details>`}
      ${backups[0]?.path && html`<p class="quiet">To go back to one, run <${Command} words="restore FILE" flag=${memory.flag} />.</p>`}
    <//>`;
}

/** @param {{backups: KeptBackup[]}} props */
const BackupList = ({ backups }) => html`
  <ul class="lines">
    ${backups.map(backup => html`
      <li>
        <p class="spread"><span>${moment(backup.at)}</span><span class="quiet">${backupReasons[backup.reason]} · ${size(backup.bytes)}</span></p>
        ${backup.path && html`<p class="quiet"><code>${backup.path}</code></p>`}
      </li>`)}
  </ul>`;
