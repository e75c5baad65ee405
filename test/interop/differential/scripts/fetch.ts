import type { Draft } from '../../../../src/main/protocol/api-codec.ts';
import {
  FetchApi,
  type FetchPartition,
  type FetchRequest,
  type FetchResponse,
} from '../../../../src/main/protocol/generated/fetch.ts';
import { batch, recordsAt } from '../batch.ts';
import { script, UNKNOWN_TOPIC_ID, type Scenario } from '../stage.ts';

/** Offsets 0-2, 3-4 and 5. */
const BATCHES = [batch({ records: recordsAt(0, 1, 2) }), batch({ records: recordsAt(3, 4) }), batch()];
const FIRST_TWO_BYTES = BATCHES[0]!.length + BATCHES[1]!.length;
/** Longer than a test may take, so a broker that waits fails. */
const FOREVER = { maxWaitMs: 600_000, minBytes: 1 };

/** Partitions 0 and 1 hold `BATCHES`, and partition 2 is empty. */
function fetching(
  wanted: Draft<FetchPartition>[],
  options: Draft<FetchRequest> = {},
): Scenario<FetchRequest, FetchResponse> {
  return async (stage) => {
    const topicId = await stage.createTopic(3);
    await stage.append(BATCHES, 0);
    await stage.append(BATCHES, 1);
    const partitions = wanted.map((partition) => ({ partitionMaxBytes: 1 << 20, ...partition }));
    return stage.ask({ topics: [{ topic: stage.topic, topicId, partitions }], ...options });
  };
}

export const fetch = script(FetchApi, {
  'from the start': fetching([{ partition: 0 }, { partition: 1 }, { partition: 2 }], FOREVER),
  'from inside a batch': fetching([{ fetchOffset: 4n }]),
  'from the end': fetching([{ fetchOffset: 6n }], { maxWaitMs: 10, minBytes: 1 }),
  'from beyond the end': fetching([{ fetchOffset: 7n }], FOREVER),
  'from before the start': fetching([{ fetchOffset: -1n }], FOREVER),
  'read committed': fetching([{ partition: 0 }, { partition: 2 }], { isolationLevel: 1 }),
  'fewer bytes than asked for': fetching([{}], { maxWaitMs: 10, minBytes: 1 << 20 }),
  'no partitions': fetching([], FOREVER),
  'an unknown partition': fetching([{ partition: 0 }, { partition: 3 }]),
  'an unknown topic': (stage) =>
    stage.ask({ ...FOREVER, topics: [{ topic: stage.topic, topicId: UNKNOWN_TOPIC_ID, partitions: [{}] }] }),
  'a partition limit between batches': fetching([{ partitionMaxBytes: FIRST_TWO_BYTES }]),
  'a partition limit inside a batch': fetching([{ partitionMaxBytes: FIRST_TWO_BYTES + 20 }]),
  'partition limits below the first batch': fetching(
    [2, 1, 0].map((partition) => ({ partition, partitionMaxBytes: 1 })),
  ),
  'a partition limit of 0': fetching([{ partitionMaxBytes: 0 }]),
  'a request limit below the first batch': fetching([{ partition: 1 }, { partition: 0 }], { maxBytes: 1 }),
  'a request limit that one partition uses up': fetching([{ partition: 0 }, { partition: 1 }], {
    maxBytes: FIRST_TWO_BYTES,
  }),
  'the current leader epoch and a later one': fetching([
    { partition: 0, currentLeaderEpoch: 0 },
    { partition: 1, currentLeaderEpoch: 1 },
  ]),
  'a negative leader epoch': fetching([{ currentLeaderEpoch: -2 }]),
  'a last fetched epoch that agrees': fetching([{ fetchOffset: 3n, lastFetchedEpoch: 0 }]),
  'a last fetched epoch that agrees, at the end': fetching([{ fetchOffset: 6n, lastFetchedEpoch: 0 }]),
  'a last fetched epoch that ended earlier': fetching([{ fetchOffset: 9n, lastFetchedEpoch: 0 }], FOREVER),
  'a diverging epoch in an empty partition': fetching(
    [{ partition: 2, fetchOffset: 3n, lastFetchedEpoch: 0 }],
    { ...FOREVER, isolationLevel: 1 },
  ),
  'a last fetched epoch yet to come': fetching([{ fetchOffset: 3n, lastFetchedEpoch: 1 }], FOREVER),
  'a last fetched epoch, from before the start': fetching(
    [{ fetchOffset: -1n, lastFetchedEpoch: 0 }],
    FOREVER,
  ),
  'a session that does not exist': fetching([{}], { sessionId: 12_345, sessionEpoch: 1 }),
  async 'a request for a session'(stage) {
    const reply = (await fetching([{}], { sessionEpoch: 0 })(stage)) as FetchResponse;
    return { ...reply, sessionId: reply.sessionId === 0 ? 'unset' : 'set' };
  },
});
