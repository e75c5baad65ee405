/** Which groups there are, and who coordinates each. It asks ListGroups, since FindCoordinator may create a topic. */
import type { GroupProtocol, GroupState } from '../../../../shared/api/groups.ts';
import { compareText } from '../../../../shared/text.ts';
import { OFFSETS_TOPIC } from '../../../../shared/topic-name.ts';
import { ListGroupsApi } from '../../../protocol/generated/list-groups.ts';
import { requireSuccess } from '../../reply-errors.ts';
import type { AdminContext } from '../context.ts';
import { requireAnAnswer, type Round } from '../rounds.ts';

/** The overview asks for every topic anyway, and the answer is shared. */
const METADATA_AGE_MS = 2000;
const PROTOCOLS: GroupProtocol[] = ['consumer', 'share', 'streams'];

export interface ListedGroup {
  id: string;
  coordinator: number;
  protocol: GroupProtocol;
  protocolType: string;
  state: GroupState;
}

export interface Listing extends Round<ListedGroup[]> {
  /** Sorted by id. */
  groups: ListedGroup[];
}

export class GroupDirectory {
  private known = new Map<string, ListedGroup>();

  constructor(private readonly context: AdminContext) {}

  /** As of the last listing. */
  recall(id: string): ListedGroup | undefined {
    return this.known.get(id);
  }

  async list(brokers: Iterable<number>): Promise<Listing> {
    const round = await this.context.rounds.ask('groups', brokers, (broker) => this.listOn(broker));
    // Two brokers may list a group while it moves.
    this.known = new Map([...round.answers.values()].flat().map((group) => [group.id, group]));
    return { ...round, groups: [...this.known.values()].sort((a, b) => compareText(a.id, b.id)) };
  }

  /** Of all brokers. `unavailablePartitions` is empty for a user who may not see the offsets topic. */
  async survey(): Promise<Listing & { unavailablePartitions: number[] }> {
    const { brokers, topics } = await this.context.client.metadata(null, { maxAgeMs: METADATA_AGE_MS });
    const listing = await this.list(brokers.map(({ nodeId }) => nodeId));
    requireAnAnswer(listing);
    const unavailablePartitions = (topics.find(({ name }) => name === OFFSETS_TOPIC)?.partitions ?? [])
      .flatMap(({ leaderId, partitionIndex }) => (listing.answers.has(leaderId) ? [] : partitionIndex))
      .sort((a, b) => a - b);
    return { ...listing, unavailablePartitions };
  }

  private async listOn(coordinator: number): Promise<ListedGroup[]> {
    const question = { api: ListGroupsApi, versions: { min: 0, max: 5 }, request: {} };
    const reply = await this.context.client.ask(coordinator, question);
    requireSuccess(reply, { operation: 'Describe', resource: 'cluster' });
    return reply.groups
      .filter(({ groupState }) => groupState !== 'Dead')
      .map(({ groupId, groupType, protocolType, groupState }) => ({
        id: groupId,
        coordinator,
        protocol: PROTOCOLS.find((protocol) => protocol === groupType.toLowerCase()) ?? 'classic',
        protocolType,
        // Kafka lists states since 2.6. Describing the group tells it in any case.
        state: (groupState || 'Empty') as GroupState,
      }));
  }
}
