import { withoutLoggingNotice } from '../../support/reference-kafka/java.ts';
import type { Outcome } from '../../support/reference-kafka/run.ts';
import { startJavaProgram } from './java-program.ts';

/** By the names of their scripts in Kafka's `bin`. */
const MAIN_CLASSES = {
  'kafka-configs': 'org.apache.kafka.tools.ConfigCommand',
  'kafka-console-consumer': 'org.apache.kafka.tools.consumer.ConsoleConsumer',
  'kafka-consumer-groups': 'org.apache.kafka.tools.consumer.group.ConsumerGroupCommand',
  'kafka-delete-records': 'org.apache.kafka.tools.DeleteRecordsCommand',
  'kafka-get-offsets': 'org.apache.kafka.tools.GetOffsetShell',
  'kafka-leader-election': 'org.apache.kafka.tools.LeaderElectionCommand',
  'kafka-log-dirs': 'org.apache.kafka.tools.LogDirsCommand',
  'kafka-reassign-partitions': 'org.apache.kafka.tools.reassign.ReassignPartitionsCommand',
  'kafka-topics': 'org.apache.kafka.tools.TopicCommand',
  'kafka-transactions': 'org.apache.kafka.tools.TransactionsCommand',
};

export type ToolName = keyof typeof MAIN_CLASSES;
export type KafkaTools = Awaited<ReturnType<typeof startKafkaTools>>;

export async function startKafkaTools() {
  const program = await startJavaProgram('KafkaTools.java');
  return {
    async run(tool: ToolName, args: readonly string[]): Promise<Outcome> {
      const outcome = await program.ask<Outcome>({ mainClass: MAIN_CLASSES[tool], args });
      return { ...outcome, stderr: withoutLoggingNotice(outcome.stderr) };
    },
    close: program.close,
  };
}
