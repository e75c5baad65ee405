import { describe, expect } from 'vitest';
import { describeWith } from '../support/programs.ts';
import { clientTest, nameOf, valuesLabelled, valuesRead } from './client-test.ts';
import { committedTotal, describeGroup, findCoordinator, type Protocol } from './coordinator.ts';
import type { Driver } from './drivers/driver.ts';
import { JAVA } from './drivers/libraries.ts';
import { SCENARIO_LIMIT_MS, sharedTarget, until } from './target.ts';
import { sharedTools } from './tool-runner.ts';

const VALUES = valuesLabelled('record');

function defineTests() {
  const target = sharedTarget();
  const tools = sharedTools(target);
  const run = (line: string) => tools.run('kafka-consumer-groups', line);
  const table = (line: string) => tools.table('kafka-consumer-groups', line);
  const complaintOf = async (line: string) =>
    Object.values(await tools.attempt('kafka-consumer-groups', line)).join('\n');

  /** A group whose one member has read and committed all of a topic, with the same name and one partition. */
  async function catchUp(driver: Driver, name: string, protocol: Protocol) {
    await driver.create(name, 1);
    await driver.produce(name, VALUES);
    await driver.join(name, name, {
      'group.protocol': protocol,
      'client.id': 'reader',
      'auto.commit.interval.ms': '100',
    });
    await until(async () => expect(await committedTotal(target, name)).toBe(VALUES.length));
  }

  describe.each(['classic', 'consumer'] as const)('with a %s group', (protocol) => {
    clientTest(
      'lists and describes it, and refuses to change it while it has a member',
      async ({ drive }) => {
        const name = nameOf('active', protocol);
        const driver = await drive(JAVA, target);
        await catchUp(driver, name, protocol);
        const member = {
          'CONSUMER-ID': (await describeGroup(target, name)).members[0]!.id,
          HOST: '/127.0.0.1',
          'CLIENT-ID': 'reader',
        };
        const { host, port, nodeId } = await findCoordinator(target, name);

        expect((await run('--list')).split(/\s+/)).toContain(name);
        expect(await table(`--list --state stable --type ${protocol}`)).toContainEqual({
          GROUP: name,
          TYPE: protocol === 'classic' ? 'Classic' : 'Consumer',
          STATE: 'Stable',
        });
        expect(await run('--list --state empty')).not.toContain(name);
        expect(await table(`--describe --group ${name}`)).toEqual([
          {
            GROUP: name,
            TOPIC: name,
            PARTITION: '0',
            'CURRENT-OFFSET': '40',
            'LOG-END-OFFSET': '40',
            LAG: '0',
            ...member,
          },
        ]);
        expect(await table(`--describe --group ${name} --members --verbose`)).toMatchObject([
          { ...member, '#PARTITIONS': '1', 'CURRENT-ASSIGNMENT': `${name}:0` },
        ]);
        expect(await table(`--describe --group ${name} --state`)).toEqual([
          {
            GROUP: name,
            'COORDINATOR (ID)': expect.stringMatching(`^${host}:${port} +\\(${nodeId}\\)$`),
            'ASSIGNMENT-STRATEGY': protocol === 'classic' ? 'range' : 'uniform',
            STATE: 'Stable',
            '#MEMBERS': '1',
          },
        ]);

        expect(
          await complaintOf(`--reset-offsets --group ${name} --all-topics --to-earliest --execute`),
        ).toContain('inactive');
        expect(await complaintOf(`--delete --group ${name}`)).toContain('GroupNotEmptyException');
        expect(await complaintOf(`--delete-offsets --group ${name} --topic ${name}`)).toContain(
          'actively subscribed',
        );
        expect(await committedTotal(target, name)).toBe(VALUES.length);
      },
    );

    clientTest('resets and deletes its offsets once it is empty, then deletes it', async ({ drive }) => {
      const name = nameOf('idle', protocol);
      const driver = await drive(JAVA, target);
      await catchUp(driver, name, protocol);
      await driver.leave();
      const reset = async (how: string) => {
        const rows = await table(`--reset-offsets --group ${name} --topic ${name} ${how}`);
        return { shown: Number(rows[0]!['NEW-OFFSET']), stored: await committedTotal(target, name) };
      };

      expect(await reset('--to-earliest --dry-run')).toEqual({ shown: 0, stored: 40 });
      expect(await reset('--to-datetime 2020-01-01T00:00:00.000 --execute')).toEqual({ shown: 0, stored: 0 });
      expect(await reset('--to-latest --execute')).toEqual({ shown: 40, stored: 40 });
      expect(await reset('--to-offset 35 --execute')).toEqual({ shown: 35, stored: 35 });
      expect(await reset('--shift-by 2 --execute')).toEqual({ shown: 37, stored: 37 });
      expect(await table(`--describe --group ${name}`)).toMatchObject([{ LAG: '3', 'CONSUMER-ID': '-' }]);

      driver.records.length = 0;
      await driver.join(name, name, { 'group.protocol': protocol });
      await until(() => expect(valuesRead(driver)).toEqual(VALUES.slice(37)));
      await driver.leave();

      expect(await run(`--delete-offsets --group ${name} --topic ${name}`)).toContain('Successful');
      expect(await committedTotal(target, name)).toBe(0);
      expect(await run(`--delete --group ${name}`)).toContain('was successful');
      expect(await run('--list')).not.toContain(name);
      expect(await complaintOf(`--delete --group ${name}`)).toContain('GroupIdNotFoundException');
    });
  });
}

describeWith(JAVA.programs, 'kafka-consumer-groups', defineTests, { timeout: SCENARIO_LIMIT_MS });
