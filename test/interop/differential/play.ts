import { inspect } from 'node:util';
import { comparable } from './comparable.ts';
import { differences } from './differences.ts';
import { type Broker, type End, type Scenario, type Script, Stage } from './stage.ts';

export interface Performance {
  api: Script['api'];
  scenario: Scenario;
  end: End;
  topic: string;
}

async function play(broker: Broker, { api, scenario, end, topic }: Performance) {
  const stage = await Stage.open(broker, api, end, topic);
  try {
    const returned = await scenario(stage);
    const steps = stage.steps.length > 0 ? stage.steps : [{ title: api.name, outcome: returned }];
    if (!steps.some(({ title }) => title === api.name)) throw new Error(`The story has no ${api.name}`);
    const outcomes = await Promise.all(steps.map(async ({ outcome }) => outcome));
    return steps.map(({ title }, at) => ({ title, outcome: comparable(outcomes[at], stage.aliases) }));
  } finally {
    stage.close();
  }
}

/** Each distinct difference between the two brokers, and in full the steps that have one. */
export async function compare(brokers: readonly [kafka: Broker, cordwood: Broker], performance: Performance) {
  const [kafka, cordwood] = await Promise.all([play(brokers[0], performance), play(brokers[1], performance)]);
  const steps = Array.from({ length: Math.max(kafka.length, cordwood.length) }, (_, at) => {
    const outcomes = { kafka: kafka[at]?.outcome, cordwood: cordwood[at]?.outcome };
    return {
      step: `${at + 1}. ${kafka[at]?.title}`,
      found: differences(outcomes.kafka, outcomes.cordwood),
      ...outcomes,
    };
  }).filter(({ found }) => found.length > 0);
  return {
    found: [...new Set(steps.flatMap(({ found }) => found))].toSorted(),
    report: inspect(steps, { depth: null }),
  };
}
