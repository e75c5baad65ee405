/** The rules for changing a broker's settings while it runs. */
import { ErrorCode } from '../../protocol/error-code.ts';
import { orRefusal, Refusal } from '../../protocol/refusal.ts';
import { brokerDefinitions, normalizeBrokerSetting, requireBrokerDefinition } from './broker-settings.ts';
import type { Overrides } from './definition.ts';
import { topicDefinitions } from './topic-definitions.ts';

export const MIN_IN_SYNC = 'min.insync.replicas';
export const NOT_FOR_ONE_BROKER = `${MIN_IN_SYNC} cannot differ between brokers. Set it for all brokers, or on a topic.`;

export function whyStatic(name: string): string | null {
  const { isDynamic, topicName = '' } = requireBrokerDefinition(name);
  if (isDynamic) return null;
  const dynamicName = topicDefinitions.get(topicName)?.synonyms?.[0];
  const remedy = dynamicName
    ? `Change ${dynamicName} instead.`
    : `Start it with cordwood serve --set ${name}=VALUE.`;
  return `${name} cannot change while the cluster runs, as in Kafka. ${remedy}`;
}

/** The controller holds elections, so it goes by the value for all brokers. */
export function isHonouredOnOneBroker(name: string): boolean {
  return !brokerDefinitions.get(name)?.ignored && name !== 'unclean.leader.election.enable';
}

/** Kafka answers any fault in a broker's settings with INVALID_REQUEST, unlike a topic's. */
export function normalizeBrokerOverrides(given: Iterable<{ name: string; value: string }>): Overrides {
  return Object.fromEntries(
    Array.from(given, ({ name, value }) => {
      const outcome = orRefusal(() => {
        const reason = whyStatic(name);
        return reason === null ? normalizeBrokerSetting(name, value) : { message: reason };
      });
      if (typeof outcome !== 'string') throw new Refusal(ErrorCode.INVALID_REQUEST, outcome.message, name);
      return [name, outcome];
    }),
  );
}
