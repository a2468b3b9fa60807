// What all forms share: the draft, errors beside their fields, and conflicts.
import { hasUnseenConsequences } from '../confirm/consequences.js';
import { useDraft } from '../drafts.js';
import { count } from '../format.js';
import { Button } from '../parts/button.js';
import { Dialog } from '../parts/dialog.js';
import { toast } from '../parts/toast.js';
import { explain, wrongField } from '../problems.js';
import { html, useLayoutEffect, useRef, useState } from '../ui.js';
import { ConflictPanel, isOutdated, readConflict } from './conflict.js';
import { FieldError } from './request.js';
import { isUntouched, textOf, withTyped } from './version.js';
/** @import { FormTypesReply } from 'calls' */
/** @import { Content } from '../ui.js' */
/** @import { Conflict } from './conflict.js' */
/** @import { Draft, Fields, Version } from './version.js' */

/**
 * What opens a form gives it this. name is that of its draft.
 * @typedef {{name: string, base: Version, types: FormTypesReply, close: () => void, reopen: () => unknown}} Opening
 */
/** @typedef {ReturnType<typeof useForm>} Form */

/**
 * A restored draft keeps the version that it was typed over, so that it conflicts with what has been written since.
 * @param {Opening} opening
 */
export function useForm(opening) {
  const kept = useDraft(opening.name, /** @type {Draft} */ ({ base: opening.base, typed: {} }));
  const [error, setError] = useState(/** @type {{field: string, text: string}|undefined} */ (undefined));
  return {
    opening, kept, error, setError,
    draft: kept.value,
    text: (/** @type {string} */ name) => textOf(kept.value, name),
    /** @param {Fields} fields */
    set(fields) {
      setError(undefined);
      kept.set(withTyped(kept.value, fields));
    },
  };
}

/** @param {string[]|undefined} ids @param {string} noun */
export const whatEnded = (ids, noun) => ids?.length ? [`That ended ${count(ids.length, `other ${noun}`)}.`] : [];

/**
 * @param {{form: Form, title: string, action: string, save: (draft: Draft) => Promise<void>, isEdge?: boolean, disabled?: boolean,
 *   canAdd?: boolean, lostIfNew?: string[], children?: Content}} props
 */
export function FormDialog({ form, title, action, save, isEdge = false, disabled, canAdd, lostIfNew, children }) {
  const { kept, opening } = form;
  const body = useRef(/** @type {HTMLElement|null} */ (null));
  const [conflict, setConflict] = useState(/** @type {Conflict|undefined} */ (undefined));
  const [problem, setProblem] = useState('');
  useLayoutEffect(() => {
    if (kept.restored && isUntouched(form.draft)) kept.drop();
    const first = body.current?.querySelector(form.draft.base.id ? 'textarea, input' : 'textarea, input, select');
    if (first instanceof HTMLElement) first.focus();
  }, []);
  useLayoutEffect(() => body.current?.querySelector(':scope > .problem')?.scrollIntoView({ block: 'center' }), [problem]);

  /** @param {unknown} error */
  function showError(error) {
    const field = error instanceof FieldError ? error.field : wrongField(error) ?? '';
    const control = body.current?.querySelector(`[name="${CSS.escape(field)}"]`);
    if (!body.current) {
      const reason = isOutdated(error) ? 'It was changed meanwhile.' : explain(error);
      toast(`Not saved. ${reason} What you typed is kept.`, { label: 'Open it again', run: opening.reopen });
    } else if (control instanceof HTMLElement) {
      form.setError({ field, text: explain(error) });
      control.closest('details')?.setAttribute('open', '');
      control.focus();
    } else {
      setProblem(explain(error));
    }
  }

  /** @param {Draft} draft */
  async function submit(draft) {
    setProblem('');
    if (await hasUnseenConsequences()) {
      setProblem(`Nothing is saved yet, since it would also do what is shown above. If you mean that, choose ${action} again.`);
      return false;
    }
    try {
      if (!draft.base.id || !isUntouched(draft)) await save(draft);
      discard();
    } catch (error) {
      const found = isOutdated(error) && await readConflict(draft.base, isEdge, error);
      if (found && body.current) setConflict(found);
      else showError(error);
    }
    return false;
  }

  function discard() {
    kept.drop();
    opening.close();
  }

  /**
   * @param {Draft|undefined} draft What is left of the person's version.
   * @param {boolean} saves
   */
  async function resolve(draft, saves) {
    if (!draft || (isUntouched(draft) && draft.base.id)) return discard();
    kept.set(draft);
    setConflict(undefined);
    body.current?.focus();
    if (saves) await submit(draft);
  }

  return html`
    <${Dialog} title=${title} action=${action} disabled=${disabled || conflict !== undefined}
      onSubmit=${() => submit(form.draft)} onClose=${opening.close}>
      <div ref=${body} class="stack form" tabindex="-1">
        ${conflict && html`<${ConflictPanel} conflict=${conflict} draft=${form.draft} canAdd=${canAdd} lostIfNew=${lostIfNew} resolve=${resolve} />`}
        ${kept.restored && !conflict && html`
          <div class="notice">
            <p>This is what you typed earlier and did not save.</p>
            <${Button} kind="small" onClick=${kept.drop}>Start over<//>
          </div>`}
        ${children}
        ${problem && html`<p class="problem" role="alert">${problem}</p>`}
      </div>
    <//>`;
}
