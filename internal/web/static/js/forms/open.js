// Opens a form on the present values, and opens it again after a reload.
import { call } from '../api.js';
import { hasDraft } from '../drafts.js';
import { openDialog } from '../parts/dialog.js';
import { toast } from '../parts/toast.js';
import { mayEdit } from '../session.js';
import { html, useLayoutEffect } from '../ui.js';
import { FactForm } from './fact.js';
import { LinkForm } from './link.js';
import { ThingForm, TitleForm } from './thing.js';
import { versionOf } from './version.js';
/** @import { Opening } from './form.js' */
/** @import { Fields } from './version.js' */

const forms = { fact: FactForm, thing: ThingForm, title: TitleForm, link: LinkForm };

/**
 * With no id the form adds an item, and starts from preset.
 * @typedef {{form: keyof typeof forms, id?: string, preset?: Fields}} Subject
 */

const onShow = 'open-form';

/** @param {Subject} subject */
export async function openForm(subject) {
  const { form, id = '', preset = {} } = subject;
  const [values, types] = await Promise.all([call('form_values', { id, edge: form === 'link' }), call('form_types', {})]);
  const present = versionOf(values);
  const name = `${form}:${id || JSON.stringify(preset)}`;
  if (id && !present.id && !hasDraft(name)) return toast('That is no longer in the memory. Activity shows what became of it.');
  if (document.querySelector('dialog .form')) return; // it was asked for twice while it loaded
  const opening = { name, types, base: { ...present, fields: { ...present.fields, ...preset } }, reopen: () => openForm(subject) };
  openDialog(close => html`<${Remembered} subject=${subject} opening=${{ ...opening, close }} />`);
}

/** @param {{subject: Subject, opening: Opening}} props */
function Remembered({ subject, opening }) {
  useLayoutEffect(() => {
    sessionStorage.setItem(onShow, JSON.stringify(subject));
    return () => sessionStorage.removeItem(onShow);
  }, []);
  return html`<${forms[subject.form]} ...${opening} />`;
}

/** Opens the form that was on show when this tab was reloaded. */
export async function reopenForm() {
  const subject = sessionStorage.getItem(onShow);
  sessionStorage.removeItem(onShow);
  if (subject && mayEdit()) await openForm(JSON.parse(subject));
}
