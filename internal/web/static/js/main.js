// Starts the page.
import { onUndoKey } from './activity/undo.js';
import { address } from './address.js';
import { followErasures } from './confirm/erased.js';
import { dropOldDrafts } from './drafts.js';
import { reopenForm } from './forms/open.js';
import { exact } from './json.js';
import { onKey } from './keys.js';
import { IfOffered } from './memories.js';
import { Dialogs } from './parts/dialog.js';
import { Menu } from './parts/menu.js';
import { Toasts, complain, toast } from './parts/toast.js';
import { keepScrollPositions } from './scroll.js';
import { checkSession, session } from './session.js';
import { Shell } from './shell.js';
import { SignIn } from './signin.js';
import { useStore } from './store.js';
import { html, render } from './ui.js';
import { fetchOtherViews, fetchView } from './views.js';

function Page() {
  const now = useStore(session);
  return html`
    ${now && (now.signed_in ? html`<${IfOffered}><${Shell} /><${Dialogs} /><${Menu} /><//>` : html`<${SignIn} />`)}
    <${Toasts} />`;
}

addEventListener('unhandledrejection', event => complain(event.reason));
addEventListener('keydown', onKey);
addEventListener('keydown', onUndoKey);
keepScrollPositions();
dropOldDrafts();
followErasures();
render(html`<${Page} />`, /** @type {HTMLElement} */ (document.getElementById('page')));
if (!exact) toast('This browser rounds very long numbers. Update it before you edit one.');
await Promise.all([checkSession(), fetchView(address.value.view)]);
fetchOtherViews();
await reopenForm().catch(complain);
