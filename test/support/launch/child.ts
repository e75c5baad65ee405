import type { ChildProcess } from 'node:child_process';

/** Collects what a child process writes, and waits for what it does. */
export function watchChild(child: ChildProcess) {
  let output = '';
  const streams = [child.stdout, child.stderr].filter((stream) => stream !== null);
  for (const stream of streams) stream.setEncoding('utf8').on('data', (text: string) => (output += text));
  const exited = new Promise<number | null>((resolve) => child.once('close', resolve));

  return {
    exited,
    output: () => output,
    /** Gives the first match, or fails with the whole output if the child ends without one. */
    waitFor(pattern: RegExp) {
      return new Promise<string>((resolve, reject) => {
        const check = () => {
          const match = pattern.exec(output);
          if (match) resolve(match[0]);
        };
        check();
        for (const stream of streams) stream.on('data', check);
        void exited.then((code) => reject(new Error(`Exited with ${code} before ${pattern}:\n${output}`)));
      });
    },
    stop(signal: NodeJS.Signals = 'SIGTERM') {
      child.kill(signal);
      return exited;
    },
  };
}
