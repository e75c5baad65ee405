/** Works on the cluster, and remembers each answer that it gets before the power goes. */
import type { Cluster } from '../../../src/main/cluster/cluster.ts';
import type { ClusterControl } from '../../../src/main/cluster/control.ts';
import { awaitReplication } from '../../../src/main/replication/await-replication.ts';
import { keyedBatch } from '../../support/keyed.ts';
import type { World } from '../world.ts';
import { ANY, leaderOfTopic, readTopic, type TopicPromises } from './promises.ts';

/** It has no effect here. */
export const SETTING = 'max.message.bytes';
export const SNAPSHOT = 'saved';

export class User {
  /** Whether a save has been acknowledged. */
  hasSnapshot = false;
  /** The promised records at each save that may be the one on the shelf. */
  private saves: Map<string, string[]>[] = [];
  private serial = 1_000_000;

  constructor(
    private readonly world: World,
    readonly topics: TopicPromises[],
  ) {}

  /** As `acks=all` does. */
  write(topic: TopicPromises) {
    const { random, journal } = this.world;
    const { records } = topic;
    const [key, value] = [
      `k${random.between(0, 9)}`,
      String(++this.serial).padEnd(random.between(10, 300), '.'),
    ];
    this.act(`write to ${topic.name}`, async (_, cluster) => {
      const leader = leaderOfTopic(cluster, topic.name);
      if (!leader) return () => {};
      const { baseOffset, endOffset } = leader.append(keyedBatch([`${key}=${value}`], { timestamp: 0n }), {
        waitsForIsr: true,
      });
      const wait = { clock: cluster.system.clock, timeoutMs: 1000 };
      await Promise.all([leader.replica.flushIfDue(), awaitReplication(leader, endOffset, wait)]);
      return () => {
        journal.note(`${topic.name} acknowledges offset ${baseOffset}`);
        records.push({
          offset: Number(baseOffset),
          key,
          value,
          isPromised: 'flush.messages' in topic.configs,
        });
      };
    });
  }

  create(topic: TopicPromises) {
    const { name, replicationFactor } = topic;
    if (this.world.cluster?.controller.image.topicNamed(name)) return;
    Object.assign(topic, { exists: undefined, records: [], deletedBelow: 0 });
    topic.settings.push(undefined);
    const configs = Object.entries(topic.configs).map(([setting, value]) => ({ name: setting, value }));
    this.act(`create ${name}`, async (control) => {
      await control.createTopic({ name, replicationFactor, configs });
      return () => (topic.exists = true);
    });
  }

  /** Until it is acknowledged, the topic may stay, but then with all its records. */
  delete(topic: TopicPromises) {
    topic.exists = undefined;
    this.act(`delete ${topic.name}`, async (control) => {
      await control.deleteTopic(topic.name);
      return () => Object.assign(topic, { exists: false, records: [] });
    });
  }

  configure(topic: TopicPromises) {
    const value = String(++this.serial);
    topic.settings.push(value);
    this.act(`set ${topic.name} to ${value}`, async (control) => {
      await control.setConfig({ type: 'topic', name: topic.name }, SETTING, value);
      return () => topic.settings.splice(0, Math.max(0, topic.settings.indexOf(value)));
    });
  }

  deleteRecords(topic: TopicPromises) {
    const { cluster, random, journal } = this.world;
    const leader = cluster && leaderOfTopic(cluster, topic.name);
    if (!leader || leader.replica.log.config.compact) return;
    const offset = random.between(0, Number(leader.replica.highWatermark));
    journal.note(`> delete the records of ${topic.name} below ${offset}`);
    topic.deletedBelow = Math.max(topic.deletedBelow, offset);
    leader.deleteBelow(BigInt(offset));
  }

  save() {
    const save = new Map<string, string[]>();
    for (const { name, records, configs, deletedBelow } of this.topics) {
      const kept = records.filter(({ offset, isPromised }) => isPromised && offset >= deletedBelow);
      if (!configs['cleanup.policy'] && kept.length > 0) {
        save.set(
          name,
          kept.map(({ offset, key, value }) => `${offset} ${key}=${value}`),
        );
      }
    }
    this.saves.push(save);
    this.act('save a snapshot', async (control) => {
      await control.saveSnapshot(SNAPSHOT, true);
      return () => {
        this.world.journal.count('saved snapshots');
        this.hasSnapshot = true;
        this.saves = [save];
      };
    });
  }

  /** One that is cut short may or may not happen, so then only the snapshot itself is still promised. */
  restore() {
    const { journal } = this.world;
    for (const topic of this.topics) {
      Object.assign(topic, { exists: undefined, records: [], settings: [ANY] });
    }
    this.act('restore the snapshot', async (control, cluster) => {
      await control.restoreSnapshot(SNAPSHOT).catch((error: Error) => {
        if (/cannot be restored|no snapshot/.test(error.message)) journal.fail(error.message);
        throw error;
      });
      return () => {
        journal.count('restores');
        const holds = ([name, saved]: [string, string[]]) => {
          const held = new Set(readTopic(cluster, name));
          return saved.every((record) => held.has(record));
        };
        if (!this.saves.some((save) => [...save].every(holds))) journal.fail('The snapshot lost records.');
        for (const topic of this.topics) this.takeAsPromised(topic, cluster);
      };
    });
  }

  private takeAsPromised(topic: TopicPromises, cluster: Cluster) {
    const found = cluster.controller.image.topicNamed(topic.name);
    Object.assign(topic, {
      exists: found !== undefined,
      settings: [found?.configs[SETTING]],
      deletedBelow: 0,
    });
    topic.records = readTopic(cluster, topic.name).map((record) => {
      const [offset, key = '', value = ''] = record.split(/[ =]/);
      return { offset: Number(offset), key, value, isPromised: true };
    });
  }

  /** `action` resolves to what its answer means, which counts only if the process lived to give it. */
  private act(
    description: string,
    action: (control: ClusterControl, cluster: Cluster) => Promise<() => unknown>,
  ) {
    const { cluster, process } = this.world;
    this.world.act(description, async (control) => {
      const acknowledge = await action(control, cluster!);
      if (!process?.isDead) acknowledge();
    });
  }
}
