/**
 * The environment of a spawned Cordwood. Node 20 parses extra certificates at every start, which for a
 * system's whole bundle takes longer than most commands do, and nothing here uses them.
 */
export const PRODUCT_ENV = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };
