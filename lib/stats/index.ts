export * from "./agreement";
export * from "./clopper-pearson";
export * from "./cusum";
export * from "./e-value";
export { largest, NO_DATA, sum, type Interval } from "./interval";
export * from "./pass-rate";
export * from "./strata";
export * from "./trials";
export * from "./weighted-rate";
