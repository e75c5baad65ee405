/** Topics, groups, transactional ids and connections that last for seconds, so that a leak for each would add up. */
import { connect } from 'node:net';
import { startClient } from './clients/client.ts';
import type { Soak, Workload } from './soak.ts';

const VISITORS = ['brief-a', 'brief-b', 'brief-c'];
/** It announces 100 bytes, and brings two. */
const HALF_A_REQUEST = Buffer.from([0, 0, 0, 100, 0, 3]);

export function startVisitors(soak: Soak): Workload {
  const counts = { visits: 0, connections: 0 };
  const clients = VISITORS.map((prefix) =>
    startClient(soak, 'librdkafka', ['visit', prefix], ([kind, ...words]) => {
      if (kind === 'visited') counts.visits++;
      else soak.report('A new group did not get its records', words.join(' ').replaceAll('\t', '\n'));
    }),
  );

  async function dropConnections(): Promise<void> {
    const addresses = soak.product.bootstrap.split(',').map((address) => address.split(':'));
    while (soak.isRunning) {
      for (const [host, port] of addresses) {
        const socket = connect(Number(port), host, () => {
          const isReset = counts.connections++ % 2 === 0;
          socket.write(HALF_A_REQUEST, () => (isReset ? socket.resetAndDestroy() : socket.destroy()));
        });
        // Its broker may be down.
        socket.on('error', () => {});
      }
      await soak.pause(500);
    }
  }

  return {
    done: dropConnections().then(() => Promise.all(clients.map((client) => client.finish()))),
    async audit() {
      const { topics } = await soak.product.app['cluster.overview']({});
      for (const { name } of topics) {
        if (VISITORS.some((prefix) => name.startsWith(prefix))) soak.report('A deleted topic is there', name);
      }
      if (counts.visits === 0) soak.report('No visit was completed', VISITORS.join(', '));
      return `${counts.visits} topics came and went, each with its own group, transactional id and clients; ${counts.connections} connections were dropped in mid-request.`;
    },
  };
}
