/** Colours and props for Recharts. They are CSS variables, so that a chart follows the theme. */

const SERIES_COUNT = 6;

export const seriesColor = (index: number) => `var(--color-chart-${(index % SERIES_COUNT) + 1})`;

export const VERDICT_COLORS = {
  // Pale, so that the rest stand out by more than their hue.
  pass: "color-mix(in srgb, var(--color-chart-pass) 30%, transparent)",
  fail: "var(--color-chart-fail)",
  abstained: "var(--color-chart-abstained)",
  error: "var(--color-chart-6)",
};

/** The fill of an interval. */
export const BAND = `color-mix(in srgb, ${seriesColor(0)} 24%, transparent)`;

export const AXIS = { tick: { fill: "var(--color-muted)", fontSize: 12 }, tickLine: false, axisLine: false };

export const GRID = { stroke: "var(--color-line)", vertical: false };

/** For a ReferenceLine that marks a bar, a cap or a threshold. */
export const THRESHOLD = { stroke: "var(--color-fg)", strokeDasharray: "4 4", strokeOpacity: 0.7 };

export const TOOLTIP = { isAnimationActive: false, filterNull: false, cursor: { stroke: "var(--color-line-strong)" } };

/** For a Line. A second one is also dashed, so that colour is not all that tells them apart. */
export const lineStyle = (index: number) => ({
  stroke: seriesColor(index),
  strokeWidth: 2,
  strokeDasharray: index ? "5 3" : "",
  isAnimationActive: false,
});

/** For a Line whose points may stand alone between gaps. */
export const dotStyle = (index: number, points: number) => ({
  r: points > 40 ? 1.25 : 3,
  fill: seriesColor(index),
  strokeWidth: 0,
});
