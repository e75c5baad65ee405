/** A group with its members and its places, as its coordinator tells them now. */
import type { GroupMember, GroupSummary } from '../../../../shared/api/groups.ts';
import { CordwoodError } from '../../../../shared/errors.ts';
import { groupBy } from '../../../../shared/group-by.ts';
import { compareText } from '../../../../shared/text.ts';
import { unlessBug } from '../../../cluster/user-error.ts';
import { quote } from '../../../coordinator/quote.ts';
import { mergePlaces, type Place } from '../../../groups/places.ts';
import { groupNotFound } from '../../../groups/refusals.ts';
import { ErrorCode } from '../../../protocol/error-code.ts';
import { digestOf } from '../../batching.ts';
import type { KafkaClient } from '../../client.ts';
import { replyError, requireSuccess } from '../../reply-errors.ts';
import type { AdminContext } from '../context.ts';
import { type Committed, fetchCommitted } from './committed.ts';
import type { GroupDirectory, ListedGroup } from './directory.ts';
import { describeClassic, describeConsumer } from './members.ts';

/** Of one request. */
const MAX_GROUPS = 500;

export interface GroupView extends ListedGroup, Pick<GroupSummary, 'assignor' | 'generation'> {
  /** Why it has no places, if that is not for want of any. */
  errorCode: number;
  /** Null where they are not told. */
  members: GroupMember[] | null;
  places: Place<Committed>[];
}

/** In the order given. A group that cannot be looked into keeps what its listing says. */
export async function viewGroups(
  { client, rounds }: AdminContext,
  groups: ListedGroup[],
): Promise<GroupView[]> {
  const held = groupBy(groups, ({ coordinator }) => [coordinator]);
  const { answers } = await rounds.ask(
    `views ${digestOf(groups.map(({ id }) => id))}`,
    held.keys(),
    async (broker) => {
      const all = held.get(broker) ?? [];
      const views: GroupView[] = [];
      for (let start = 0; start < all.length; start += MAX_GROUPS) {
        views.push(...(await viewOn(client, broker, all.slice(start, start + MAX_GROUPS))));
      }
      return views;
    },
  );
  const byId = new Map([...answers.values()].flat().map((view) => [view.id, view]));
  return groups.map((group) => byId.get(group.id) ?? unseen(group, ErrorCode.COORDINATOR_NOT_AVAILABLE));
}

export async function requireGroup(
  { client }: AdminContext,
  directory: GroupDirectory,
  id: string,
): Promise<GroupView> {
  const attempt = { operation: 'Describe', resource: 'group', name: id } as const;
  const recalled = directory.recall(id);
  // It may have moved, gone or changed its protocol since. Only a listing tells the state of the other kinds.
  if (recalled?.protocol === 'classic' || recalled?.protocol === 'consumer') {
    const [view] = await viewOn(client, recalled.coordinator, [recalled]).catch(unlessBug([]));
    if (view?.errorCode === ErrorCode.NONE) return view;
  }
  const { groups, failures, unavailablePartitions } = await directory.survey();
  const listed = groups.find((group) => group.id === id);
  const [view] = listed ? await viewOn(client, listed.coordinator, [listed]) : [];
  if (view && view.errorCode !== ErrorCode.GROUP_ID_NOT_FOUND) {
    requireSuccess(view, attempt);
    return view;
  }
  // A listing leaves out what the user may not see, and any broker says whether that is why.
  const [described] = await describeClassic(client, 'any', [id]);
  if (described?.errorCode === ErrorCode.GROUP_AUTHORIZATION_FAILED) throw replyError(described, attempt);
  const isAbsent = described?.errorCode === ErrorCode.GROUP_ID_NOT_FOUND;
  if (isAbsent || (failures.size === 0 && unavailablePartitions.length === 0)) throw groupNotFound(id);
  throw new CordwoodError(
    'refused',
    `Group ${quote(id)} is not on any broker that answers. Its coordinator may be down.`,
  );
}

async function viewOn(client: KafkaClient, broker: number, groups: ListedGroup[]): Promise<GroupView[]> {
  const idsOf = (...protocols: ListedGroup['protocol'][]): string[] =>
    groups.flatMap(({ id, protocol }) => (protocols.includes(protocol) ? id : []));
  const [classic, consumer, committed] = await Promise.all([
    describeClassic(client, broker, idsOf('classic')),
    describeConsumer(client, broker, idsOf('consumer')),
    // A share group commits no offsets.
    fetchCommitted(client, broker, idsOf('classic', 'consumer', 'streams')),
  ]);
  const descriptions = new Map([...classic, ...consumer].map((described) => [described.id, described]));
  return groups.map((group) => {
    const described = descriptions.get(group.id);
    const { errorCode = ErrorCode.NONE, offsets = [] } = committed.get(group.id) ?? {};
    // Kafka withholds the members of a group that reads any topic hidden from the user, but not its offsets.
    const isWithheld = described?.errorCode === ErrorCode.TOPIC_AUTHORIZATION_FAILED;
    const failure = errorCode || (isWithheld ? ErrorCode.NONE : described?.errorCode);
    if (failure) return unseen(group, failure);
    const view = { ...unseen(group, ErrorCode.NONE), ...(isWithheld ? {} : described) };
    const members = view.members?.toSorted((a, b) => compareText(a.memberId, b.memberId)) ?? null;
    return { ...view, members, places: mergePlaces(group.id, offsets, members ?? []) };
  });
}

function unseen(group: ListedGroup, errorCode: number): GroupView {
  return { ...group, errorCode, assignor: null, generation: null, members: null, places: [] };
}
