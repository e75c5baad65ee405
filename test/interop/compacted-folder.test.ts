import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { isControl } from '../../src/main/format/record-batch.ts';
import { deleteHorizonOf } from '../../src/main/format/thin-batch.ts';
import { History, showFully } from '../log/history.ts';
import { Random } from '../simulation/random.ts';
import { splitBatches } from '../support/batches.ts';
import { createTopic, listOffset } from '../support/kafka-calls.ts';
import { consumeRecords } from '../support/keyed.ts';
import { describeWith } from '../support/programs.ts';
import { startKafka } from '../support/reference-kafka/node.ts';
import { testCluster } from '../support/test-cluster.ts';
import { WireClient } from '../support/wire-client.ts';
import { dump } from './dump-log.ts';
import { filesEndingIn, storedLog } from './partition-files.ts';

const ISOLATION_LEVELS = [0, 1];

async function readBothWays(client: WireClient) {
  const levels = [];
  for (const level of ISOLATION_LEVELS) {
    levels.push((await consumeRecords(client, 't', level)).map(showFully));
  }
  return levels;
}

/** Compacted twice, with a dirty tail in which transactions are aborted and one is open. */
async function compactedFolder() {
  const settings = {
    'log.cleanup.policy': 'compact',
    'log.segment.bytes': '4096',
    'log.index.interval.bytes': '256',
    'log.cleaner.backoff.ms': '3600000',
  };
  const { cluster, control, client, close, dataFolder } = await testCluster({
    brokers: 1,
    settings,
    topics: [{ name: 't' }],
  });
  const leader = cluster
    .requireNode(0)
    .broker!.services.replicas.requireLeader(cluster.controller.requireTopic('t'), 0);
  const { log } = leader.replica;
  const history = new History(new Random(11), 200);
  // Which batches the time index names depends on the timestamps, so they must not follow the machine's pace.
  // DumpLogSegments takes an entry for a batch without records for a mismatch.
  let timestamp = Date.now() - 60_000;
  for (const isCompacted of [true, true, false]) {
    for (let step = 0; step < 150 || log.producers.unstable.open.size === 0; step++) {
      history.step(log, timestamp++, 0);
    }
    leader.refresh();
    if (isCompacted) await control.cleanUp({ action: 'compact', topic: 't', rollFirst: true });
  }
  const served = await readBothWays(client);
  await close();
  const folder = join(dataFolder, 'broker-0/t-0');
  const headers = splitBatches(storedLog(folder)).map(({ header }) => header);
  return { folder, served, headers, written: history.records.length };
}

describeWith(['java', 'mvn'], 'a compacted, transactional partition folder', () => {
  test('is served alike by Kafka, trusted and then recovered, under both isolation levels', async () => {
    const { folder, served, headers, written } = await compactedFolder();
    const [uncommitted = [], committed = []] = served;
    expect(committed.length).toBeGreaterThan(200);
    expect(committed.length).toBeLessThan(uncommitted.length - 50);
    expect(uncommitted.length).toBeLessThan(written - 300);
    const aging = headers.filter((header) => deleteHorizonOf(header) !== null);
    expect(new Set(aging.map(isControl)).size).toBe(2);
    expect(headers.some(({ recordCount }) => recordCount === 0)).toBe(true);

    const kafka = await startKafka({
      'log.cleaner.backoff.ms': 3_600_000,
      'broker.session.timeout.ms': 2000,
      'broker.heartbeat.interval.ms': 200,
    });
    onTestFinished(() => kafka.close());
    const led = async () => {
      const client = await WireClient.connect(kafka.port);
      onTestFinished(() => client.close());
      await vi.waitFor(async () => expect((await listOffset(client, 't', -1n)).errorCode).toBe(0), 60_000);
      return client;
    };
    const admin = await WireClient.connect(kafka.port);
    await createTopic(
      admin,
      { name: 't', numPartitions: 1, replicationFactor: 1 },
      { 'cleanup.policy': 'compact', 'min.compaction.lag.ms': '86400000' },
    );
    admin.close();
    await led();

    const own = join(kafka.logDir, 't-0');
    for (const signal of ['SIGTERM', 'SIGKILL'] as const) {
      await kafka.restart(signal, () => {
        const topicId = readFileSync(join(own, 'partition.metadata'));
        rmSync(own, { recursive: true });
        cpSync(folder, own, { recursive: true });
        writeFileSync(join(own, 'partition.metadata'), topicId);
        // Without it, a start after a kill checks every batch and rebuilds every index.
        if (signal === 'SIGKILL') rmSync(join(kafka.logDir, 'recovery-point-offset-checkpoint'));
      });
      expect(await readBothWays(await led())).toEqual(served);
    }
  }, 300_000);

  test('passes DumpLogSegments, which reads the same records, markers and aborted transactions', async () => {
    const { folder, served, headers } = await compactedFolder();
    const files = ['.log', '.index', '.timeindex', '.txnindex'].flatMap((extension) =>
      filesEndingIn(folder, extension),
    );
    const { complaints, matching } = await dump(files, '--deep-iteration');
    // Compaction leaves gaps, and a small segment has no index entry.
    expect(
      complaints.filter((line) => !/^ {2}\d+ is followed by \d+$|\.index is empty\.$/.test(line)),
    ).toEqual([]);
    expect(matching(/^baseOffset/)).toHaveLength(headers.length);
    const records = matching(/^\| offset/).filter((line) => !line.includes('endTxnMarker'));
    expect(
      records.map((line) => /offset: (\d+) CreateTime: (\d+)/.exec(line)!.slice(1).join(' at ')),
    ).toEqual(served[0]!.map((record) => record.split(' ', 3).join(' ')));
    const aborts = matching(/endTxnMarker: ABORT/).map((line) => /offset: (\d+)/.exec(line)![1]);
    const listed = matching(/^version: 0/).map((line) => /lastOffset: (\d+)/.exec(line)![1]);
    expect(listed.length).toBeGreaterThan(5);
    expect(aborts).toEqual(expect.arrayContaining(listed));
  });
});
