import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { javaProgramArguments } from '../../support/reference-kafka/java.ts';
import { start } from '../../support/reference-kafka/run.ts';
import type { ConsumedRecord, TestRecord, TopicPartition } from './records.ts';

type Settings = Record<string, string | number>;
type Configs = Record<string, { value: string | null; source: string }>;

interface Found {
  offset: number;
  timestamp: number;
}

/** What JavaClient.java implements. */
interface Commands {
  /** Gives the acknowledged offsets. */
  produce(request: TopicPartition & { records: TestRecord[]; settings?: Settings }): number[];
  /** By manual assignment, up to the end. */
  consume(request: TopicPartition & { fromOffset?: number }): ConsumedRecord[];
  offsetForTime(request: TopicPartition & { timestamp: number }): Found | null;
  maxTimestamp(request: TopicPartition): Found;
  createTopic(request: { topic: string; partitionCount: number; configs?: Settings }): null;
  growTopic(request: { topic: string; partitionCount: number }): null;
  deleteTopic(request: { topic: string }): null;
  listTopics(request: object): string[];
  describeTopic(request: { topic: string }): { leader: number; replicas: number[]; isr: number[] }[];
  listBrokers(request: object): number[];
  topicConfigs(request: { topic: string }): Configs;
  brokerConfigs(request: { broker: number }): Configs;
}

export interface JavaClient {
  /** Rejects with the name and message of Java's exception. */
  call<Name extends keyof Commands>(
    command: Name,
    request: Parameters<Commands[Name]>[0],
  ): Promise<ReturnType<Commands[Name]>>;
  close(): Promise<void>;
}

export async function startJavaClient(bootstrap: string): Promise<JavaClient> {
  const program = await javaProgramArguments(join(import.meta.dirname, 'JavaClient.java'));
  const child = start('java', [...program, bootstrap]);
  const exited = once(child, 'exit');
  let stderr = '';
  child.stderr.on('data', (text) => (stderr += text));
  const replies = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  return {
    async call(command, request) {
      child.stdin.write(`${JSON.stringify({ command, ...request })}\n`);
      const line = await replies.next();
      if (line.done) throw new Error(`The Java client exited:\n${stderr}`);
      const reply = JSON.parse(line.value) as { result: never; error?: string };
      if (reply.error !== undefined) throw new Error(reply.error);
      return reply.result;
    },
    async close() {
      child.kill('SIGKILL');
      await exited;
    },
  };
}
