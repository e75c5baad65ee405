import { describe, expect, test } from 'vitest';
import { Interrupted } from '../../src/main/log/chores.ts';
import { appendAsLeader } from '../../src/main/log/leader-append.ts';
import { missingOffsets } from '../../src/main/log/missing-offsets.ts';
import { Random } from '../simulation/random.ts';
import { keyedBatch } from '../support/keyed.ts';
import { logConfig } from '../support/logs.ts';
import { History, showFully, tableOf } from './history.ts';
import { MemoryLog } from './memory-log.ts';

const CONFIG = logConfig({
  'cleanup.policy': 'compact,delete',
  'segment.bytes': 2048,
  'index.interval.bytes': 200,
  'delete.retention.ms': 1000,
});
const ORDINARY_FILE =
  /^(\d{20}\.(log|index|timeindex|txnindex|snapshot)|partition\.metadata|leader-epoch-checkpoint(\.tmp)?)$/;

/** Compacted once, so that the next pass merges segments and drops tombstones and markers, and dirty again. */
async function prepared({ isFlushed = true } = {}) {
  const subject = await new MemoryLog(CONFIG, new Random(7)).start();
  const history = new History(subject.random, 70);
  const write = () => {
    for (let step = 0; step < 45; step++) history.step(subject.log, subject.nowMs);
    history.endAll(subject.log);
  };
  write();
  subject.log.roll();
  await subject.compact();
  write();
  appendAsLeader(subject.log, keyedBatch(['last=1'], { timestamp: 0n }), history.leaderEpoch);
  subject.nowMs += 1000;
  await subject.log.flush();
  if (isFlushed) subject.directory.saveCheckpoints();
  return { subject, history };
}

/** True at the change with this number, from 0. */
function fatalAt(fatal: number, seen: string[] = []) {
  return (operation: string) => seen.push(operation) === fatal + 1;
}

async function untilKilled(subject: MemoryLog, work: () => unknown) {
  try {
    await work();
    await subject.log.chores.stop();
  } catch (error) {
    if (!subject.disk.isDead) throw error;
  }
  return subject.disk.isDead;
}

/** `before` is what a consumer got before the work began. */
function expectWhole(subject: MemoryLog, before: ReturnType<typeof readAll>) {
  const { log } = subject;
  const now = readAll(subject);
  const remaining = before.committed.filter(({ offset }) => offset >= log.logStartOffset);
  expect(tableOf(now.committed)).toEqual(tableOf(remaining));
  for (const level of ['committed', 'uncommitted'] as const) {
    const known = new Set(before[level].map(showFully));
    expect(now[level].map(showFully).filter((record) => !known.has(record))).toEqual([]);
  }
  expect([log.logEndOffset, subject.lastStableOffset]).toEqual([before.end, before.end]);
  expect(missingOffsets(log.segments, log.deletedBelow)).toBe(0n);
  expect(subject.names.filter((name) => !ORDINARY_FILE.test(name))).toEqual([]);
  expect(subject.names.filter((name) => name.endsWith('.index'))).toHaveLength(log.segments.length);
  expect(subject.lines.filter((line) => !line.includes('.snapshot and reading the log'))).toEqual([]);
}

function readAll(subject: MemoryLog) {
  return {
    committed: subject.read('committed'),
    uncommitted: subject.read('uncommitted'),
    end: subject.log.logEndOffset,
  };
}

