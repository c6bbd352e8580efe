// The part of plotly.js that the charts use, and the figures that lecture_core/charts writes for it.

export interface Line {
  color?: string;
  width?: number;
  dash?: string;
  shape?: string;
}

export interface Marker {
  color: string | string[];
  size: number | number[];
  symbol: string | string[];
  line: Line;
}

export interface ErrorBars {
  array: number[];
  color: string;
  width: number;
  thickness?: number;
}

/** Curves and points. A null breaks a curve. */
export interface Marks {
  mode?: string;
  x: (number | null)[];
  y: (number | null)[];
  error_x?: ErrorBars;
  error_y?: ErrorBars;
  line?: Line;
  marker?: Marker;
  fill?: string;
  fillcolor?: string;
  opacity?: number;
  text?: string[];
  textposition?: string;
  textfont?: { color: string };
  /** Ours: the colour around a curve's name. */
  halo?: string;
}

export interface Trace extends Marks {
  type: string;
  name: string;
  showlegend: boolean;
  legendrank?: number;
  visible?: boolean;
  orientation?: string;
  lowerfence?: number[];
  q1?: number[];
  median?: number[];
  q3?: number[];
  upperfence?: number[];
  z?: (number | null)[][];
  zmin?: number;
  zmax?: number;
  xgap?: number;
  colorscale?: [number, string][];
}

export interface Axis {
  title: { text: string; font: { size: number }; standoff: number };
  /** On a log axis, in powers of ten. */
  range: number[];
  type?: string;
  visible?: boolean;
  showgrid?: boolean;
  gridcolor: string;
  linecolor: string;
  tickvals?: number[];
  ticktext?: string[];
  tickformat?: string;
  tickfont?: { size: number };
  scaleanchor?: string;
  constrain?: string;
}

export interface Shape {
  type: string;
  layer?: string;
  xref?: string;
  yref?: string;
  x0: number;
  x1: number;
  y0: number;
  y1: number;
  line?: Line;
  fillcolor?: string;
  label?: { text: string; font: { color: string }; xanchor?: string };
}

export interface Annotation {
  x: number;
  y: number;
  text: string;
  font: { color: string; size?: number };
  xanchor?: string;
  yanchor?: string;
  xshift?: number;
  yshift?: number;
  showarrow?: boolean;
}

export interface Layout {
  xaxis: Axis;
  yaxis: Axis;
  shapes: Shape[];
  annotations: Annotation[];
  paper_bgcolor: string;
  margin: { l: number; r: number; t: number; b: number };
  font: { family: string; color: string; size: number };
  width: number;
  height: number;
}

export interface PlotlyFigure {
  data: Trace[];
  layout: Layout;
}

export interface Plot extends HTMLElement {
  layout: Layout;
  on(event: string, listener: (changes: object) => void): void;
}

export interface PlotlyLibrary {
  newPlot(root: HTMLElement, data: Trace[], layout: Layout, config: object): Promise<Plot>;
  react(root: HTMLElement, data: Trace[], layout: Layout): Promise<Plot>;
  purge(root: HTMLElement): void;
  toImage(figure: PlotlyFigure, options: object): Promise<string>;
  Icons: { camera: object; home: object };
}
