import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import type { CopyContext, CopyEnd } from '../../../src/main/browse/copy/end.ts';
import { statusOf } from '../../../src/main/browse/copy/journal.ts';
import { planCopy } from '../../../src/main/browse/copy/plan.ts';
import { runCopy } from '../../../src/main/browse/copy/run.ts';
import { COMPRESSIONS } from '../../../src/main/format/record-batch.ts';
import { type Clock, realClock } from '../../../src/main/system/clock.ts';
import type { CopyDirection } from '../../../src/shared/api/copy.ts';
import { describeVerdict, isWhole } from '../../../src/shared/copy-text.ts';
import { CordwoodError } from '../../../src/shared/errors.ts';
import { checkProperty } from '../../support/property.ts';
import { contextOf, create, ownConfigs, run, twoClusters, valuesOf, write } from './ends.ts';

/** Compaction is held back during a copy, so that putting it back is among the steps. */
const CONFIGS = { 'cleanup.policy': 'compact' };
const MISHAPS = ['killed before', 'killed after', 'lands late', 'unsent', 'reply lost', 'cancelled'] as const;

interface Fault {
  step: number;
  mishap: (typeof MISHAPS)[number];
}

/** Time passes only while the copy waits, and at once. */
function hurriedClock(): Clock {
  let waitedMs = 0;
  return {
    ...realClock,
    nowMs: () => realClock.nowMs() + waitedMs,
    after: (delayMs, callback) => ((waitedMs += delayMs), realClock.after(0, callback)),
  };
}

/**
 * Each change of codec starts a batch. Partition 0 gets more than the five that a leader would know again, so that
 * sending everything twice does not pass.
 */
async function filled(direction: CopyDirection) {
  const { local, remote, behind } = await twoClusters();
  const [from, to]: [CopyEnd, CopyEnd] = direction === 'pull' ? [remote, local] : [local, remote];
  const source = direction === 'pull' ? behind : local;
  await create(source, 'orders', 2, CONFIGS);
  for (let at = 0; at < 9; at++) {
    const compression = COMPRESSIONS[at % COMPRESSIONS.length];
    const records = ['a', 'b'].map((letter) => ({ key: `${at}${letter}`, value: `${at}${letter}` }));
    await write(source, ['orders', at < 7 ? 0 : 1], records, { compression });
  }
  const plan = (as: string) => planCopy(contextOf(from, to), { direction, topics: ['orders'], as }, []);
  return { from, to, behind, source, plan, expected: await valuesOf(from, 'orders') };
}

type Setup = Awaited<ReturnType<typeof filled>>;

/** Runs a copy once for each fault and then to its end, each time from the last journal that was saved. */
async function copyThrough({ from, to, plan, expected }: Setup, target: string, faults: readonly Fault[]) {
  let saved = await plan(target);
  /** Writes of a killed run, which reach the target just before the next run's first. */
  const late: (() => Promise<unknown>)[] = [];
  let struck = 0;

  async function runWith(fault?: Fault) {
    const stop = new AbortController();
    let steps = 0;
    let isDead = false;
    async function step(name: string, act: () => Promise<unknown>) {
      if (isDead) throw new Error('killed');
      if (name === 'appendBatches') for (const land of late.splice(0)) await land();
      if (steps++ !== fault?.step) return act();
      struck++;
      const { mishap } = fault;
      if (mishap === 'cancelled') return (stop.abort(new Error('cancelled')), act());
      if (mishap === 'killed after' || mishap === 'reply lost') await act();
      if (mishap === 'lands late' && name === 'appendBatches') late.push(act);
      isDead = mishap !== 'unsent' && mishap !== 'reply lost';
      throw isDead ? new Error('killed') : new CordwoodError('unreachable', 'cut off');
    }
    const control = new Proxy(to.control, {
      get:
        (real, name: string) =>
        (...given: unknown[]) =>
          step(name, () => Reflect.get(real, name)(...given) as Promise<unknown>),
    });
    const context = contextOf(from, { ...to, control }, { clock: hurriedClock(), signal: stop.signal });
    const journal = structuredClone(saved);
    const save = async () => {
      await step('save', async () => (saved = structuredClone(journal)));
    };
    return runCopy(context, journal, { saveAll: save, saveTopic: save });
  }

  for (const fault of faults) {
    await runWith(fault).catch((error: Error) =>
      expect(error.message).toMatch(/^(killed|cut off|cancelled)$/),
    );
    if (saved.topics[0]!.targetId === null) continue;
    // Where it says it stopped is true: exactly after a first cancel, and otherwise more may have arrived.
    const arrived = await valuesOf(to, target);
    for (const { partition, copied, nextOffset } of statusOf(saved).topics[0]!.partitions) {
      const { length } = arrived[partition]!;
      expect(arrived[partition]).toEqual(expected[partition]!.slice(0, length));
      expect(Number(nextOffset ?? expected[partition]!.length)).toBe(copied);
      const isExact = fault === faults[0] && fault.mishap === 'cancelled';
      expect(isExact ? length : Math.min(length, copied)).toBe(copied);
    }
  }
  expect(describeVerdict(await runWith())).toMatch(/^Copied 18 records, and verified/);
  for (const land of late) await land();
  expect(await valuesOf(to, target)).toEqual(expected);
  expect(await ownConfigs(to, target)).toEqual(CONFIGS);

  return struck;
}

