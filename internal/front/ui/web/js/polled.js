// What the server reads from the cluster on request. The page asks for it only while a view shows it.

import { request } from './api.js';
import { redraw } from './redraw.js';

const timeout = 10_000;
const answers = new Map();

/** Returns {value} or {error}, or neither at first, and asks again once the answer is older than `every`. */
export function polled(path, every) {
  if (!answers.has(path)) answers.set(path, { at: 0 });
  const answer = answers.get(path);
  const age = Date.now() - answer.at;
  if (!answer.loading && age > every) load(path, answer);
  // An answer from an earlier visit must not pass for the present.
  return age > every + timeout ? {} : answer;
}

async function load(path, old) {
  old.loading = true;
  const answer = await request(path, { signal: AbortSignal.timeout(timeout) }).then(value => ({ value }), error => ({ error }));
  answers.set(path, { ...answer, at: Date.now() });
  redraw();
}
