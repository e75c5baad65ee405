import { WriteTxnMarkersApi } from '../../../protocol/generated/write-txn-markers.ts';
import { awaitOrRefusal, errorFields } from '../../../protocol/refusal.ts';
import { writeMarker } from '../../../transactions/markers.ts';
import { defineApi } from '../../api.ts';

/** Our coordinators write markers directly. This serves an admin who aborts a hanging transaction. */
export const writeTxnMarkers = defineApi(WriteTxnMarkersApi, {
  versions: { min: 1, max: 1 },
  async handle({ markers }, { controller, replicas, clock }) {
    const results = markers.map(async ({ topics, transactionResult: commit, ...producer }) => {
      const write = async (name: string, partitionIndex: number): Promise<{ partitionIndex: number }> => {
        const outcome = await awaitOrRefusal(() => {
          const leader = replicas.requireLeader(controller.requireTopic(name), partitionIndex);
          return writeMarker(leader, { ...producer, commit }, clock);
        });
        return { partitionIndex, ...errorFields(outcome) };
      };
      const written = topics.map(async ({ name, partitionIndexes }) => ({
        name,
        partitions: await Promise.all(partitionIndexes.map((index) => write(name, index))),
      }));
      return { producerId: producer.producerId, topics: await Promise.all(written) };
    });
    return { markers: await Promise.all(results) };
  },
});
