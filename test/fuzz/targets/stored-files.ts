/** A log directory with one harmed file, before everything that reads anybody's files. */
import { rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { tasks } from '../../../src/main/browse/tasks.ts';
import { compare } from '../../../src/main/inspect/compare/compare.ts';
import { forgetFolder } from '../../../src/main/inspect/folders/catalogs.ts';
import { askGroups } from '../../../src/main/inspect/folders/group-answers.ts';
import { type FileCall, inspect } from '../../../src/main/inspect/inspector.ts';
import { explainReadError } from '../../../src/main/inspect/partition-reader.ts';
import { rescue } from '../../../src/main/inspect/rescue/rescue.ts';
import { verify } from '../../../src/main/inspect/verify/verify.ts';
import { dumpText } from '../../support/dumps.ts';
import { browsing } from '../browse.ts';
import { copyToHarm, DATA_FOLDER, FILE_KINDS } from '../files.ts';
import { isTaken } from '../refusals.ts';
import type { Target } from '../target.ts';

const SOUND = join(DATA_FOLDER, 'broker-0');
const PAGE = { start: 0, limit: 100 };

/** As a worker's caller sees it. */
const ask = (question: () => unknown) =>
  isTaken(() =>
    Promise.resolve()
      .then(question)
      .catch((error: unknown) => Promise.reject(explainReadError(error))),
  );

export const storedFiles = Object.entries(FILE_KINDS).map(([name, kind]): Target => ({
  name,
  casesInRound: 25,
  async open({ random, folder, note }) {
    const logDir = join(folder, 'broker-0');
    const harm = copyToHarm(random, SOUND, logDir, kind);
    return {
      async feed() {
        const harmed = harm();
        note(harmed);
        forgetFolder(logDir);
        const path = join(logDir, dirname(harmed.name));
        const file = basename(harmed.name);
        const partition = path === logDir ? 'events-0' : basename(path);
        const topic = partition.replace(/-\d+$/, '');
        const byte = random.between(0, harmed.bytes.length);
        const segment = BigInt(/^\d{20}/.exec(file)?.[0] ?? 0);
        const batch = { ...PAGE, segment, batchPosition: byte, byte, length: 1000 };
        const questions: [FileCall, object][] = [
          ['files.list', {}],
          ['files.gaps', {}],
          ['files.batches', { segment, position: byte, before: 9, after: 9 }],
          ['files.batch', batch],
          ['files.records', batch],
          ['files.recordAtByte', batch],
          ['files.decompressedBytes', batch],
          ['files.offsetIndex', batch],
          ['files.timeIndex', batch],
          ['files.transactionIndex', batch],
          ['files.outline', { file, byte }],
          ['files.entries', { file, ...PAGE }],
          ['files.lines', { file, ...PAGE }],
          ['files.seek', { target: { by: 'offset', offset: segment + BigInt(random.between(0, 5)) } }],
          ['files.seek', { target: { by: 'time', timestamp: BigInt(random.between(0, 2e12)) } }],
        ];
        for (const [call, input] of questions) await ask(() => inspect(path, call, input as never));
        await ask(() => dumpText(path, { json: random.chance(0.5), damaged: true, gaps: true }));
        await ask(() => askGroups(logDir, 'groups.partitions', PAGE));
        await ask(() => askGroups(logDir, 'transactions.list', PAGE));
        const isolation = random.pick(['committed', 'everything'] as const);
        const listing = { topic, isolation, columns: [], limit: 50 };
        const isListed = await ask(() =>
          tasks.page(browsing(logDir), { ...listing, direction: 'older', start: { at: 'newest' } }),
        );
        await ask(() =>
          tasks.page(browsing(logDir), { ...listing, direction: 'newer', start: { at: 'oldest' } }),
        );
        await ask(() => compare([join(logDir, partition), join(SOUND, partition)]));
        if (random.chance(0.2)) await ask(() => rescue(path, join(folder, 'rescued')));
        rmSync(join(folder, 'rescued'), { recursive: true, force: true });
        await verify(path);
        return isListed;
      },
    };
  },
}));
