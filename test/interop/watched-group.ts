import { expect } from 'vitest';
import { valuesLabelled, valuesRead } from './client-test.ts';
import { committedTotal, describeGroup, type GroupState, type Protocol } from './coordinator.ts';
import type { Driver } from './drivers/driver.ts';
import { until, type Target } from './target.ts';

export const PARTITIONS = [0, 1, 2, 3];

/** A group and a topic of one name, with what has been produced there, to check each step against. */
export class WatchedGroup {
  readonly #target: Target;
  readonly #name: string;
  readonly #producer: Driver;
  readonly #members = new Set<Driver>();
  readonly #sent: string[] = [];
  readonly #mayRepeat: boolean;

  /** With `mayRepeat`, records may be read twice, as long as each step comes to a round where none is. */
  constructor(target: Target, name: string, producer: Driver, mayRepeat = false) {
    this.#mayRepeat = mayRepeat;
    this.#target = target;
    this.#name = name;
    this.#producer = producer;
  }

  /** Waits until the partitions are shared evenly between that many members, with none twice. */
  untilShared(memberCount: number, protocol: Protocol): Promise<GroupState> {
    return until(async () => {
      const group = await describeGroup(this.#target, this.#name);
      expect(group).toMatchObject({ protocol, state: memberCount > 0 ? 'Stable' : 'Empty' });
      const shares = group.members.map(({ partitions }) => partitions);
      expect(shares.map(({ length }) => length)).toEqual(
        Array(memberCount).fill(PARTITIONS.length / memberCount),
      );
      if (memberCount > 0) expect(shares.flat().sort((a, b) => a - b)).toEqual(PARTITIONS);
      return group;
    });
  }

  async produce(): Promise<string[]> {
    const values = valuesLabelled(`from${this.#sent.length}`);
    await this.#producer.produce(this.#name, values);
    this.#sent.push(...values);
    return values;
  }

  /**
   * Checks that these members share the partitions, and that each then reads and commits new records from
   * its own and no others. No record may ever have been missed or read twice.
   */
  async expectFlowing(protocol: Protocol, ...members: Driver[]): Promise<void> {
    for (const member of members) this.#members.add(member);
    const group = await this.untilShared(members.length, protocol);
    const shares = new Set(group.members.map(({ partitions }) => partitions));
    const expectRound = async () => {
      const values = await this.#flow(members);
      const reads = members.map(({ records }) => records.filter(({ value }) => values.includes(value)));
      const partitionsRead = reads.map((records) =>
        PARTITIONS.filter((index) => records.some(({ partition }) => partition === index)),
      );
      expect(reads.flat()).toHaveLength(values.length);
      expect(new Set(partitionsRead)).toEqual(shares);
    };
    if (this.#mayRepeat) return until(expectRound);
    await expectRound();
    expect(valuesRead(...this.#members)).toEqual(this.#sent.toSorted());
  }

  /** Produces, and waits until everything so far has been read and committed. */
  async #flow(members: Driver[]): Promise<string[]> {
    const values = await this.produce();
    await until(async () => {
      expect(members.flatMap(({ failures }) => failures)).toEqual([]);
      expect(valuesRead(...this.#members)).toEqual(expect.arrayContaining(this.#sent));
      expect(await committedTotal(this.#target, this.#name)).toBe(this.#sent.length);
    });
    return values;
  }
}
