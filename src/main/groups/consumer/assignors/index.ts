import type { Assignor } from './assignor.ts';
import { assignRanges } from './range.ts';
import { assignUniformly } from './uniform.ts';

export const ASSIGNORS = { uniform: assignUniformly, range: assignRanges } satisfies Record<string, Assignor>;

export type AssignorName = keyof typeof ASSIGNORS;

export function isAssignorName(name: string): name is AssignorName {
  return Object.hasOwn(ASSIGNORS, name);
}

/** The one that most members ask for. */
export function electAssignor(members: readonly { serverAssignor: string | null }[]): AssignorName {
  const votesFor = (name: AssignorName): number =>
    members.filter((member) => member.serverAssignor === name).length;
  return votesFor('range') > votesFor('uniform') ? 'range' : 'uniform';
}
