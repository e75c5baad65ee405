/** The window's calls, over the WebSocket of a served app, about its cluster and about an opened folder. */
import assert from 'node:assert/strict';
import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type CallName, calls as declared } from '../../../src/shared/api/calls.ts';
import { fromErrorData } from '../../../src/shared/errors.ts';
import { connectToApp } from '../../support/app-socket.ts';
import { serve } from '../../support/serve.ts';
import { argumentsFor, type Vocabulary } from '../call-arguments.ts';
import { DATA_FOLDER } from '../files.ts';
import { isDeclared, isTaken, refuseLoggedStack } from '../refusals.ts';
import type { Target } from '../target.ts';

/** A list of what is allowed, so that a new call cannot connect or write somewhere before it is judged. */
const FUZZED =
  /^(record|records|counts|jobs|search|topics|resend|send|import|folder|load|snapshots|events|refusals|configs|partitions|cleanup|groups|transactions|files)\.|^(traffic\.preview|export\.start|health\.(verify|compare|rescue|cancel)|decoding\.(settings|save|schemas)|cluster\.(status|overview)|brokers\.clients)$/;
/** Each starts a thread or restarts the brokers, which takes as long as a hundred other calls. */
const SLOW = /\.(start|survey|check|verify|compare|rescue|restore|preview|keyPlacement)$/;
const SCHEMA = fileURLToPath(new URL('../../fixtures/schemas/avro/order.avsc', import.meta.url));

const USUAL: Vocabulary['usual'] = {
  topic: ['t', 't', 't', 'events', 'Prices.v1', '__consumer_offsets'],
  name: ['t', 'new', 'before-load', 'retention.ms', 'segment.bytes', '0'],
  setting: ['retention.ms', 'cleanup.policy', 'segment.bytes'],
  value: ['1024', 'compact', 'id'],
  group: ['g'],
  folder: ['broker-0', 'broker-0/t-0', 'controller/metadata-0'],
  file: ['00000000000000000000.log', '00000000000000000004.snapshot', 'leader-epoch-checkpoint'],
  filter: ['value.id > 1', 'key:k4'],
  columns: ['value.id', 80],
  text: [
    '7',
    '{"id":{{integer 1 9}}}',
    '{{decimal 0.50 99.99}} {{pick a|b}}',
    '{{sequence 1000}}',
    '{"a":[1]}',
  ],
  limit: [1, 50],
  length: [100],
  partitions: [1, 6],
};

export const calls: Target = {
  name: 'calls',
  casesInRound: 400,
  async open({ random, folder, defer, note }) {
    const at = (name: string) => join(folder, 'a/b', name);
    for (const name of ['data', 'opened']) cpSync(DATA_FOLDER, at(name), { recursive: true });
    writeFileSync(at('records.jsonl'), '{"id":1}\n');
    const served = await serve({ data: at('data'), home: at('home'), args: ['--ui', '0'] });
    defer(() => served.stop('SIGKILL'));
    const app = await connectToApp(served.ui!);
    const opened = await app['sources.open']({ path: at('opened') });
    const sources = await Promise.all(
      [null, null, opened].map(async (id) => ({
        id,
        names: ((await app['sources.capabilities']({}, id)) as CallName[])
          .filter((name) => FUZZED.test(name))
          .flatMap((name) => Array<CallName>(SLOW.test(name) ? 1 : 8).fill(name)),
      })),
    );
    const jobs: string[] = [];
    const checksums: number[] = [];
    const vocabulary = {
      usual: { ...USUAL, id: jobs, check: jobs, checksum: checksums },
      pinned: {
        path: [at('records.jsonl')],
        out: [at('rescued')],
        other: [at('opened/broker-1')],
        schemaFile: [null, SCHEMA],
        registry: [null],
      },
    };
    for (const offset of [0n, 1n]) {
      checksums.push((await app['record.content']({ topic: 't', partition: 0, offset })).address.checksum);
    }
    return {
      async feed() {
        const { id, names } = random.pick(sources)!;
        const name = random.pick(names)!;
        const input = argumentsFor(random, declared[name].schema, vocabulary);
        note({ name, source: id && 'the folder', input });
        const isAnswered = await isTaken(async () => {
          const result: unknown = await app[name](input as never, id);
          if (typeof result === 'string' && SLOW.test(name)) jobs.push(result);
        });
        refuseLoggedStack(served.stderr());
        return isAnswered;
      },
      async finish() {
        for (const id of jobs) {
          const job = await app['jobs.state']({ id }).catch(() => null);
          if (job?.state === 'failed') assert.ok(isDeclared(fromErrorData(job.error)), job.error.message);
        }
        assert.equal((await app['cluster.status']({})).state, 'running');
        assert.equal(await served.stop(), 0);
        refuseLoggedStack(served.stderr());
      },
    };
  },
};
