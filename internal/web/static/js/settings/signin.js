import { request } from '../api.js';
import { checkSession } from '../session.js';
import { html } from '../ui.js';

export function SignIn() {
  /** @param {SubmitEvent & {currentTarget: HTMLFormElement}} event */
  async function submit(event) {
    event.preventDefault();
    await request('POST', 'session', { token: new FormData(event.currentTarget).get('token') });
    await checkSession();
  }
  return html`<main><form class="card" onSubmit=${submit}><h1>Sign in</h1><label>Token <input id="token" name="token" type="password" /></label></form></main>`;
}
