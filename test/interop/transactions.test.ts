import { expect } from 'vitest';
import { describeWith } from '../support/programs.ts';
import { clientTest, nameOf, valuesLabelled, valuesRead } from './client-test.ts';
import { committedTotal } from './coordinator.ts';
import type { Driver } from './drivers/driver.ts';
import { TRANSACTIONAL_LIBRARIES } from './drivers/libraries.ts';
import { SCENARIO_LIMIT_MS, sharedTarget, until } from './target.ts';

const PARTITION_COUNT = 3;

const target = sharedTarget();

const read = (reader: Driver, topic: string, level: 'read_committed' | 'read_uncommitted') =>
  reader.join(nameOf(topic, level), topic, { 'isolation.level': level });

/** Every label has records on every partition, so whatever came before the last of them has been seen. */
async function expectToRead(reader: Driver, ...labels: string[]) {
  const expected = labels.flatMap(valuesLabelled).sort();
  await until(() => {
    expect(reader.failures).toEqual([]);
    expect(valuesRead(reader)).toEqual(expect.arrayContaining(expected));
  });
  expect(valuesRead(reader)).toEqual(expected);
}

async function beginWith(producer: Driver, topic: string, label: string) {
  await producer.begin();
  await producer.produce(topic, valuesLabelled(label));
}

for (const library of TRANSACTIONAL_LIBRARIES) {
  const defineTests = () => {
    clientTest('commits and aborts, and an open transaction holds read_committed back', async ({ drive }) => {
      const topic = nameOf(library.name, 'outcomes');
      const [first, second] = await Promise.all([drive(library, target), drive(library, target)]);
      await first.create(topic, PARTITION_COUNT);
      await first.init(topic);
      await beginWith(first, topic, 'committed');
      await first.end('commit');
      await beginWith(first, topic, 'aborted');
      await second.produce(topic, valuesLabelled('plain'));

      await Promise.all([read(first, topic, 'read_committed'), read(second, topic, 'read_uncommitted')]);
      await expectToRead(second, 'committed', 'aborted', 'plain');
      await expectToRead(first, 'committed');

      await first.end('abort');
      await beginWith(first, topic, 'later');
      await first.end('commit');
      await expectToRead(first, 'committed', 'plain', 'later');
    });

    clientTest('is fenced by its successor, which aborts what it left open', async ({ drive }) => {
      const topic = nameOf(library.name, 'fencing');
      const [zombie, successor] = await Promise.all([drive(library, target), drive(library, target)]);
      await zombie.create(topic, PARTITION_COUNT);
      await zombie.init(topic);
      await beginWith(zombie, topic, 'zombie');

      await successor.init(topic);
      await beginWith(successor, topic, 'successor');
      await expect(zombie.end('commit')).rejects.toThrow(/fenced|old epoch/i);
      await successor.end('commit');
      await read(successor, topic, 'read_committed');
      await expectToRead(successor, 'successor');
    });

    clientTest('commits offsets with a transaction, and not with one that aborts', async ({ drive }) => {
      const [group, from, to] = ['copy', 'from', 'to'].map((role) => nameOf(library.name, role)) as [
        string,
        string,
        string,
      ];
      const driver = await drive(library, target);
      await driver.create(from, PARTITION_COUNT);
      await driver.create(to, PARTITION_COUNT);
      const count = valuesLabelled('early').length;
      const expectCommitted = (total: number) =>
        until(async () => expect(await committedTotal(target, group)).toBe(total));

      await driver.produce(from, valuesLabelled('early'));
      await driver.copy(group, from, to, count, 'commit');
      await expectCommitted(count);
      await driver.produce(from, valuesLabelled('late'));
      await driver.copy(group, from, to, count, 'abort');
      await expectCommitted(count);
      await driver.copy(group, from, to, count, 'commit');
      await expectCommitted(2 * count);

      await read(driver, to, 'read_committed');
      await expectToRead(driver, 'early', 'late');
    });
  };
  describeWith(library.programs, library.name, defineTests, { concurrent: true, timeout: SCENARIO_LIMIT_MS });
}
