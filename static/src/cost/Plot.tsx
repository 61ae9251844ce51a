/** Times against a count, with both axes logarithmic. */

import type { JSX } from "preact";
import type { Schemas } from "../server/types.ts";
import { duration } from "./duration.ts";

export interface Series {
  name: string;
  points: Schemas["CurvePoint"][];
}

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [300, 150, 46, 16, 8, 32];

/** Maps the logarithm of a value between two bounds onto a stretch of the picture. */
function scale(low: number, high: number, from: number, to: number): (value: number) => number {
  return (value) => from + ((to - from) * Math.log(value / low)) / Math.log(high / low);
}

function powersOfTenAround(values: number[]): number[] {
  const first = Math.floor(Math.log10(Math.min(...values)));
  const last = Math.max(first + 1, Math.ceil(Math.log10(Math.max(...values))));
  return Array.from({ length: last - first + 1 }, (_, n) => 10 ** (first + n));
}

export function Plot({ title, axis, series }: { title: string; axis: string; series: Series[] }): JSX.Element {
  const counts = series[0].points.map((point) => point.x);
  const times = powersOfTenAround(series.flatMap(({ points }) => points.map((point) => point.nanoseconds)));
  const x = scale(counts[0], counts[counts.length - 1], LEFT, WIDTH - RIGHT);
  const y = scale(times[0], times[times.length - 1], HEIGHT - BOTTOM, TOP);
  const inWords = ({ name, points }: Series): string =>
    `${name}: ${points.map((point) => `${duration(point.nanoseconds)} at ${point.x}`).join(", ")}.`;
  return (
    <figure class="plot">
      <figcaption>{title}</figcaption>
      <svg viewBox={`0 0 ${WIDTH} ${HEIGHT}`} role="img" aria-label={series.map(inWords).join(" ")}>
        {times.map((time) => (
          <g key={time}>
            <line x1={LEFT} x2={WIDTH - RIGHT} y1={y(time)} y2={y(time)} />
            <text x={LEFT - 6} y={y(time) + 3} text-anchor="end">
              {duration(time)}
            </text>
          </g>
        ))}
        {counts.map((count) => (
          <text key={count} x={x(count)} y={HEIGHT - BOTTOM + 13} text-anchor="middle">
            {count.toLocaleString("en", { notation: "compact" })}
          </text>
        ))}
        <text x={(LEFT + WIDTH - RIGHT) / 2} y={HEIGHT - 4} text-anchor="middle">
          {axis}
        </text>
        {series.map(({ name, points }, n) => (
          <g key={name} class={`series series-${n}`}>
            <polyline points={points.map((point) => `${x(point.x)},${y(point.nanoseconds)}`).join(" ")} />
            {points.map((point) => (
              <circle key={point.x} cx={x(point.x)} cy={y(point.nanoseconds)} r={2.5}>
                <title>{`${name}: ${duration(point.nanoseconds)}`}</title>
              </circle>
            ))}
          </g>
        ))}
      </svg>
      <p class="key">
        {series.map(({ name }, n) => (
          <span key={name} class={`series-${n}`}>
            {name}
          </span>
        ))}
      </p>
    </figure>
  );
}
