import type { Subscription } from '../topic-catalog.ts';

/** The subscriptions in a group. Its members mostly share one, so a join or a leave need not visit them all. */
export class SubscriptionTally {
  private readonly entries = new Map<string, { subscription: Subscription; count: number }>();

  count(subscription: Subscription, change: 1 | -1): void {
    const key = subscriptionKey(subscription);
    const count = (this.entries.get(key)?.count ?? 0) + change;
    if (count === 0) return void this.entries.delete(key);
    // Callers pass whole members. Keeping one would make the state depend on who came or went last.
    const { subscribedTopicNames, subscribedTopicRegex } = subscription;
    this.entries.set(key, {
      subscription: { subscribedTopicNames, subscribedTopicRegex: subscribedTopicRegex || null },
      count,
    });
  }

  /** Each that would be left without the members `gone`, once. */
  distinct(gone: readonly Subscription[] = []): Subscription[] {
    const lost = new SubscriptionTally();
    for (const subscription of gone) lost.count(subscription, 1);
    return [...this.entries]
      .filter(([key, { count }]) => count > (lost.entries.get(key)?.count ?? 0))
      .map(([, { subscription }]) => subscription);
  }
}

/** Equal for equal subscriptions, whose names are kept sorted. */
export function subscriptionKey({ subscribedTopicNames, subscribedTopicRegex }: Subscription): string {
  return JSON.stringify([subscribedTopicRegex ?? '', subscribedTopicNames]);
}
