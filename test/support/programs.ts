import { describe, test } from 'vitest';
import { findProgram } from './find-program.ts';

const HOW_TO_INSTALL = {
  java: 'a JDK, 17 or newer: `apt install default-jdk-headless` or `brew install openjdk`',
  mvn: 'Maven: `apt install maven` or `brew install maven`',
  kcat: 'kcat: `apt install kcat` or `brew install kcat`',
};

/**
 * A suite that needs programs from outside npm. Without them it is skipped and says how to get them,
 * unless CORDWOOD_REQUIRE_PROGRAMS=1 makes that a failure, as in CI.
 */
export function describeWith(
  programs: readonly (keyof typeof HOW_TO_INSTALL)[],
  title: string,
  defineTests: () => void,
): void {
  const missing = programs.filter((program) => findProgram(program) === null);
  if (missing.length === 0) {
    describe(title, defineTests);
    return;
  }
  const advice = `Install ${missing.map((program) => HOW_TO_INSTALL[program]).join('; and ')}.`;
  if (process.env.CORDWOOD_REQUIRE_PROGRAMS === '1') {
    test(title, () => {
      throw new Error(`Not on PATH: ${missing.join(', ')}. ${advice}`);
    });
  } else {
    process.stderr.write(`Skipping "${title}". ${advice}\n`);
    describe.skip(title, defineTests);
  }
}
