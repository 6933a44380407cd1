export const DAY_MS = 86_400_000;

/** The UTC day of a time, as YYYY-MM-DD. */
export const utcDay = (time: Date | number) => new Date(time).toISOString().slice(0, 10);

export const addDays = (time: Date, days: number) => new Date(time.getTime() + days * DAY_MS);