test.each(MISHAPS)('a push resumes exactly, whichever step it is: %s', async (mishap) => {
  const setup = await filled('push');
  let step = 0;
  while ((await copyThrough(setup, `copy-${step}`, [{ step, mishap }])) > 0) step++;
  expect(step).toBeGreaterThan(16);
});

test.each(['pull', 'push'] as const)(
  'a %s resumes exactly after one fault upon another',
  async (direction) => {
    const setup = await filled(direction);
    const fault = fc.record({ step: fc.nat(17), mishap: fc.constantFrom(...MISHAPS) });
    let runs = 0;
    await checkProperty(
      fc.asyncProperty(fc.array(fault, { minLength: 2, maxLength: 5 }), async (faults) => {
        await copyThrough(setup, `copy-${runs++}`, faults);
      }),
      12,
    );
  },
);

/** Cancels once the first batches have been acknowledged. */
async function halfCopied({ from, to, plan }: Setup) {
  const journal = await plan('copy');
  const stop = new AbortController();
  const report: CopyContext['report'] = ({ records }) => {
    if (records > 0) stop.abort();
  };
  await expect(run(contextOf(from, to, { signal: stop.signal, report }), journal)).rejects.toThrow('aborted');
  expect(await valuesOf(to, 'copy')).toEqual([
    ['0a', '0b'],
    ['7a', '7b'],
  ]);
  return journal;
}

test("a copy takes neither the source's later records nor another writer's for its own", async () => {
  const setup = await filled('push');
  const { from, to, expected } = setup;
  const journal = await halfCopied(setup);
  await write(from, ['orders', 0], [{ key: 'later', value: 'later' }]);
  await write(to, ['copy', 0], ['foreign']);
  expect(isWhole(await run(contextOf(from, to), journal))).toBe(true);
  expect(await valuesOf(to, 'copy')).toEqual([expected[0]!.toSpliced(2, 0, 'foreign'), expected[1]]);
});

test('what the target has lost since it acknowledged it is copied again', async () => {
  const setup = await filled('pull');
  const journal = await halfCopied(setup);
  Object.assign(journal.topics[0]!.partitions[0]!, { copied: 4, next: 4n, pending: [] });
  expect(isWhole(await run(contextOf(setup.from, setup.to), journal))).toBe(true);
  expect(await valuesOf(setup.to, 'copy')).toEqual(setup.expected);
});

test.each(['source', 'target'] as const)('a %s that was created again is not resumed', async (side) => {
  const setup = await filled('push');
  const journal = await halfCopied(setup);
  const [end, name] = side === 'source' ? [setup.source, 'orders'] : [setup.behind, 'copy'];
  await end.control.deleteTopic(name);
  await create(end, name, 2);
  await expect(run(contextOf(setup.from, setup.to), journal)).rejects.toThrow(
    `The ${side} topic ${name} has been deleted and created again`,
  );
  await expect(run(contextOf(setup.to, setup.from), journal)).rejects.toThrow(
    "This copy's source is cluster",
  );
});

test('a copy waits for a broker that goes away, says so, and gives up if it stays away', async () => {
  const setup = await filled('push');
  const { from, to, behind, plan, expected } = setup;
  const journal = await plan('copy');
  const appendBatches = to.control.appendBatches.bind(to.control);
  const goAway = () =>
    vi.spyOn(to.control, 'appendBatches').mockImplementationOnce(async (...given) => {
      await behind.control.applyFault(0, 'crash');
      return appendBatches(...given);
    });
  goAway();
  await expect(run(contextOf(from, to, { clock: hurriedClock() }), journal)).rejects.toMatchObject({
    kind: 'unreachable',
  });

  await behind.control.applyFault(0, 'start');
  await vi.waitFor(() => to.control.overview(), 20_000);
  goAway();
  const reportSetback = vi.fn().mockImplementationOnce(() => void behind.control.applyFault(0, 'start'));
  expect(isWhole(await run(contextOf(from, to, { reportSetback }), journal))).toBe(true);
  expect(reportSetback).toHaveBeenCalledWith(expect.stringContaining('127.0.0.1'));
  expect(await valuesOf(to, 'copy')).toEqual(expected);
});
