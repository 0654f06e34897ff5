// Says how far a step is in each of its stages. A stage has passed only if the status holds the evidence.

import { duration, shortRevision } from '../format.js';
import { knownUntil } from '../live.js';
import { failed, finished, outcomeOf, outcomes, rollbackOutcome } from '../outcome.js';

const notReached = { ...outcomes.skipped, label: 'Not reached' };

/** Returns {name, outcome, text} for each stage that the step has, in order. */
export function stagesOf(step) {
  return [
    step.required && approval(step), step.writes && commit('Commit', step.writeBack, step), syncs(step), step.soakSeconds && soak(step),
    step.verify && checks(step), step.revert && commit('Revert', step.revert, step), rollback(step),
  ].filter(Boolean);
}

/** A step that succeeded and was then rolled back must not stay green. */
export const standingOf = step => step.phase === 'Succeeded' && rollback(step).outcome || outcomeOf(step);

/** A retry does not repeat the gates of a step that has succeeded, an unchanged step has passed them before, and a step without Applications has none. */
const waived = step => step.phase === 'Succeeded' && { outcome: outcomes.skipped, text: 'skipped' };

/** The outcome of a stage that the step has reached and not passed. */
const reached = step => finished(step) ? outcomeOf(step) : outcomes.running;

/** The controller counts a step's approvals only once it is reached. Until then, these are all who have given one. */
export const earlyApprovers = step => step.phase === 'Pending' && step.reason !== 'WaitingForApproval' && !step.approvedBy && step.approvers;

function approval(step) {
  const given = step.approvedBy?.length ?? 0;
  const stage = { name: 'Approval', outcome: notReached, text: `${given} of ${step.required}` };
  if (step.reason === 'WaitingForApproval') return { ...stage, outcome: outcomes.approval };
  if (earlyApprovers(step)) return { ...stage, text: `${step.approvers.length} of ${step.required} given` };
  if (step.reason === 'ApprovalTimeout') return { ...stage, outcome: outcomes.timedOut };
  return given >= step.required ? { ...stage, outcome: outcomes.succeeded } : { ...stage, ...waived(step) };
}

function commit(name, result, step) {
  if (!result) return { name, outcome: notReached, ...waived(step) };
  const words = { NoChange: 'no change', WaitingForMerge: 'not merged yet' };
  return { name, outcome: outcomeOf(result), text: result.commit ? shortRevision(result.commit) : words[result.reason] };
}

function syncs({ applications, dryRun }) {
  const begun = applications.filter(app => app.phase && app.phase !== 'Skipped');
  const done = applications.filter(app => app.phase === 'Succeeded').length;
  const bad = applications.filter(failed).length;
  let [outcome = notReached] = begun.map(app => outcomeOf({ ...app, dryRun })).sort((a, b) => a.rank - b.rank);
  if (done === begun.length && done > 0 && done < applications.length) outcome = { ...outcomes.pending, label: 'Not all synced' };
  return { name: 'Sync', outcome, text: `${done} of ${applications.length}${bad ? `, ${bad} failed` : ''}` };
}

function soak(step) {
  const length = step.soakSeconds * 1000;
  const stage = { name: 'Soak', outcome: notReached, text: duration(length) };
  if (step.soak?.passed) return { ...stage, outcome: outcomes.succeeded };
  if (!step.soak || waived(step)) return { ...stage, ...waived(step) };
  if (finished(step)) return { ...stage, outcome: reached(step) };
  const elapsed = Math.min(length, knownUntil() - Date.parse(step.soak.since));
  return { ...stage, outcome: reached(step), text: step.soak.healthy ? `${duration(elapsed)} of ${duration(length)}` : 'not Healthy' };
}

function checks(step) {
  const synced = step.applications.filter(app => app.phase === 'Succeeded');
  const passed = synced.reduce((sum, app) => sum + (app.verified ?? 0), 0);
  const begun = passed > 0 || step.checks || /^(Check|Verifying)/.test(step.reason);
  const total = step.verify.length * (begun ? synced : step.applications).length;
  const stage = { name: 'Checks', outcome: begun ? reached(step) : notReached, text: `${passed} of ${total}` };
  return passed > 0 && passed === total ? { ...stage, outcome: outcomes.succeeded } : { ...stage, ...waived(step) };
}

function rollback({ applications }) {
  const results = applications.map(app => app.rollback).filter(result => result && result !== 'Unchanged' && result !== 'Skipped');
  const back = results.filter(result => result === 'RolledBack').length;
  const state = back === results.length ? 'Complete' : results.some(result => result === 'Pending' || result === 'Running') ? 'Running' : 'Incomplete';
  return results.length > 0 && { name: 'Rolled back', outcome: rollbackOutcome(state), text: `${back} of ${results.length}` };
}
