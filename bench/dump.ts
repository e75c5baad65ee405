/** `npx tsx bench/dump.ts [RECORD_BYTES]`: the built `cordwood dump` beside Kafka's DumpLogSegments, on 1 GiB. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync } from 'node:fs';
import { loadavg } from 'node:os';
import { join } from 'node:path';
import { assignOffsets } from '../src/main/format/record-batch.ts';
import { batchOf } from '../test/support/batches.ts';
import { kafkaJarFolder } from '../test/support/reference-kafka/jars.ts';
import { CLI } from '../test/support/serve.ts';
import { timed } from './measure.ts';
import { scratchFolder } from './scratch.ts';

const recordBytes = Number(process.argv[2] ?? 1000);
const recordCount = Math.ceil(16_000 / recordBytes);
const batch = batchOf(Array.from({ length: recordCount }, () => 'x'.repeat(recordBytes)));
const file = join(scratchFolder(), '00000000000000000000.log');
for (let index = 0; (index + 1) * batch.bytes.length <= 1024 ** 3; index++) {
  assignOffsets(batch, BigInt(index * recordCount), 0);
  appendFileSync(file, batch.bytes);
}

const ours = [process.execPath, CLI, 'dump', file];
const classPath = join(await kafkaJarFolder(), '*');
const kafkas = ['java', '-cp', classPath, 'org.apache.kafka.tools.DumpLogSegments', '--files', file];
const commands = {
  'Batches, Cordwood': [...ours, '--batches'],
  'Batches, Kafka': kafkas,
  'Records, Cordwood': ours,
  'Records, Kafka': [...kafkas, '--print-data-log'],
  'Records as JSON, Cordwood': [...ours, '--json'],
};
for (const [title, [program = '', ...args]] of Object.entries(commands)) {
  const milliseconds = await timed(async () => {
    const child = spawn(program, args, { stdio: 'ignore' });
    await once(child, 'close');
    if (child.exitCode !== 0) throw new Error(`${title} exited with ${child.exitCode}`);
  });
  console.log(`${title}: ${(milliseconds / 1000).toFixed(1)} s, at a load of ${loadavg()[0]?.toFixed(1)}`);
}
