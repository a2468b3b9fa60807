// The question before a deletion, which can be undone.
import { report } from '../activity/undo.js';
import { nounOf, quoted } from '../format.js';
import { Button } from '../parts/button.js';
import { Dialog } from '../parts/dialog.js';
import { html } from '../ui.js';
import { Effects } from './consequences.js';
import { openErase } from './erase.js';
import { usePreview } from './preview.js';
/** @import { Ref } from 'calls' */

/** @param {{of: Ref, close: () => void}} props */
export function DeleteDialog({ of, close }) {
  const preview = usePreview('delete_node', { id: of.id });

  async function remove() {
    const reply = await preview.confirm();
    report(`Deleted ${quoted(of.name)}.`, reply);
  }

  function eraseInstead() {
    close();
    openErase(of);
  }

  return html`
    <${Dialog} title=${`Delete this ${nounOf(of)}?`} action="Delete" danger disabled=${!preview.ready} onSubmit=${remove} onClose=${close}
      footer=${html`<${Button} kind="plain small" onClick=${eraseInstead}>Erase for good…<//>`}>
      <p class="opening" tabindex="-1" autofocus>
        You can undo this. The history keeps what is deleted, and your agents can read it there. If it holds a secret, erase it for good.
      </p>
      <${Effects} preview=${preview} />
    <//>`;
}
