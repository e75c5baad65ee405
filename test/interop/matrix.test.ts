import { expect } from 'vitest';
import { createTopic } from '../support/kafka-calls.ts';
import { describeWith } from '../support/programs.ts';
import { clientTest, nameOf } from './client-test.ts';
import type { Protocol } from './coordinator.ts';
import type { Settings } from './drivers/driver.ts';
import { LIBRARIES } from './drivers/libraries.ts';
import { askAnyBroker, SCENARIO_LIMIT_MS, sharedTarget } from './target.ts';
import { PARTITIONS, WatchedGroup } from './watched-group.ts';

const target = sharedTarget();

for (const library of LIBRARIES) {
  const protocols: Protocol[] = library.hasConsumerProtocol ? ['classic', 'consumer'] : ['classic'];
  const defineTests = () => {
    clientTest.for(protocols)(
      'produces, consumes, rebalances and resumes in a %s group',
      async (protocol, { drive }) => {
        const name = nameOf(library.name, protocol);
        const settings: Settings = protocol === 'consumer' ? { 'group.protocol': protocol } : {};
        const [first, second] = await Promise.all([drive(library, target), drive(library, target)]);
        if (library.lacksAdmin) {
          await askAnyBroker(target, (client) =>
            createTopic(client, { name, numPartitions: PARTITIONS.length }),
          );
        } else {
          await first.create(name, PARTITIONS.length);
        }
        const group = new WatchedGroup(target, name, first, library.repeatsRecords);

        await first.join(name, name, settings);
        await group.expectFlowing(protocol, first);

        await second.join(name, name, settings);
        await group.expectFlowing(protocol, first, second);

        await first.leave();
        await group.expectFlowing(protocol, second);

        await second.leave();
        await group.untilShared(0, protocol);
        await group.produce();
        const readCount = first.records.length;
        await first.join(name, name, settings);
        await group.expectFlowing(protocol, first);
        const rereadFromStart = first.records.slice(readCount).filter(({ offset }) => offset === 0);
        expect(rereadFromStart).toEqual([]);
        expect([...first.failures, ...second.failures]).toEqual([]);
      },
    );
  };
  describeWith(library.programs, library.name, defineTests, { concurrent: true, timeout: SCENARIO_LIMIT_MS });
}
