export const formatScore = (score: number) => String(Number(score.toPrecision(3)));
