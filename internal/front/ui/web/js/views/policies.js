// The policies, with where each Application stands.

import { h } from '../dom.js';
import { fullTime } from '../format.js';
import { find, live } from '../live.js';
import { polled } from '../polled.js';
import { runHref } from '../route.js';
import { appLink, badge, card, empty, paged, revisions, searchBox, table, tag } from './parts.js';
import { cause } from './tables.js';

/** From the most to the least in need of attention. */
const states = new Map([['Error', ['bad', 'cross']], ['Progressing', ['busy', 'spinner']], ['OutOfSync', ['warn', 'alert']], ['Synced', ['good', 'check']]]);
const rank = ({ state }) => [...states.keys()].indexOf(state);

export function policiesView(query) {
  const { value: policies, error } = polled('policies', 2000);
  const heading = h('div.heading', h('h1', 'Policies'), h('div.filters', searchBox('app', 'Application', query)));
  if (!policies && !error) return [heading, empty('spinner', 'Loading policies')];
  if (error) return [heading, h('section.card', empty('alert', 'The policies cannot be read', error.message))];
  if (!policies.length) return [heading, h('section.card', empty('clock', 'No policies yet', 'An ApplicationSyncPolicy creates runs on a new commit, on drift or on a schedule.'))];

  const wanted = entry => entry.name.includes(query.app?.trim().toLowerCase() ?? '');
  const matching = policies.filter(policy => !query.app || policy.status.applications?.some(wanted));
  const [some, pager] = paged(matching, 'page', 10);
  return [heading, pager, some.length ? some.map(policy => policyCard(policy, wanted)) : h('section.card', empty('search', 'No policy has such an Application'))];
}

function policyCard({ metadata: { namespace, name, uid }, spec, status }, wanted) {
  const entries = (status.applications ?? []).filter(wanted).toSorted((a, b) => rank(a) - rank(b));
  const [some, pager] = paged(entries, uid, 10);
  const { newRevision, drift, schedule } = spec.triggers;
  const tags = [
    newRevision && tag('new revision'), drift && tag('drift'),
    schedule && tag(schedule, status.nextScheduleTime && `Next at ${fullTime(status.nextScheduleTime)}`),
    spec.sequence && tag('sequence'), spec.update === 'Manual' && tag('manual'), spec.prune?.enabled && tag('prune'), spec.capture && tag('capture'),
  ];
  const idle = !status.progress || !status.applications || spec.suspend;
  return card(live.connection.namespace ? name : `${namespace}/${name}`,
    [h('span.line', tags), status.progress && h('span.totals', `${status.progress} synced`), pager],
    idle && h('div.notice', cause(status)),
    some.length > 0 && table([
      ['State', 'c-status', stateBadge],
      ['Application', 'c-name', entry => appLink(namespace, entry.name)],
      ['Why', 'c-text', entry => [cause(entry), entry.pendingPrunes?.slice(0, 5).map(pruneOf)]],
      ['Last synced', 'c-revision', entry => lastSynced(namespace, entry)],
    ], some, entry => entry.name));
}

function stateBadge({ state }) {
  const [tone, icon] = states.get(state) ?? ['quiet', 'question'];
  return badge({ tone, icon, label: state });
}

const pruneOf = ({ kind, name, deadline }) => h('div.cause', h('bdi', `${kind} ${name}`), ` may be pruned from ${fullTime(deadline)}`);

function lastSynced(namespace, { lastSyncedRevisions, lastSyncedRun }) {
  const run = find('sync', namespace, lastSyncedRun);
  return run ? h('a', { href: runHref(run) }, revisions(lastSyncedRevisions, 1)) : revisions(lastSyncedRevisions, 1);
}
