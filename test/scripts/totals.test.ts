import { describe, expect, test } from 'vitest';
import { forbidSkips, readVitest, summarise } from '../../scripts/support/tally.mjs';
import { scratchProject } from './scratch-project.ts';

function vitestReport(statuses: string[], { name = 'log.test.ts', status = 'passed' } = {}) {
  const assertionResults = statuses.map((each) => ({ fullName: 'a unit test', status: each }));
  return { testResults: [{ name, status, assertionResults }] };
}

function playwrightReport(statusByProject: Record<string, string>) {
  const tests = Object.entries(statusByProject).map(([projectName, status]) => ({ projectName, status }));
  return { suites: [{ suites: [{ specs: [{ file: 'newcomer.spec.ts', title: 'a spec', tests }] }] }] };
}

function reporting(report: object, exitCode = 0) {
  return `fs.mkdirSync('.cache', { recursive: true });
    fs.writeFileSync('.cache/test-report.json', ${JSON.stringify(JSON.stringify(report))});
    process.exit(${exitCode});`;
}

describe('npm test', () => {
  const passing = {
    STUB_VITEST: reporting(vitestReport(['passed', 'passed', 'skipped'])),
    STUB_PLAYWRIGHT: reporting(playwrightReport({ browser: 'expected', electron: 'skipped' })),
  };

  test('prepares a fresh clone, and ends with the totals of both runners', async () => {
    const { code, steps, lines } = await scratchProject().run('test', passing);

    expect(steps).toEqual(['install', 'build', 'vitest', 'playwright']);
    expect([code, lines.at(-1)]).toEqual([0, '3 passed, 0 failed, 2 skipped']);
  });

  test.each([
    [
      'a failed test',
      { STUB_VITEST: reporting(vitestReport(['failed']), 1) },
      '1 passed, 1 failed, 1 skipped',
    ],
    [
      'an error outside any test',
      { STUB_VITEST: reporting(vitestReport(['passed']), 1) },
      '2 passed, 1 failed, 1 skipped',
    ],
    ['a runner that reports nothing', { STUB_PLAYWRIGHT: '' }, '2 passed, 1 failed, 1 skipped'],
    [
      'a skip where programs are required',
      { CORDWOOD_REQUIRE_PROGRAMS: '1' },
      '3 passed, 1 failed, 1 skipped',
    ],
  ])('fails on %s', async (_name, change, totals) => {
    const { code, lines } = await scratchProject().run('test', { ...passing, ...change });

    expect([code, lines.at(-1)]).toEqual([1, totals]);
  });
});

test('a file that does not load counts as a failure', () => {
  expect(summarise(readVitest(vitestReport([], { status: 'failed' })))).toBe('0 passed, 1 failed, 0 skipped');
});

test('a skip is excused only while what it needs is absent', () => {
  const skips = [
    ...readVitest(vitestReport(['skipped'], { name: 'samples.shared.test.ts' })),
    { file: 'newcomer.spec.ts', title: 'a spec', project: 'electron', status: 'skipped' as const },
  ];
  const statuses = (canRunElectron: boolean, hasSharedFolder: boolean) =>
    forbidSkips(skips, { canRunElectron, hasSharedFolder }).map(({ status }) => status);

  expect(statuses(false, true)).toEqual(['failed', 'skipped']);
  expect(statuses(true, false)).toEqual(['skipped', 'failed']);
});
