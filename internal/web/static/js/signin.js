// The way in: a token for a server that has one, and else how to get a link.
import { Failure, request } from './api.js';
import { explain } from './problems.js';
import { checkSession, session } from './session.js';
import { html, useEffect, useState } from './ui.js';

export function SignIn() {
  const openedBy = session.value?.opened_by;
  const [linkFailed] = useState(location.search.includes('signin=expired'));
  // A link opens a tab of its own. This one then carries on too.
  useEffect(() => {
    const every = 2000;
    const timer = setInterval(() => document.hidden || checkSession().catch(() => {}), every);
    document.title = 'Sign in · Loregraph';
    return () => clearInterval(timer);
  }, []);
  return html`
    <main class="gate">
      <div class="card">
        <p class="brand"><img src="icon.svg" alt="" width="24" height="24" />Loregraph</p>
        <h1>${openedBy ? 'You need a new link' : 'Sign in'}</h1>
        ${linkFailed && html`<p class="notice warn">That link was used already, or has expired. Each works once, within 15 minutes.</p>`}
        ${openedBy === 'agent' && html`<p>Tell your assistant: <strong>“Open my memory page.”</strong></p>`}
        ${openedBy === 'command' && html`<p>Run <code>loregraph ui</code> in a terminal, as you did before. It opens this page, and signs you in.</p>`}
        ${openedBy ? html`<p class="quiet">This keeps your memory from other programs and accounts on this computer.</p>` : html`<${TokenForm} />`}
      </div>
    </main>`;
}

function TokenForm() {
  const [problem, setProblem] = useState('');
  /** @param {SubmitEvent & {currentTarget: HTMLFormElement}} event */
  async function submit(event) {
    event.preventDefault();
    try {
      await request('POST', 'session', { token: new FormData(event.currentTarget).get('token') });
      await checkSession();
    } catch (error) {
      const isWrong = error instanceof Failure && error.code === 'unauthorized';
      setProblem(isWrong ? 'That token is wrong.' : explain(error));
    }
  }
  return html`
    <form class="stack" onSubmit=${submit}>
      <label>
        Token
        <input id="token" name="token" type="password" autocomplete="current-password" required autofocus />
        <small>Whoever runs this server has it. The server said where it is kept when it started.</small>
      </label>
      <p class="problem" role="alert">${problem}</p>
      <button class="primary">Sign in</button>
    </form>`;
}
