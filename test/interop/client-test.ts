import { expect, test } from 'vitest';
import { listOffset } from '../support/kafka-calls.ts';
import type { WireClient } from '../support/wire-client.ts';
import type { Driver, Reports, Session } from './drivers/driver.ts';
import type { Library } from './drivers/libraries.ts';
import { askAnyBroker, IS_KAFKA, until, type Target } from './target.ts';

/** A test that starts drivers. They end with it, and print their logs if it fails. */
export const clientTest = test.extend<{ drive: (library: Library, target: Target) => Promise<Driver> }>({
  async drive({ task, onTestFailed }, use) {
    const sessions: Session[] = [];
    onTestFailed(() => {
      const logs = sessions.map(
        (session, index) => `Driver ${index}:\n${session.log?.().slice(-4000) ?? ''}`,
      );
      console.error([task.fullTestName, ...logs].join('\n'));
    });
    await use(async (library, { bootstrap }) => {
      const reports: Reports = { records: [], failures: [], rebalances: [] };
      const session = await library.start(bootstrap, reports);
      sessions.push(session);
      const driver = { ...session, ...reports } as Driver;
      return IS_KAFKA ? awaitingTopics(driver, { bootstrap }) : driver;
    });
    await Promise.all(sessions.map((session) => session.close()));
  },
});

/** Kafka confirms a topic before it can serve it, which some libraries take for an error. */
function awaitingTopics(driver: Driver, target: Target): Driver {
  return {
    ...driver,
    async create(topic, partitionCount) {
      await driver.create(topic, partitionCount).catch((error: unknown) => {
        expect(String(error)).toContain('does not host this topic');
      });
      const isServed = async (client: WireClient) => (await listOffset(client, topic, -1n)).errorCode === 0;
      await until(async () => expect(await askAnyBroker(target, isServed)).toBe(true));
    },
  };
}

/** A name for a topic or a group that no other test on the cluster has. */
export function nameOf(...parts: string[]): string {
  return parts
    .join('-')
    .replace(/[^a-z0-9]+/gi, '-')
    .replace(/^-/, '');
}

/** Enough for every library's partitioner to put some on each of a few partitions. */
export function valuesLabelled(label: string): string[] {
  return Array.from({ length: 40 }, (_, index) => `${label}-${index}`);
}

export function valuesRead(...drivers: Driver[]): string[] {
  return drivers.flatMap(({ records }) => records.map(({ value }) => value)).sort();
}
