/** Checks the imports of ./src against .dependency-cruiser.mjs. */
import { cruise, format } from 'dependency-cruiser';
import config from '../.dependency-cruiser.mjs';

const { output: result } = await cruise(
  ['src'],
  { ...config.options, validate: true, ruleSet: { forbidden: config.forbidden } },
  config.options.enhancedResolveOptions,
);
const { output, exitCode } = await format(result, { outputType: 'err-long' });
console.log(output.trim());
process.exitCode = exitCode === 0 ? 0 : 1;

// With a TypeScript that it does not support, dependency-cruiser reads nothing and reports success.
if (result.summary.totalCruised === 0) {
  console.error('The layer check found no modules, so it proved nothing.');
  process.exitCode = 1;
}
