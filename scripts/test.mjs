/** `npm test`: every suite against a fresh build, then one line of totals. */
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { buildIfStale } from './support/bundles.mjs';
import { ensureDependencies } from './support/dependencies.mjs';
import { findRuntime, hasDisplay } from './support/electron-runtime.mjs';
import { commandScript, readJson, ROOT, runNode } from './support/project.mjs';
import { forbidSkips, readPlaywright, readVitest, summarise, withFailure } from './support/tally.mjs';

const REPORT = '.cache/test-report.json';

function runSuite(name, read, args, env) {
  rmSync(join(ROOT, REPORT), { force: true });
  const succeeded = runNode(args, env);
  if (!existsSync(join(ROOT, REPORT))) return withFailure([], name, 'wrote no report');
  const outcomes = read(readJson(REPORT));
  return succeeded ? outcomes : withFailure(outcomes, name, 'failed outside its tests');
}

ensureDependencies();
buildIfStale();

const vitest = [commandScript('vitest'), 'run', '--reporter=default', '--reporter=json'];
const playwright = [commandScript('@playwright/test', 'playwright'), 'test', '--reporter=list,json'];
let outcomes = [
  ...runSuite('Vitest', readVitest, [...vitest, `--outputFile.json=${REPORT}`]),
  ...runSuite('Playwright', readPlaywright, playwright, {
    PLAYWRIGHT_JSON_OUTPUT_FILE: join(ROOT, REPORT),
    // What it compiles under Node 24 keeps `using`, and its cache would hand that to Node 20.
    PWTEST_CACHE_DIR: join(ROOT, '.cache/playwright', process.version),
  }),
];

if (process.env.CORDWOOD_REQUIRE_PROGRAMS === '1') {
  outcomes = forbidSkips(outcomes, {
    canRunElectron: Boolean(findRuntime()) && hasDisplay(),
    hasSharedFolder: existsSync(join(ROOT, '../shared')),
  });
}

const failures = outcomes.filter(({ status }) => status === 'failed');
for (const { file, title } of failures) console.log(`Failed: ${file}: ${title}`);
console.log(summarise(outcomes));
process.exitCode = failures.length > 0 ? 1 : 0;
