/**
 * The same requests go to Apache Kafka and to Cordwood, each with one broker, at the oldest and the newest
 * version of every API that Cordwood advertises. The replies must agree, except as differential/intended
 * lists.
 */
import { readFileSync } from 'node:fs';
import { beforeAll, describe, expect, test } from 'vitest';
import { describeWith } from '../support/programs.ts';
import { awaitCoordinators } from './differential/cast/coordinators.ts';
import { INTENDED_DIFFERENCES, intendedDifferences } from './differential/intended/index.ts';
import { DEFAULT_SETTINGS, QUICK_SETTINGS, type Settings, startPair } from './differential/pair.ts';
import { compare } from './differential/play.ts';
import { PLAIN_SCRIPTS, STORY_SCRIPTS } from './differential/scripts/index.ts';
import type { Script } from './differential/stage.ts';

const SCRIPTS = [...PLAIN_SCRIPTS, ...STORY_SCRIPTS];

let pair: Awaited<ReturnType<typeof startPair>>;
let topicCount = 0;

function startWith(settings: Settings) {
  beforeAll(async () => {
    pair = await startPair(settings);
    return () => pair.stop();
  }, 300_000);
}

function playAll(scripts: readonly Script[], { concurrent }: { concurrent: boolean }) {
  // One end at a time: Kafka checks writes that arrive together in one go, and picks their codes by one's version.
  describe.each(['oldest', 'newest'] as const)('at the %s versions', (end) => {
    for (const { api, scenarios } of scripts) {
      test.each(Object.entries(scenarios))(`${api.name}: %s`, { concurrent }, async (title, scenario) => {
        const topic = `topic-${topicCount++}`;
        const { found, report } = await compare(pair.brokers, { api, scenario, end, topic });
        expect(found, report).toEqual(intendedDifferences(api.name, title, end));
      });
    }
  });
}

describeWith(['java', 'mvn'], 'Kafka and Cordwood', () => {
  describe('with default settings', () => {
    startWith(DEFAULT_SETTINGS);

    test('every API that Cordwood advertises has a script, and no version that Kafka lacks', () => {
      const { offered, offeredByKafka } = pair;
      expect(new Set(offered.map(({ apiKey }) => apiKey))).toEqual(
        new Set(SCRIPTS.map(({ api }) => api.key)),
      );
      for (const { apiKey, minVersion, maxVersion } of offered) {
        const reference = offeredByKafka.find((api) => api.apiKey === apiKey)!;
        expect(minVersion, `API ${apiKey}`).toBe(reference.minVersion);
        expect(maxVersion, `API ${apiKey}`).toBeLessThanOrEqual(reference.maxVersion);
      }
    });

    playAll(PLAIN_SCRIPTS, { concurrent: false });
  });

  describe('with coordinators and short timers', () => {
    startWith(QUICK_SETTINGS);
    beforeAll(async () => {
      await Promise.all(pair.brokers.map(awaitCoordinators));
    });

    // Much of a story is waiting, and each has its own topic, group and transactional id.
    playAll(STORY_SCRIPTS, { concurrent: true });
  });
});

describe('the intended differences', () => {
  test('each belongs to one scenario', () => {
    const played = SCRIPTS.flatMap(({ api, scenarios }) =>
      Object.keys(scenarios).map((title) => `${api.name}: ${title}`),
    );
    expect(played).toEqual([...new Set(played)]);
    for (const { api, scenarios, reason } of INTENDED_DIFFERENCES) {
      for (const title of scenarios) expect(played, reason).toContain(`${api}: ${title}`);
    }
  });

  test('the manual lists them all, and no others, among those that are tested', () => {
    const page = readFileSync(new URL('../../docs/differences.md', import.meta.url), 'utf8');
    const rows = [...page.matchAll(/^\| `(\w+)` +\| (.+?) +\|$/gm)].map(
      ([, api, reason]) => `${api}: ${reason!.replaceAll('`', '')}`,
    );
    const intended = new Set(INTENDED_DIFFERENCES.map(({ api, reason }) => `${api}: ${reason}`));
    expect(rows.toSorted()).toEqual([...intended].toSorted());
  });
});
