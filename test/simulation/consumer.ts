import { ErrorCode, errorName } from '../../src/main/protocol/error-code.ts';
import { FetchApi, type PartitionData } from '../../src/main/protocol/generated/fetch.ts';
import { Client } from './client.ts';
import { batchesIn } from './log-files.ts';
import type { Era } from './partition-history.ts';

const RETRIABLE = new Set<number>([
  ErrorCode.NOT_LEADER_OR_FOLLOWER,
  ErrorCode.UNKNOWN_TOPIC_OR_PARTITION,
  ErrorCode.FENCED_LEADER_EPOCH,
  // Its metadata may be that of a deleted topic of the same name.
  ErrorCode.UNKNOWN_LEADER_EPOCH,
]);

/** Follows the log's end, and now and then reads it all again. Whatever it is shown must stay. */
export class Consumer extends Client {
  private position = 0;
  private era: Era | undefined;

  async work() {
    const { random } = this.world;
    const connection = await this.connect();
    if (!connection) return false;
    const era = this.history?.era;
    if (era !== this.era || random.chance(0.03)) this.position = 0;
    this.era = era;
    const partition = {
      partition: this.index,
      currentLeaderEpoch: this.leader?.epoch ?? -1,
      fetchOffset: BigInt(this.position),
      partitionMaxBytes: random.pick([300, 1 << 20, 1 << 20]),
    };
    const request = {
      maxWaitMs: 1000,
      minBytes: 1,
      topics: [{ topic: this.topic, partitions: [partition] }],
    };
    const response = await connection.request(FetchApi, 12, request, ({ responses }) =>
      this.witness(responses[0]!.partitions[0]!, era, Number(partition.fetchOffset)),
    );
    const answer = response?.responses[0]!.partitions[0];
    if (answer?.errorCode !== ErrorCode.NONE) {
      this.disconnect();
      return false;
    }
    this.position = batchesIn(answer.records!).at(-1)?.endOffset ?? this.position;
    return true;
  }

  private witness({ errorCode, records, highWatermark }: PartitionData, era: Era | undefined, from: number) {
    const { history } = this;
    const { journal } = this.world;
    if (!history || history.era !== era || RETRIABLE.has(errorCode) || this.world.excuses(errorCode)) return;
    const consumer = `A consumer of ${history.name}`;
    if (errorCode) {
      return journal.fail(`${consumer} was refused offset ${from} with ${errorName(errorCode)}.`);
    }
    let due = from;
    for (const { baseOffset, endOffset, checksum } of batchesIn(records!)) {
      if (baseOffset !== due) journal.fail(`${consumer} got offset ${baseOffset} where ${due} was due.`);
      if (endOffset > highWatermark) {
        journal.fail(`${consumer} saw past the high watermark, ${highWatermark}.`);
      }
      journal.count('consumed batches');
      history.promise(baseOffset, checksum, 'consumed');
      due = endOffset;
    }
    if (due > from) journal.note(`${history.name} shows a consumer offsets ${from} to ${due - 1}`);
  }
}
