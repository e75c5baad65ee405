import { join } from 'node:path';
import type { TopicReplica } from '../../cluster/replica-views.ts';
import { takeTurns } from '../../system/turns.ts';
import type { ReplicaHost } from '../context.ts';
import { ReplicaFiles } from '../files/replica-files.ts';
import { CountedLog, type Effort } from './counted-log.ts';
import { talliesOf } from './tally-cache.ts';

/** So that a first count holds up no other question, and stops when nobody asks any more. */
const PASS_MS = 100;

const inTurn = takeTurns();

/** One question's reading. */
export class Counting {
  readonly effort: Effort = { leftMs: PASS_MS, passedBytes: 0, totalBytes: 0 };
  readonly files: ReplicaFiles;

  private constructor(host: Pick<ReplicaHost, 'replicas'>) {
    this.files = new ReplicaFiles(host);
  }

  /** Questions take turns, so that no tally meets a view older than the one that it has followed. */
  static inTurn<Answer>(
    host: Pick<ReplicaHost, 'replicas'>,
    ask: (counting: Counting) => Promise<Answer>,
  ): Promise<Answer> {
    return inTurn(() => ask(new Counting(host)));
  }

  /** Null while the log has yet to be counted from that offset on. */
  read<Answer>(
    topic: string,
    partition: number,
    from: bigint,
    question: (log: CountedLog, replica: TopicReplica) => Answer,
  ): Promise<Answer | null> {
    return this.files.read(topic, partition, (reader, replica) => {
      const log = new CountedLog(reader, talliesOf(join(reader.view.directory, reader.view.only ?? '')));
      const answer = log.catchUp(this.effort, from) ? question(log, replica) : null;
      return { answer, restsOn: log.restsOn };
    });
  }
}
