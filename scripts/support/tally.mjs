/**
 * Turns the runners' JSON reports into one list of outcomes.
 *
 * @typedef {{ file: string, title: string, status: 'passed' | 'failed' | 'skipped', project?: string }} Outcome
 */

/** @returns {Outcome[]} */
export function readVitest(report) {
  return report.testResults.flatMap(({ name: file, status, assertionResults }) => {
    const outcomes = assertionResults.map((test) => ({
      file,
      title: test.fullName,
      status: ['passed', 'failed'].includes(test.status) ? test.status : 'skipped',
    }));
    return status === 'failed' ? withFailure(outcomes, file, 'failed outside its tests') : outcomes;
  });
}

const PLAYWRIGHT_STATUS = { expected: 'passed', skipped: 'skipped' };

/** @returns {Outcome[]} */
export function readPlaywright({ suites = [], specs = [] }) {
  const own = specs.flatMap(({ file, title, tests }) =>
    tests.map((test) => ({
      file,
      title,
      project: test.projectName,
      status: PLAYWRIGHT_STATUS[test.status] ?? 'failed',
    })),
  );
  return [...own, ...suites.flatMap(readPlaywright)];
}

/**
 * Counts a failure that no test owns, such as a file that did not load, so that it cannot total to 0.
 * @param {Outcome[]} outcomes
 * @returns {Outcome[]}
 */
export function withFailure(outcomes, file, title) {
  if (outcomes.some(({ status }) => status === 'failed')) return outcomes;
  return [...outcomes, { file, title, status: 'failed' }];
}

/**
 * Fails every skipped test, except where this machine lacks what no script can install.
 * @param {Outcome[]} outcomes
 * @returns {Outcome[]}
 */
export function forbidSkips(outcomes, { canRunElectron, hasSharedFolder }) {
  const isExcused = ({ project, file }) =>
    (project === 'electron' && !canRunElectron) ||
    (/\.shared\.(test|spec)\.ts$/.test(file) && !hasSharedFolder);
  return outcomes.map((outcome) =>
    outcome.status === 'skipped' && !isExcused(outcome)
      ? { ...outcome, title: `${outcome.title} (skipped, but required here)`, status: 'failed' }
      : outcome,
  );
}

/** @param {Outcome[]} outcomes */
export function summarise(outcomes) {
  return ['passed', 'failed', 'skipped']
    .map((status) => `${outcomes.filter((outcome) => outcome.status === status).length} ${status}`)
    .join(', ');
}
