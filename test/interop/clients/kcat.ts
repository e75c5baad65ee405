import { runOrThrow } from '../../support/reference-kafka/run.ts';
import type { Codec, ConsumedRecord, TestRecord, TopicPartition } from './records.ts';

interface KcatRecord {
  offset: number;
  ts: number;
  key: string | null;
  payload: string | null;
  /** Keys and values in turn. */
  headers?: string[];
}

function kcat(bootstrap: string, { topic, partition }: TopicPartition, args: string[], input?: string) {
  return runOrThrow('kcat', ['-b', bootstrap, '-t', topic, '-p', String(partition), ...args], input);
}

/** kcat stamps records itself, and gives them all the first one's headers. */
export async function kcatProduce(
  bootstrap: string,
  to: TopicPartition,
  codec: Codec,
  records: TestRecord[],
) {
  const headers = records[0]!.headers.flatMap(({ key, value }) => ['-H', `${key}=${value}`]);
  const lines = records.map(({ key, value }) => `${key ?? ''}|${value ?? ''}\n`);
  await kcat(
    bootstrap,
    to,
    ['-P', '-X', `compression.codec=${codec}`, '-K|', '-Z', ...headers],
    lines.join(''),
  );
}

/** By manual assignment, up to the end. `start` is kcat's `-o`. */
export async function kcatConsume(
  bootstrap: string,
  from: TopicPartition,
  start = 'beginning',
): Promise<ConsumedRecord[]> {
  const output = await kcat(bootstrap, from, ['-C', '-e', '-J', '-o', start, '-X', 'check.crcs=true']);
  const lines = output.split('\n').filter(Boolean);
  return (JSON.parse(`[${lines.join()}]`) as KcatRecord[]).map(
    ({ offset, ts, key, payload, headers = [] }) => ({
      offset,
      timestamp: ts,
      key,
      value: payload,
      headers: headers.flatMap((name, index) =>
        index % 2 ? [] : [{ key: name, value: headers[index + 1]! }],
      ),
    }),
  );
}
