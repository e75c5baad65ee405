import type { Draft } from '../../../../src/main/protocol/api-codec.ts';
import {
  ListOffsetsApi,
  type ListOffsetsPartition,
  type ListOffsetsRequest,
  type ListOffsetsResponse,
} from '../../../../src/main/protocol/generated/list-offsets.ts';
import { BASE_TIMESTAMP, batch, recordsAt } from '../batch.ts';
import { script, TIMEOUT_MS, type Scenario } from '../stage.ts';

const BATCHES = [
  batch({ records: recordsAt(10, 30, 20) }),
  batch({ records: recordsAt(40, 90, 90, 50), attributes: 1 }),
  batch({ records: recordsAt(60) }),
];

/** A request for each list of partitions. Partition 0 holds `BATCHES`, and partition 1 is empty. */
function listing(
  requests: Draft<ListOffsetsPartition>[][],
  isolationLevel = 0,
): Scenario<ListOffsetsRequest, ListOffsetsResponse> {
  return async (stage) => {
    await stage.createTopic(2);
    await stage.append(BATCHES);
    const options = { replicaId: -1, isolationLevel, timeoutMs: TIMEOUT_MS };
    return Promise.all(
      requests.map((partitions) => stage.ask({ ...options, topics: [{ name: stage.topic, partitions }] })),
    );
  };
}

function inBoth(...timestamps: bigint[]) {
  return timestamps.map((timestamp) => [0, 1].map((partitionIndex) => ({ partitionIndex, timestamp })));
}

export const listOffsets = script(ListOffsetsApi, {
  'the end': listing(inBoth(-1n)),
  'the end, read committed': listing(inBoth(-1n), 1),
  'the start': listing(inBoth(-2n)),
  'the largest timestamp': listing(inBoth(-3n)),
  'the local start': listing(inBoth(-4n)),
  'the end of tiered storage': listing(inBoth(-5n)),
  'the first offset awaiting upload': listing(inBoth(-6n)),
  'a negative time with no meaning': listing(inBoth(-99n)),
  'by time': listing(
    inBoth(0n, ...[10n, 11n, 20n, 31n, 50n, 90n, 91n].map((delta) => BASE_TIMESTAMP + delta)),
  ),
  'leader epochs': listing([-2, 0, 1].map((currentLeaderEpoch) => [{ timestamp: -1n, currentLeaderEpoch }])),
  'a partition listed twice': listing([
    [{ timestamp: -1n }, { timestamp: -2n }, { partitionIndex: 1, timestamp: -1n }],
  ]),
  'an unknown partition': listing([[{ partitionIndex: 2, timestamp: -1n }]]),
  'an unknown topic': (stage) =>
    stage.ask({ replicaId: -1, topics: [{ name: stage.topic, partitions: [{ timestamp: -1n }] }] }),
});
