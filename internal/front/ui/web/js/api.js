// Requests to the server, and the token that they need.

/** An answer that says no. Any other error means that there was no answer. */
export class Refusal extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** Reads or writes a setting that all tabs share. Where the browser forbids storage, it lasts as long as the page. */
export function setting(name, value) {
  if (value !== undefined) unsaved.set(name, value);
  try {
    if (value !== undefined) localStorage.setItem(name, value);
    return localStorage.getItem(name);
  } catch {
    return unsaved.get(name);
  }
}
const unsaved = new Map();

/** Moves a token out of the address, so that a copied link does not carry it. Reports whether there was one. */
export function takeToken() {
  const token = /^#token=(\w+)$/.exec(location.hash)?.[1];
  if (!token) return false;
  setting('token', token);
  history.replaceState(null, '', '#/');
  return true;
}

// A page keeps the token that it began with: its cursor would mean nothing to a later server on the same port.
takeToken();
const token = setting('token');

/** Gets a path, or posts the body to it. */
export async function request(path, { body, signal }) {
  const response = await fetch(`/api/${path}`, {
    method: body ? 'POST' : 'GET',
    headers: { Authorization: `Bearer ${token}`, ...body && { 'Content-Type': 'application/json' } },
    body: JSON.stringify(body),
    signal,
  });
  const answer = await response.json();
  if (!response.ok) throw new Refusal(response.status, answer.message);
  return answer;
}
