/** Colours and props for Recharts. They are CSS variables, so that a chart follows the theme. */

const SERIES_COUNT = 6;

export const seriesColor = (index: number) => `var(--color-chart-${(index % SERIES_COUNT) + 1})`;

export const VERDICT_COLORS = {
  pass: "var(--color-chart-pass)",
  fail: "var(--color-chart-fail)",
  abstained: "var(--color-chart-abstained)",
  error: "var(--color-chart-6)",
};

export const AXIS = { tick: { fill: "var(--color-muted)", fontSize: 12 }, tickLine: false, axisLine: false };

export const GRID = { stroke: "var(--color-line)", vertical: false };

/** For a ReferenceLine that marks a bar, a cap or a threshold. */
export const THRESHOLD = { stroke: "var(--color-fg)", strokeDasharray: "4 4", strokeOpacity: 0.7 };

export const TOOLTIP = {
  isAnimationActive: false,
  cursor: { stroke: "var(--color-line-strong)", fill: "var(--color-subtle)" },
  contentStyle: {
    background: "var(--color-surface)",
    border: "1px solid var(--color-line)",
    borderRadius: 8,
    boxShadow: "var(--shadow-float)",
    fontSize: 12,
  },
  itemStyle: { color: "var(--color-fg)", padding: 0 },
  labelStyle: { color: "var(--color-muted)" },
};