describe.each([true, false])('a kill at each file operation (recovery point saved: %s)', (isFlushed) => {
  test('of a compaction leaves a whole log, and the next compaction finishes the work', async () => {
    const untouched = (await prepared({ isFlushed })).subject;
    const before = readAll(untouched);
    const operations: string[] = [];
    untouched.disk.isFatal = fatalAt(-1, operations);
    const { removed } = await untouched.compact();
    expect(Object.entries(removed).filter(([, count]) => count === 0)).toEqual([['keyless', 0]]);
    for (const step of [
      /write .*txnindex\.cleaned/,
      /rename .*log\.swap/,
      /remove .*\d\.index/,
      /rmdir .*deleted/,
    ]) {
      expect(operations).toContainEqual(expect.stringMatching(step));
    }

    for (let fatal = 0; fatal < operations.length; fatal++) {
      const { subject } = await prepared({ isFlushed });
      subject.disk.isFatal = fatalAt(fatal);
      expect(await untilKilled(subject, () => subject.compact())).toBe(true);
      // The start that mends it is killed too, a step later each time, while it has a swap to finish.
      for (let again = 0; subject.names.some((name) => name.endsWith('.log.swap')); again++) {
        await subject
          .start(fatalAt(again))
          .catch((error: unknown) => expect(String(error)).toContain('killed'));
      }
      await subject.start();
      expectWhole(subject, before);
      await subject.compact();
      expect(subject.read('uncommitted').map(showFully)).toEqual(
        untouched.read('uncommitted').map(showFully),
      );
    }
  }, 120_000);

  test.each(['some', 'all'])(
    'of a deletion of %s leaves the log as it was, or from its new start',
    async (share) => {
      const starts = new Set<bigint>();
      for (let fatal = 0, wasKilled = true; wasKilled; fatal++) {
        const { subject } = await prepared({ isFlushed });
        const before = readAll(subject);
        const start = share === 'all' ? before.end : subject.log.segments.at(-2)!.baseOffset + 1n;
        subject.disk.isFatal = fatalAt(fatal);
        wasKilled = await untilKilled(subject, () => subject.deleteBelow(start));
        await subject.start();
        const { logStartOffset } = subject.log;
        expect([0n, start]).toContain(logStartOffset);
        starts.add(logStartOffset);
        expectWhole(subject, before);
        expect(subject.read('uncommitted').map(showFully)).toEqual(
          before.uncommitted.filter(({ offset }) => offset >= logStartOffset).map(showFully),
        );
      }
      expect(starts.size).toBe(2);
    },
    120_000,
  );
});

test('a kill while indexes are rebuilt does not leave aborted records unlisted', async () => {
  for (let fatal = 0, wasKilled = true; wasKilled; fatal++) {
    const { subject } = await prepared();
    const before = readAll(subject);
    await subject.directory.close();
    const indexed = subject.log.segments
      .slice(0, -1)
      .findLast(({ transactionIndex }) => transactionIndex.entryCount > 0)!;
    subject.files.remove(indexed.offsetIndex.file.path);
    wasKilled = await untilKilled(subject, () => subject.start(fatalAt(fatal)));
    await subject.start();
    expect(subject.read('committed').map(showFully)).toEqual(before.committed.map(showFully));
  }
}, 120_000);

const INTERRUPTIONS: [string, (subject: MemoryLog) => unknown][] = [
  ['a deletion', (subject) => subject.deleteBelow(subject.log.segments.at(-2)!.baseOffset)],
  ['a truncation', ({ log }) => log.truncateTo(log.logEndOffset - 1n)],
  ['a stop', ({ directory }) => directory.close()],
  ['a crash', ({ directory }) => directory.abandon()],
];

test.each(INTERRUPTIONS)(
  '%s at each wait of a compaction ends it, and leaves a whole log',
  async (_name, interrupt) => {
    const reference = (await prepared()).subject;
    await interrupt(reference);
    await reference.start();
    let interrupted = 0;
    for (let wait = 0; ; wait++) {
      const { subject } = await prepared();
      let waits = 0;
      let interruption: unknown;
      subject.onWait = () => {
        if (waits++ === wait) interruption = interrupt(subject);
      };
      const outcome = await subject.compact().catch((error: unknown) => error);
      subject.onWait = () => {};
      if (!(outcome instanceof Error)) break;
      expect(outcome).toBeInstanceOf(Interrupted);
      interrupted++;
      await interruption;
      expect([...subject.disk.openPaths.values()].filter((path) => !/\.(log|\w*index)$/.test(path))).toEqual(
        [],
      );
      await subject.start();
      expect(tableOf(subject.read('committed'))).toEqual(tableOf(reference.read('committed')));
      expect([subject.log.logStartOffset, subject.log.logEndOffset]).toEqual([
        reference.log.logStartOffset,
        reference.log.logEndOffset,
      ]);
      expect(subject.lines).toEqual([]);
    }
    expect(interrupted).toBeGreaterThan(15);
  },
  120_000,
);
