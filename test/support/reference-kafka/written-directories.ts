import { once } from 'node:events';
import { copyFileSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, vi } from 'vitest';
import { errorCodeOf } from '../../../src/main/system/disk.ts';
import { cachedFolder } from './cache.ts';
import { javaProgramArguments } from './java.ts';
import { startKafka } from './node.ts';
import { start } from './run.ts';

export const MOMENTS = ['running', 'killed', 'stopped'] as const;

export const WORKLOAD_SETTINGS = {
  'offsets.topic.num.partitions': 2,
  'transaction.state.log.num.partitions': 1,
  'group.initial.rebalance.delay.ms': 0,
  'log.index.size.max.bytes': 65_536,
  'log.cleaner.backoff.ms': 200,
  'log.cleaner.dedupe.buffer.size': 2_000_000,
  'metadata.log.max.record.bytes.between.snapshots': 4096,
  'broker.session.timeout.ms': 2000,
  'broker.heartbeat.interval.ms': 200,
};

const WORKLOAD = join(import.meta.dirname, 'Workload.java');

/**
 * One log directory of Kafka's at three moments: copied under load, after `kill -9`, and after the next clean stop.
 * `Workload.java` says what is in it. Test files share them, so copy one before changing it.
 */
export async function kafkaWrittenDirectories(): Promise<Record<(typeof MOMENTS)[number], string>> {
  const program = await javaProgramArguments(WORKLOAD);
  const inputs = [...program, readFileSync(fileURLToPath(import.meta.url), 'utf8')];
  const folder = await cachedFolder('written', inputs, (target) => write(target, program));
  return {
    running: join(folder, 'running'),
    killed: join(folder, 'killed'),
    stopped: join(folder, 'stopped'),
  };
}

async function write(target: string, program: string[]): Promise<void> {
  const kafka = await startKafka(WORKLOAD_SETTINGS);
  const workload = start('java', [...program, `127.0.0.1:${kafka.port}`]);
  try {
    let stderr = '';
    workload.stderr.on('data', (text) => (stderr += text));
    await Promise.race([once(workload.stdout, 'data'), once(workload, 'close')]);
    if (workload.exitCode !== null) throw new Error(`The workload failed:\n${stderr}`);
    await vi.waitFor(() => {
      expect(readFileSync(join(kafka.logDir, 'cleaner-offset-checkpoint'), 'utf8')).toMatch(
        /^compacted 0 [1-9]/m,
      );
      expect(readdirSync(join(kafka.logDir, 'busy-0')).length).toBeGreaterThan(12);
    }, 120_000);

    copyLive(kafka.logDir, join(target, 'running'));
    await kafka.restart('SIGKILL', () => {
      workload.kill('SIGKILL');
      copyLive(kafka.logDir, join(target, 'killed'));
    });
    await kafka.stop('SIGTERM');
    copyLive(kafka.logDir, join(target, 'stopped'));
  } finally {
    workload.kill('SIGKILL');
    await kafka.close();
  }
}

/** As `cp -r` does: what goes between the listing and its turn is left out. */
function copyLive(from: string, to: string): void {
  mkdirSync(to, { recursive: true });
  for (const entry of readdirSync(from, { withFileTypes: true })) {
    try {
      (entry.isDirectory() ? copyLive : copyFileSync)(join(from, entry.name), join(to, entry.name));
    } catch (error) {
      if (errorCodeOf(error) !== 'ENOENT') throw error;
    }
  }
}
