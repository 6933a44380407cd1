export const inScope = (scope: string | null) => (scope === null ? "" : ` in ${scope}`);

export const workerName = (worker: string | null) => (worker === null ? "the unnamed worker" : `the worker ${worker}`);
