import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { runOrThrow, start } from '../../support/reference-kafka/run.ts';
import type { StartSession } from './driver.ts';
import { report } from './line-protocol.ts';

export const startKcat: StartSession = (bootstrap, reports) => {
  let stop = async (_signal: NodeJS.Signals) => {};
  let log = '';
  return {
    async produce(topic, values) {
      const lines = values.map((value) => `${value}|${value}\n`);
      await runOrThrow('kcat', ['-P', '-b', bootstrap, '-t', topic, '-K|'], lines.join(''));
    },
    async join(group, topic) {
      const options = ['-X', 'auto.offset.reset=earliest', '-u', '-f', 'record %p %o %s\\n'];
      const child = start('kcat', ['-b', bootstrap, ...options, '-G', group, topic]);
      createInterface(child.stdout).on('line', (line) => report(line, reports));
      child.stderr.on('data', (text) => (log += text));
      const closed = once(child, 'close').then(([code]) => {
        if (code !== 0) reports.failures.push(`kcat exited with ${code}`);
      });
      stop = (signal) => {
        child.kill(signal);
        return closed;
      };
    },
    leave: () => stop('SIGTERM'),
    log: () => log,
    close: () => stop('SIGKILL'),
  };
};
