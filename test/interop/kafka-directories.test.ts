import fs from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { readMarker } from '../../src/main/format/control-batch.ts';
import { type Batch, compressionOf, isControl } from '../../src/main/format/record-batch.ts';
import { readRecords } from '../../src/main/format/records.ts';
import { compare } from '../../src/main/inspect/compare/compare.ts';
import { rescue } from '../../src/main/inspect/rescue/rescue.ts';
import { verify } from '../../src/main/inspect/verify/verify.ts';
import { flip, logBytes } from '../inspect/stored-logs.ts';
import { batchOf, splitBatches } from '../support/batches.ts';
import { listOffset, produce } from '../support/kafka-calls.ts';
import { consumeRecords, showRecord } from '../support/keyed.ts';
import { describeWith } from '../support/programs.ts';
import { startKafka } from '../support/reference-kafka/node.ts';
import {
  kafkaWrittenDirectories,
  MOMENTS,
  WORKLOAD_SETTINGS,
} from '../support/reference-kafka/written-directories.ts';
import { scratchFolder } from '../support/scratch.ts';
import { WireClient } from '../support/wire-client.ts';
import { filesEndingIn } from './partition-files.ts';

const problemsIn = async (path: string) =>
  (await verify(path)).findings
    .filter(({ severity }) => severity !== 'note')
    .map(({ code, file }) => `${code} ${file.split('/')[0]}`);

/** Changes one byte of each chosen batch, and returns the records of all the others. */
function harm(folder: string, choose: (batch: Batch, place: number) => number | null) {
  let place = 0;
  return filesEndingIn(folder, '.log').flatMap((path) => {
    let end = 0;
    return splitBatches(fs.readFileSync(path)).flatMap((batch) => {
      const at = choose(batch, place++);
      if (at !== null) flip(path, end + at);
      end += batch.bytes.length;
      return at !== null || isControl(batch.header) ? [] : [...readRecords(batch)];
    });
  });
}

describeWith(['java', 'mvn'], 'log directories that Kafka writes', () => {
  let written: Awaited<ReturnType<typeof kafkaWrittenDirectories>>;
  beforeAll(async () => void (written = await kafkaWrittenDirectories()), 600_000);

  test('have every codec, aborted transactions and compacted segments', () => {
    const headers = (name: string) =>
      splitBatches(logBytes(join(written.stopped, name))).map(({ header }) => header);
    expect(new Set(headers('codecs-0').map(compressionOf)).size).toBe(5);
    expect(filesEndingIn(join(written.stopped, 'transactions-0'), '.txnindex')).not.toEqual([]);
    expect(
      headers('compacted-0').some(({ recordCount, lastOffsetDelta }) => recordCount <= lastOffsetDelta),
    ).toBe(true);
  });

  test.each(MOMENTS)('have no problem but the transaction that was left open: %s', async (moment) => {
    // The copy and the kill may each come in the midst of a write.
    const problems = (await problemsIn(written[moment])).filter(
      (problem) => moment === 'stopped' || !problem.startsWith('torn-tail'),
    );
    expect(problems).toEqual(['open-transaction transactions-0']);
  });

  test('differ from one moment to the next by notes alone', async () => {
    const { counts, partitions } = await compare(Object.values(written));
    expect(counts).toMatchObject({ error: 0, warning: 0 });
    expect(partitions.find(({ name }) => name === 'codecs-0')!.identicalBatches).toBeGreaterThanOrEqual(60);
  });

  test('are rescued into the same segments and transaction indexes, if they are sound', async () => {
    const out = join(scratchFolder(), 'out');
    expect((await rescue(written.stopped, out)).isComplete).toBe(true);
    for (const name of ['codecs-0', 'transactions-0', 'trimmed-0']) {
      for (const suffix of ['.log', '.txnindex']) {
        const contents = (root: string) =>
          filesEndingIn(join(root, name), suffix).map((path) => [
            path.slice(root.length),
            fs.readFileSync(path, 'hex'),
          ]);
        expect(contents(out)).toEqual(contents(written.stopped));
      }
    }
    expect(await problemsIn(out)).toEqual(['open-transaction transactions-0']);
  });

  test('once damaged and rescued, are served by Kafka with every surviving record at its offset', async () => {
    const root = scratchFolder();
    const logs = join(root, 'logs');
    fs.cpSync(written.stopped, logs, { recursive: true });
    let aborts = 0;
    const survivors = {
      // The first batch, a length, a magic, and a run that crosses segments and codecs.
      codecs: harm(join(logs, 'codecs-0'), (_, place) =>
        place === 0 ? 70 : place === 5 ? 10 : place === 9 ? 16 : place > 11 && place < 30 ? 18 : null,
      ),
      transactions: harm(join(logs, 'transactions-0'), (batch, place) =>
        place === 9 || (readMarker(batch)?.commit === false && ++aborts === 1) ? 65 : null,
      ),
    };
    for (const topic of Object.keys(survivors)) {
      const [own, out] = [join(logs, `${topic}-0`), join(root, topic)];
      expect((await rescue(own, out)).isComplete).toBe(false);
      fs.rmSync(own, { recursive: true });
      fs.renameSync(join(out, `${topic}-0`), own);
    }
    expect(await problemsIn(logs)).toEqual(['open-transaction transactions-0']);

    const kafka = await startKafka(
      {
        ...WORKLOAD_SETTINGS,
        'log.retention.ms': -1,
        'transaction.abort.timed.out.transaction.cleanup.interval.ms': 3_600_000,
      },
      logs,
    );
    onTestFinished(() => kafka.close());
    const check = async () => {
      const client = await WireClient.connect(kafka.port);
      onTestFinished(() => client.close());
      for (const [topic, records] of Object.entries(survivors)) {
        await vi.waitFor(
          async () => expect((await listOffset(client, topic, -1n)).errorCode).toBe(0),
          60_000,
        );
        expect((await consumeRecords(client, topic)).map(showRecord)).toEqual(records.map(showRecord));
        const { timestamp } = records[records.length >> 1]!;
        expect((await listOffset(client, topic, timestamp)).offset).toBe(
          records.find((record) => record.timestamp >= timestamp)!.offset,
        );
      }
      const committed = survivors.transactions.filter(({ value }) => String(value).startsWith('committed'));
      expect((await consumeRecords(client, 'transactions', 1)).map(showRecord)).toEqual(
        committed.map(showRecord),
      );
      return client;
    };
    await check();
    // It trusted the rescued indexes. Now it checks every batch, and builds its own.
    await kafka.restart('SIGKILL', () => fs.rmSync(join(kafka.logDir, 'recovery-point-offset-checkpoint')));
    const appended = await produce(
      await check(),
      'codecs',
      batchOf(['next'], { timestamp: BigInt(Date.now()) }).bytes,
    );
    expect(appended.baseOffset).toBe(300n);
  }, 300_000);
});
