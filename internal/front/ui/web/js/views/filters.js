// The filters of the history and of the list of sequences.

import { h } from '../dom.js';
import { dateClock } from '../format.js';
import { defaultRange, outcomeFilters, ranges } from '../history.js';
import { href, hrefWith, route } from '../route.js';
import { empty, menu, searchBox } from './parts.js';

const firstPage = { page: '', apps: '' };

const chip = (text, changes) => h('a.chip', { href: hrefWith({ ...changes, ...firstPage }), 'aria-label': `Remove the filter ${text}` }, `${text} ✕`);

export const appFilter = query => query.only ? chip(query.only, { only: '' }) : searchBox('app', 'Application', query);

/** Without a period there is no choice of time. */
export function filters(query, period) {
  const range = ranges.has(query.range) ? query.range : defaultRange;
  return h('div.filters',
    appFilter(query),
    searchBox('user', 'User', query),
    menu('outcome', 'Outcome', new Map([['', { label: 'Any outcome' }], ...outcomeFilters]), query),
    period?.zoomed && chip(`${dateClock(period.from)} to ${dateClock(period.to)}`, { from: '', to: '' }),
    period && h('nav.segments', { 'aria-label': 'Period' }, [...ranges.keys()].map(name =>
      h('a', { href: hrefWith({ range: name, from: '', to: '', ...firstPage }), 'aria-current': !period.zoomed && name === range && 'true' }, name === 'all' ? 'All' : name))));
}

export const noMatch = noun => h('section.card', empty('search', `No ${noun} matches`, h('a', { href: href(route().path, { range: 'all' }) }, 'Clear the filters')));
