// The dialog that stands before every change. What it shows is fixed when it opens, so no live update can swap it.

import { Refusal, request } from './api.js';
import { h, patch } from './dom.js';
import { live } from './live.js';

const dialog = document.getElementById('confirm');

/** Asks, and on a yes posts the body to the path. A refusal stays on the screen. */
export function confirmChange({ title, content, yes, no, tone, path, body }) {
  let sending = false;
  const draw = problem => patch(dialog, [
    h('h2', { id: 'confirm-title' }, title),
    h('div.content', content),
    problem && h('p.notice.bad', { role: 'alert' }, problem),
    h('footer',
      h('span.muted', `As ${live.connection.user} on ${live.connection.cluster}`),
      h('button.button', { key: 'no', autofocus: true, disabled: sending, onclick: () => dialog.close() }, no),
      h('button.button', { key: 'yes', class: tone, disabled: sending, onclick: send }, sending ? 'Sending…' : yes)),
  ]);

  async function send() {
    sending = true;
    draw();
    let problem;
    try {
      await request(path, { body, signal: AbortSignal.timeout(40_000) });
    } catch (error) {
      problem = error instanceof Refusal ? error.message : 'kubectl syncjob ui did not answer. It may or may not have made the change.';
    }
    sending = false;
    draw(problem);
    if (!problem) return dialog.close();
    if (!dialog.open) dialog.showModal(); // A browser lets a second Escape through.
    dialog.querySelector('[autofocus]').focus();
  }

  // Closing would look like taking it back.
  dialog.oncancel = event => { if (sending) event.preventDefault(); };
  draw();
  dialog.showModal();
}
