const SIGNALS = ['SIGINT', 'SIGTERM'];

/**
 * Waits for a child to end, passing on any request to stop.
 * `failure` says how it ended, unless that was with success.
 */
export async function supervise(child) {
  let wasAskedToStop = false;
  const passOn = (signal) => {
    wasAskedToStop = true;
    // On Windows `kill` is never graceful, and the console has already told the child.
    if (process.platform !== 'win32') child.kill(signal);
  };
  for (const signal of SIGNALS) process.on(signal, passOn);

  const failure = await new Promise((resolve) => {
    child.once('error', (error) => resolve(error.message));
    child.once('close', (code, signal) => resolve(code === 0 ? undefined : (signal ?? `exit code ${code}`)));
  });
  for (const signal of SIGNALS) process.off(signal, passOn);
  return { failure, wasAskedToStop };
}
