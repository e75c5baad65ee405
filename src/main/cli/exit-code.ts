export const ExitCode = { done: 0, notFoundOrDamaged: 1, couldNotRun: 2 } as const;
