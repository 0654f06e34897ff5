// Light or dark: the system's choice, until the user makes one.

import { setting } from './api.js';
import { redraw } from './redraw.js';

const system = matchMedia('(prefers-color-scheme: dark)');
const systemTheme = () => system.matches ? 'dark' : 'light';

export const theme = () => setting('theme') || systemTheme();

/** Switching back to the system's theme follows the system again. */
export function switchTheme() {
  const other = theme() === 'dark' ? 'light' : 'dark';
  setting('theme', other === systemTheme() ? '' : other);
  redraw();
}

system.addEventListener('change', redraw);
