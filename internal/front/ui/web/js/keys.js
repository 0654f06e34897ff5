// The keyboard: shortcuts, and the arrow keys in the history's grid.

import { href } from './route.js';

export const tabs = [['', 'Queues'], ['history', 'History'], ['sequences', 'Sequences'], ['policies', 'Policies'], ['deployed', 'Deployed']];

export function onShortcut(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.closest('input, select, dialog')) return;
  const tab = tabs[event.key - 1];
  const search = document.querySelector('input[type=search]');
  if (tab) {
    location.hash = href(tab[0]);
  } else if (event.key === '/' && search) {
    event.preventDefault();
    search.focus();
  }
}

/** Left and right go along a row. Up and down go to the link that is nearest in the next one. */
export function onGridKey(event) {
  const row = event.target.closest('.grid-row');
  if (!row || event.altKey || event.metaKey) return;
  const linksOf = element => element?.matches('.grid-row') ? [...element.querySelectorAll('a')] : [];
  const links = linksOf(row);
  const distance = link => Math.abs(link.getBoundingClientRect().left - event.target.getBoundingClientRect().left);
  const nearest = other => linksOf(other).sort((a, b) => distance(a) - distance(b))[0];
  const move = {
    ArrowLeft: () => links[links.indexOf(event.target) - 1],
    ArrowRight: () => links[links.indexOf(event.target) + 1],
    ArrowUp: () => nearest(row.previousElementSibling),
    ArrowDown: () => nearest(row.nextElementSibling),
    Home: () => links[0],
    End: () => links.at(-1),
  }[event.key];
  if (move) {
    event.preventDefault();
    move()?.focus();
  }
}
