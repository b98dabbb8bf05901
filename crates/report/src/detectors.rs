//! A bench of detectors, for the terminal and as a page with a plot.

use abatis_detectors::bench::{Bench, Ranked};
use serde::Serialize;

use crate::template::render;

/// The plot's area, in its own units. Its origin is at the top left.
const WIDTH: f64 = 640.0;
const HEIGHT: f64 = 360.0;
const ALARM_TICKS: [f64; 8] = [0.0, 0.01, 0.05, 0.1, 0.25, 0.5, 0.75, 1.0];
const CATCH_TICKS: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];

type Point = [f64; 2];

#[derive(Serialize)]
struct Page<'a> {
    #[serde(flatten)]
    bench: &'a Bench,
    plot: Plot,
}

#[derive(Serialize)]
struct Plot {
    /// Each tick's rate and place.
    across: Vec<(f64, f64)>,
    up: Vec<(f64, f64)>,
    budget: f64,
    chance: Vec<Point>,
    series: Vec<Series>,
}

#[derive(Serialize)]
struct Series {
    curve: Vec<Point>,
    own: Point,
    held_out: Point,
    /// Opposite corners of the held-out intervals.
    low: Point,
    high: Point,
}

pub fn text(bench: &Bench) -> String {
    render("detectors.txt", bench)
}

pub fn html(bench: &Bench) -> String {
    let plot = Plot {
        across: ALARM_TICKS.map(|rate| (rate, place([rate, 0.0])[0])).into(),
        up: CATCH_TICKS.map(|rate| (rate, place([0.0, rate])[1])).into(),
        budget: place([bench.budget, 0.0])[0],
        chance: (0..=40).map(|step| place([(f64::from(step) / 40.0).powi(2); 2])).collect(),
        series: bench.detectors.iter().map(Series::of).collect(),
    };
    render("detectors.html", &Page { bench, plot })
}

impl Series {
    fn of(detector: &Ranked) -> Self {
        let best = detector.best_reading();
        let (own, held_out) = (best.own.buried, best.held_out);
        let corner = |end: usize| {
            place([held_out.false_alarms.interval[end], held_out.caught.interval[end]])
        };
        // No threshold reaches a place between two points, so the line goes across and then up.
        let steps = best.curve.windows(2).flat_map(|pair| [pair[0], [pair[1][0], pair[0][1]]]);
        Self {
            curve: steps.chain([[1.0, 1.0]]).map(place).collect(),
            own: place([own.false_alarms.rate, own.caught.rate]),
            held_out: place([held_out.false_alarms.rate, held_out.caught.rate]),
            low: corner(0),
            high: corner(1),
        }
    }
}

/// A square root spreads out the low rates of false alarms, where every useful threshold lies.
fn place([false_alarms, caught]: Point) -> Point {
    [false_alarms.sqrt() * WIDTH, (1.0 - caught) * HEIGHT].map(|at| (at * 10.0).round() / 10.0)
}
