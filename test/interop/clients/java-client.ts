import { startJavaProgram } from './java-program.ts';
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
  const program = await startJavaProgram('JavaClient.java', [bootstrap]);
  return { call: (command, request) => program.ask({ command, ...request }), close: program.close };
}
