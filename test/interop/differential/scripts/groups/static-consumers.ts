import { ConsumerGroupHeartbeatApi } from '../../../../../src/main/protocol/generated/consumer-group-heartbeat.ts';
import {
  Consumer,
  consumerPair,
  FIRST_INSTANCE,
  inspectConsumers,
  loneConsumer,
} from '../../cast/consumer.ts';
import { describeConsumers } from '../../cast/group-calls.ts';
import { script } from '../../stage.ts';

export const staticConsumers = script(ConsumerGroupHeartbeatApi, {
  async 'a static member that restarts'(stage) {
    const { a, b } = await consumerPair(stage, FIRST_INSTANCE);
    const successor = new Consumer(stage, 'successor', FIRST_INSTANCE);
    await successor.join();
    await successor.beat({ memberEpoch: a.memberEpoch });
    await a.beat({ memberEpoch: -2 });
    await inspectConsumers(stage);
    await b.beat();
    await successor.join();
    await inspectConsumers(stage);
    for (const memberEpoch of [3, -2, -1]) await a.beat({ memberEpoch });
    await successor.beat({ memberEpoch: -1 });
    await describeConsumers(stage);
  },
  async 'a static member that comes back under the same id'(stage) {
    const a = await loneConsumer(stage, FIRST_INSTANCE);
    await a.beat({ memberEpoch: -2 });
    await a.beat({ memberEpoch: 2 });
    await a.join();
    await inspectConsumers(stage);
  },
  async 'epoch 0 from a static member that has not left'(stage) {
    await (await loneConsumer(stage, FIRST_INSTANCE)).join();
  },
  async 'a static member that goes away during a hand-over'(stage) {
    const a = await loneConsumer(stage, FIRST_INSTANCE);
    const b = new Consumer(stage, 'b');
    await b.join();
    await a.beat();
    await a.beat({ memberEpoch: -2 });
    await inspectConsumers(stage);
    await b.beat();
    await new Consumer(stage, 'successor', FIRST_INSTANCE).join();
    await inspectConsumers(stage);
  },
});
