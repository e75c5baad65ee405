/** Programs that start amid the faults: each makes a topic, writes a transaction, reads it in a new group, and tidies up. */
import { startClient } from './clients/client.ts';
import type { Soak, Workload } from './soak.ts';

const VISITORS = ['visit-a', 'visit-b'];

export function startVisitors(soak: Soak): Workload {
  let visits = 0;
  const clients = VISITORS.map((prefix) =>
    startClient(soak, 'librdkafka', ['visit', prefix], ([kind, ...words]) => {
      if (kind === 'visited') visits++;
      else soak.report('A new group did not get its records', words.join(' ').replaceAll('\t', '\n'));
    }),
  );
  return {
    done: soak.pause(soak.lengthMs).then(() => Promise.all(clients.map((client) => client.finish()))),
    async audit() {
      if (visits === 0) soak.report('No visit was completed', VISITORS.join(', '));
      return `${visits} visits each wrote a transaction to a new topic, and read it in a new group.`;
    },
  };
}
