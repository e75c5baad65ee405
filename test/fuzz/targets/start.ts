/** A cluster's start on a data folder with one harmed file. It must refuse in words, or serve. */
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { controlCluster } from '../../../src/main/cluster/control.ts';
import { ListOffsetsApi } from '../../../src/main/protocol/generated/list-offsets.ts';
import { batchOf } from '../../support/batches.ts';
import { fetchFrom, produce } from '../../support/kafka-calls.ts';
import { openCluster } from '../cluster.ts';
import { copyToHarm, DATA_FOLDER, FILE_KINDS } from '../files.ts';
import { isDeclared, isTaken } from '../refusals.ts';
import type { Target } from '../target.ts';

export const start: Target = {
  name: 'start',
  casesInRound: 6,
  async open(round) {
    const { random, note } = round;
    const dataFolder = join(round.folder, 'a/b/data');
    return {
      async feed() {
        rmSync(dataFolder, { recursive: true, force: true });
        note(copyToHarm(random, DATA_FOLDER, dataFolder, random.pick(Object.values(FILE_KINDS))!)());
        if (random.chance(0.5)) rmSync(join(dataFolder, 'broker-0/.kafka_cleanshutdown'));
        const host = await openCluster(round, { dataFolder }).catch((error: unknown) =>
          isDeclared(error) ? null : Promise.reject(error),
        );
        if (!host) return false;
        try {
          await useEveryPartition(host);
          await isTaken(() => controlCluster(host.cluster).snapshots());
          await host.clock.skip(31_000);
          await host.checkServing('after-start');
          return true;
        } finally {
          await host.close();
        }
      },
    };
  },
};

async function useEveryPartition({ cluster, connect, checkLog }: Awaited<ReturnType<typeof openCluster>>) {
  const clients = await Promise.all(cluster.nodes.map(({ id }) => connect(id)));
  for (const { name, partitions } of cluster.controller.image.topics()) {
    for (const [partition, { leader }] of partitions.entries()) {
      const client = clients[leader];
      if (!client) continue;
      try {
        for (const timestamp of [-2n, -3n, 1n]) {
          const topics = [{ name, partitions: [{ partitionIndex: partition, timestamp }] }];
          const reply = await client.request(ListOffsetsApi, 9, { replicaId: -1, topics });
          const fetchOffset = reply.topics[0]!.partitions[0]!.offset;
          await fetchFrom(client, name, { partition, fetchOffset }, { isolationLevel: 1 });
        }
        await produce(client, name, batchOf(['more']).bytes, { partition, acks: 1 });
      } finally {
        checkLog();
      }
    }
  }
}
