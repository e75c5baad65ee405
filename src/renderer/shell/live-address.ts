import type { BrokerSummary } from '../../shared/api/cluster.ts';

/** One broker is enough for a client to find the others, if it is up. A slowed one is the last resort. */
export function liveAddress(brokers: readonly BrokerSummary[]): string {
  const up = brokers.filter(({ state }) => state === 'up');
  const broker = up.find(({ latencyMs }) => latencyMs === 0) ?? up[0] ?? brokers[0];
  return broker ? `${broker.host}:${broker.port}` : '';
}
