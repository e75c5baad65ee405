import { type PartitionKey, partitionKey } from '../assignment.ts';
import { type Subscriber, subscribersByTopic } from './assignor.ts';

interface Share {
  member: { id: string; load: number };
  /** What it had of the pool, and may keep. */
  held: PartitionKey[];
  quota: number;
}

/** Topics with the same subscribers, whose partitions are therefore interchangeable. */
interface Pool {
  partitions: PartitionKey[];
  shares: Share[];
}

/** Evens out the members' counts, and moves no more partitions than that takes. */
export function assignUniformly(subscribers: readonly Subscriber[]): Map<string, Set<PartitionKey>> {
  const pools = toPools(subscribers);
  // Counts are settled before any partition moves. Each change makes them more even, so this ends.
  for (let isChanging = true; isChanging;) isChanging = pools.map(level).includes(true);

  const result = new Map(subscribers.map(({ id }) => [id, new Set<PartitionKey>()]));
  for (const { partitions, shares } of pools) {
    for (const share of shares) share.held = share.held.slice(0, share.quota);
    const kept = new Set(shares.flatMap(({ held }) => held));
    const free = partitions.filter((key) => !kept.has(key)).toReversed();
    // Dealing in turns spreads each topic over the members.
    for (let short = shares; (short = short.filter(({ held, quota }) => held.length < quota)).length > 0;) {
      for (const { held } of short) held.push(...free.splice(-1));
    }
    for (const { member, held } of shares) for (const key of held) result.get(member.id)?.add(key);
  }
  return result;
}

function toPools(subscribers: readonly Subscriber[]): Pool[] {
  const seats = new Map(
    subscribers.map((subscriber, place) => [subscriber, { ...subscriber, place, load: 0 }]),
  );
  const owners = new Map(subscribers.flatMap(({ id, previous }) => [...previous].map((key) => [key, id])));
  const pools = new Map<string, { partitions: PartitionKey[]; shares: Map<string, Share> }>();
  for (const [topic, own] of subscribersByTopic(subscribers)) {
    const members = own.flatMap((subscriber) => seats.get(subscriber) ?? []);
    const signature = members.map(({ place }) => place).join();
    const pool = pools.get(signature) ?? {
      partitions: [],
      shares: new Map<string, Share>(members.map((member) => [member.id, { member, held: [], quota: 0 }])),
    };
    pools.set(signature, pool);
    for (const index of topic.partitions.keys()) {
      const key = partitionKey(topic.id, index);
      pool.partitions.push(key);
      const owner = owners.get(key);
      const share = owner === undefined ? undefined : pool.shares.get(owner);
      if (!share) continue;
      share.held.push(key);
      share.quota++;
      share.member.load++;
    }
  }
  // A member gives up its last partitions first: with this order, some of each topic.
  const indexOf = (key: PartitionKey): number => Number(key.slice(key.indexOf(':') + 1));
  return [...pools.values()].map(({ partitions, shares }) => {
    for (const { held } of shares.values()) held.sort((a, b) => indexOf(a) - indexOf(b));
    return { partitions, shares: [...shares.values()] };
  });
}

/** Pours one pool over what its members carry elsewhere, like water. Says whether a quota changed. */
function level({ partitions, shares }: Pool): boolean {
  const elsewhere = ({ member, quota }: Share): number => member.load - quota;
  const needed = (height: number): number =>
    shares.reduce((sum, share) => sum + Math.max(0, height - elsewhere(share)), 0);
  let height = 0;
  for (let step = 2 ** 30; step >= 1; step /= 2) {
    if (needed(height + step) <= partitions.length) height += step;
  }

  // What does not divide evenly stays where it is, if it can.
  const rank = (share: Share): number => {
    const base = height - elsewhere(share);
    return (share.quota > base ? 0 : 2) + (share.held.length > base ? 0 : 1);
  };
  const favoured = new Set(
    shares
      .filter((share) => elsewhere(share) <= height)
      .sort((a, b) => rank(a) - rank(b))
      .slice(0, partitions.length - needed(height)),
  );
  let hasChanged = false;
  for (const share of shares) {
    const quota = Math.max(0, height - elsewhere(share)) + (favoured.has(share) ? 1 : 0);
    hasChanged ||= quota !== share.quota;
    share.member.load += quota - share.quota;
    share.quota = quota;
  }
  return hasChanged;
}
