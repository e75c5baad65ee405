import type { Draft } from '../../../src/main/protocol/api-codec.ts';
import { ErrorCode } from '../../../src/main/protocol/error-code.ts';
import {
  ConsumerGroupHeartbeatApi,
  type ConsumerGroupHeartbeatRequest,
} from '../../../src/main/protocol/generated/consumer-group-heartbeat.ts';
import { byTopic, Member, REBALANCE_TIMEOUT_MS } from './member.ts';

/** Speaks KIP-848. Like Java's client, it sends only what has changed, and everything after a failure. */
export class ConsumerMember extends Member {
  readonly protocol = 'consumer';
  override epoch = 0;
  override id = this.program.name;
  private readonly assignor = this.program.stage.world.random.pick([null, 'uniform', 'range']);
  private readonly usesPattern = this.program.stage.world.random.chance(0.2);
  private sent: Pick<Member, 'topics' | 'owned'> | null = null;

  protected async poll() {
    const { topics, owned, sent, program } = this;
    const { metadata } = program.stage.world;
    const subscription = this.usesPattern
      ? { subscribedTopicNames: [], subscribedTopicRegex: topics.join('|') }
      : { subscribedTopicNames: topics, subscribedTopicRegex: '' };
    const topicPartitions = byTopic(owned).map(({ topic, partitions }) => ({
      topicId: metadata.find(topic, 0)!.topic.id,
      partitions,
    }));
    const answer = await this.heartbeat({
      memberEpoch: this.epoch,
      ...(!sent && { rebalanceTimeoutMs: REBALANCE_TIMEOUT_MS, serverAssignor: this.assignor }),
      ...(sent?.topics !== topics && subscription),
      ...(sent?.owned !== owned && { topicPartitions }),
    });
    this.sent = answer?.code === ErrorCode.NONE ? { topics, owned } : null;
    if (!answer) return false;
    if (answer.code) {
      this.loseAll();
      this.epoch = 0;
      if (answer.code === ErrorCode.FENCED_INSTANCE_ID) program.kill();
      await program.pause(50, 400);
      return false;
    }
    this.epoch = answer.memberEpoch;
    const assigned = answer.assignment?.topicPartitions.flatMap(({ topicId, partitions }) =>
      metadata.partitions
        .filter(({ topic, index }) => topic.id === topicId && partitions.includes(index))
        .map(({ name }) => program.stage.ledgers.named(name)),
    );
    if (!assigned) return true;
    // Giving up takes time, in which the member goes on sending heartbeats that list what it still has.
    if (program.stage.isStormy && this.epoch > 0) await this.linger(topicPartitions);
    if (this.epoch === answer.memberEpoch && this.sent) this.takeUp(assigned);
    return this.sent !== null;
  }

  protected async leave() {
    await this.heartbeat({ memberEpoch: this.instanceId === null ? -1 : -2 });
  }

  /** If anything but the old answer comes back, the next heartbeat asks for the whole assignment again. */
  private async linger(topicPartitions: ConsumerGroupHeartbeatRequest['topicPartitions']) {
    const { random } = this.program.stage.world;
    while (this.sent && this.owned.size > 0 && random.chance(0.4)) {
      await this.program.pause(100, 600);
      const answer = await this.heartbeat({
        memberEpoch: this.epoch,
        ...(random.chance(0.5) && { topicPartitions }),
      });
      if (!answer || answer.code || answer.assignment || answer.memberEpoch !== this.epoch) this.sent = null;
    }
  }

  private heartbeat(fields: Draft<ConsumerGroupHeartbeatRequest>) {
    const { group, id, instanceId } = this;
    return this.program.ask({
      api: ConsumerGroupHeartbeatApi,
      version: 1,
      to: { group: group.id },
      request: () => ({ groupId: group.id, memberId: id, instanceId, ...fields }),
      expects: [
        ErrorCode.UNKNOWN_MEMBER_ID,
        ErrorCode.FENCED_MEMBER_EPOCH,
        ErrorCode.FENCED_INSTANCE_ID,
        ErrorCode.UNRELEASED_INSTANCE_ID,
        // The group went back to the classic protocol when this member was dropped.
        ErrorCode.GROUP_ID_NOT_FOUND,
      ],
    });
  }
}
