import { ErrorCode } from '../../../src/main/protocol/error-code.ts';
import { OffsetCommitApi } from '../../../src/main/protocol/generated/offset-commit.ts';
import { OffsetFetchApi } from '../../../src/main/protocol/generated/offset-fetch.ts';
import type { GroupHistory } from './group-history.ts';
import type { Ledger } from './ledger.ts';
import type { Program } from './program.ts';

export const SESSION_TIMEOUT_MS = 3000;
export const REBALANCE_TIMEOUT_MS = 2000;

/** What a member hears when the group has gone on without it. Its next heartbeat deals with that. */
export const LEFT_BEHIND = [
  ErrorCode.UNKNOWN_MEMBER_ID,
  ErrorCode.ILLEGAL_GENERATION,
  ErrorCode.STALE_MEMBER_EPOCH,
  ErrorCode.FENCED_INSTANCE_ID,
  ErrorCode.GROUP_ID_NOT_FOUND,
  ErrorCode.REBALANCE_IN_PROGRESS,
];

/** A consumer in a group, under either protocol. */
export abstract class Member {
  abstract readonly protocol: 'classic' | 'consumer';
  id = '';
  /** Or its generation. */
  epoch = -1;
  owned: ReadonlySet<Ledger> = new Set();

  constructor(
    readonly program: Program,
    readonly group: GroupHistory,
    public topics: string[],
    readonly instanceId: string | null,
  ) {
    group.members.add(this);
  }

  /** A heartbeat, or the next step of a rebalance. True if the member may then work on its partitions. */
  protected abstract poll(): Promise<boolean>;
  protected abstract leave(): Promise<void>;

  async run(work: (member: Member) => Promise<void>) {
    while (!this.program.isStopping) {
      if (!(await this.poll())) continue;
      await work(this);
      await this.program.pause(100, 600);
    }
    this.owned = new Set();
    await this.leave();
  }

  /** How it names itself in a commit. */
  get claim() {
    const { group, id, epoch, instanceId } = this;
    return { groupId: group.id, memberId: id, generationIdOrMemberEpoch: epoch, groupInstanceId: instanceId };
  }

  /** Null if it cannot be had just now. */
  async fetchPosition(partition: Ledger) {
    const { program, group } = this;
    const { commits, world } = program.stage;
    const check = commits.expectFetch(group.id, partition);
    const topics = [{ name: partition.topic, partitionIndexes: [partition.index] }];
    const identity = this.protocol === 'consumer' && { memberId: this.id, memberEpoch: this.epoch };
    const answer = await program.ask({
      api: OffsetFetchApi,
      version: 9,
      to: { group: group.id },
      request: () => ({ groups: [{ groupId: group.id, topics, ...identity }], requireStable: true }),
      codeOf: ({ groups: [found] }) => found!.errorCode || found!.topics[0]!.partitions[0]!.errorCode,
      expects: [...LEFT_BEHIND, ErrorCode.UNSTABLE_OFFSET_COMMIT],
    });
    if (answer?.code === ErrorCode.UNSTABLE_OFFSET_COMMIT) world.journal.count('unstable offsets');
    if (answer?.code !== ErrorCode.NONE) return null;
    const { committedOffset, metadata } = answer.groups[0]!.topics[0]!.partitions[0]!;
    check(Number(committedOffset), metadata);
    return Math.max(0, Number(committedOffset));
  }

  async commit(partition: Ledger, position: number) {
    const { program, group } = this;
    const label = program.stage.unique('commit-');
    group.expectCommit(this, partition, label);
    const answer = await program.ask({
      api: OffsetCommitApi,
      version: 9,
      to: { group: group.id },
      request: () => ({ ...this.claim, topics: commitTopics(partition, position, label) }),
      codeOf: ({ topics }) => topics[0]!.partitions[0]!.errorCode,
      expects: LEFT_BEHIND,
    });
    if (answer?.code !== ErrorCode.NONE) return;
    program.note(`has committed ${partition.name} at ${position}, as ${label}`);
    program.stage.commits.acknowledge(group.id, partition, label);
  }

  protected takeUp(partitions: Ledger[]) {
    this.owned = new Set(partitions);
    this.program.note(
      `as ${this.id} holds [${partitions.map(({ name }) => name).join()}] at epoch ${this.epoch}`,
    );
    this.group.checkOwnership(this);
  }

  protected loseAll() {
    if (this.owned.size > 0) this.program.stage.world.journal.count('fenced members');
    this.owned = new Set();
  }
}

export function commitTopics({ topic, index }: Ledger, position: number, label: string) {
  const partition = { partitionIndex: index, committedOffset: BigInt(position), committedMetadata: label };
  return [{ name: topic, partitions: [partition] }];
}

export function byTopic(partitions: Iterable<Ledger>) {
  const all = [...partitions];
  return [...new Set(all.map(({ topic }) => topic))].map((topic) => ({
    topic,
    partitions: all.filter((partition) => partition.topic === topic).map(({ index }) => index),
  }));
}
