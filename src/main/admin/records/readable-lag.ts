import type { Api } from '../../../shared/api/calls.ts';
import type { GroupPartition, GroupSummary } from '../../../shared/api/groups.ts';
import { CordwoodError, messageOf } from '../../../shared/errors.ts';
import { isRemote } from '../../browse/context.ts';
import { unlessBug } from '../../cluster/user-error.ts';
import { type Clock, realClock } from '../../system/clock.ts';
import { standardErrorLogger } from '../../system/logger.ts';
import { FetchedLag } from './fetched-lag.ts';
import { type CountedPlaces, LagCounter, totalsOf } from './lag-counter.ts';
import { LagHistory, type LagSample } from './lag-history.ts';
import type { RecordServices } from './services.ts';

const ALL = { start: 0, limit: Number.MAX_SAFE_INTEGER };
/** The places of more groups than this are fetched in one question. */
const FEW_GROUPS = 100;
/** A remote group that is further behind is not looked into for its total, which stays an estimate. */
const MAX_FETCHED_GROUP_LAG = 10_000n;
const ASK_AGAIN_MS = 100;

export type LagServices = Pick<RecordServices, 'host' | 'notify' | 'signal' | 'watch'> & {
  counts: Pick<RecordServices['counts'], 'run'>;
};

/** A source's calls, with the lag in their answers counted in readable records, and sorted by that. */
export function withReadableLag(
  api: Partial<Api>,
  services: LagServices,
  clock: Clock = realClock,
): Partial<Api> {
  const { 'groups.list': list, 'groups.describe': describe, 'groups.partitions': partitions } = api;
  const { 'groups.planReset': planReset } = api;
  if (!list || !describe || !partitions) return api;
  const { counts, host } = services;
  const fetched =
    isRemote(host) && new FetchedLag((backlogs) => counts.run(host, 'fetchBacklogs', backlogs), clock);
  const counter = new LagCounter((input) => {
    // A thread that has been closed would start again.
    if (services.signal.aborted) throw new CordwoodError('not-running', 'Cordwood is closing.');
    return fetched ? fetched.count(input.backlogs) : counts.run(host, 'countBacklogs', input);
  });
  let isNoticeDue = false;

  /** A first count goes on for as long as the window asks. */
  const shown = ({ places, isCounting }: CountedPlaces): GroupPartition[] => {
    if (isCounting && !isNoticeDue) {
      isNoticeDue = true;
      clock.after(ASK_AGAIN_MS, () => {
        isNoticeDue = false;
        services.notify();
      });
    }
    return places;
  };

  const withTotals = async <Group extends GroupSummary>(
    groups: Group[],
    topic?: string,
  ): Promise<Group[]> => {
    const isCountable = ({ offsetLag }: Group): boolean =>
      offsetLag !== null && offsetLag > 0n && (!fetched || offsetLag <= MAX_FETCHED_GROUP_LAG);
    const behind = new Set(groups.filter(isCountable).map(({ id }) => id));
    const asked = behind.size > FEW_GROUPS ? [undefined] : [...behind];
    // A group may have gone since it was listed.
    const found = await Promise.all(
      asked.map((group) => partitions({ group, topic, ...ALL }).catch(unlessBug([]))),
    );
    const totals = totalsOf(
      shown(await counter.countPlaces(found.flat().filter(({ group }) => behind.has(group)))),
    );
    return groups.map((group) => ({
      ...group,
      ...(group.offsetLag === 0n ? { lag: 0n } : totals.get(group.id)),
    }));
  };

  const measure = async (): Promise<LagSample> => {
    const { unavailablePartitions } = await list({ start: 0, limit: 0 });
    const { places, isCounting } = await counter.countPlaces(await partitions(ALL));
    const lags = new Map([...totalsOf(places)].map(([group, { lag }]) => [group, lag]));
    return { lags, placeCount: places.length, isComplete: unavailablePartitions.length === 0, isCounting };
  };
  const history = new LagHistory(clock, () => measure().catch(skipSample), services.signal);
  services.watch(() => history.noteActivity());

  return {
    ...api,
    async 'groups.list'({ byLag, start, limit, ...query }) {
      const listed = await list({ ...query, ...(byLag ? ALL : { start, limit }) });
      const groups = await withTotals(listed.groups, query.topic);
      return { ...listed, groups: byLag ? mostLagFirst(groups).slice(start, start + limit) : groups };
    },
    async 'groups.describe'(query) {
      const described = await describe(query);
      const [group = described] = await withTotals([described]);
      // Nothing samples a remote cluster in the background, so its history is what the window has asked.
      const lag = fetched ? (group.lag ?? group.offsetLag) : group.lag;
      const lagHistory = history.of(group.id, lag);
      if (fetched) history.note(group.id, lag);
      return { ...group, lagHistory };
    },
    async 'groups.partitions'({ byLag, start, limit, ...query }) {
      let places = await partitions({ ...query, ...(byLag ? ALL : { start, limit }) });
      if (byLag) places = mostLagFirst(shown(await counter.countPlaces(places))).slice(start, start + limit);
      return shown(await counter.countPlaces(places, { findsNext: true }));
    },
    ...(planReset && {
      'groups.planReset': async (query) => counter.countReset(await planReset(query), query.target),
    }),
  };
}

/** Those with equal lag keep their order. Until it is counted, the offset difference stands in. */
function mostLagFirst<Item extends Pick<GroupPartition, 'lag' | 'offsetLag'>>(items: Item[]): Item[] {
  const lagOf = ({ lag, offsetLag }: Item): bigint => lag ?? offsetLag ?? 0n;
  return items.toSorted((a, b) => Number(lagOf(b) - lagOf(a)));
}

/** The cluster may be starting or stopping. */
function skipSample(error: unknown): null {
  if (!(error instanceof CordwoodError)) {
    standardErrorLogger('error', `Lag was not sampled: ${messageOf(error)}`);
  }
  return null;
}
