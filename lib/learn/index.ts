export * from "./cascade";
export * from "./embedding";
export * from "./features";
export * from "./model-file";
export * from "./predict";
export * from "./scores";
export * from "./signals";
export * from "./train";
export { TrainingSet, type Example } from "./training-set";
