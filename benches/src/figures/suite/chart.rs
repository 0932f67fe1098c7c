//! Draws ratios as bars, in SVG.

use benches::Result;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::geometric_mean;

const COLOURS: [RGBColor; 3] =
    [RGBColor(86, 140, 200), RGBColor(230, 140, 50), RGBColor(70, 160, 110)];
const FONT: &str = "sans-serif";

pub struct Chart<'a> {
    pub title: String,
    pub labels: Vec<&'a str>,
    pub series: Vec<Series<'a>>,
}

pub struct Series<'a> {
    pub name: &'a str,
    /// One for each label.
    pub ratios: Vec<f64>,
}

impl Chart<'_> {
    /// A group of bars for each label and one for the mean, with a line at 1.
    pub fn draw(&self) -> Result<String> {
        let mut svg = String::new();
        let height = 110 + (self.labels.len() + 1) * (8 + 12 * self.series.len());
        self.draw_on(&SVGBackend::with_string(&mut svg, (720, height as u32)).into_drawing_area())?;
        Ok(svg)
    }

    fn draw_on(&self, area: &DrawingArea<SVGBackend, plotters::coord::Shift>) -> Result {
        let labels = [&self.labels[..], &["geometric mean"]].concat();
        let most =
            self.series.iter().flat_map(|series| &series.ratios).fold(1.0_f64, |a, &b| a.max(b));
        // Rows run downwards from 0.
        let bottom = 0.5 - labels.len() as f64;
        area.fill(&WHITE)?;
        let mut chart = ChartBuilder::on(area)
            .caption(&self.title, (FONT, 20))
            .margin(12)
            .x_label_area_size(24)
            .y_label_area_size(110)
            .build_cartesian_2d(0.0..most * 1.3, bottom..0.5)?;
        let label =
            |y: &f64| if y.fract() == 0.0 { labels[-y as usize].to_owned() } else { String::new() };
        let mut mesh = chart.configure_mesh();
        mesh.disable_mesh().y_labels(labels.len() + 1).y_label_formatter(&label);
        mesh.label_style((FONT, 15)).draw()?;

        let thickness = 0.8 / self.series.len() as f64;
        let figure = TextStyle::from((FONT, 13)).pos(Pos::new(HPos::Left, VPos::Center));
        for ((number, series), colour) in self.series.iter().enumerate().zip(COLOURS) {
            let ratios = series.ratios.iter().copied().chain([geometric_mean(&series.ratios)]);
            let bars = ratios
                .enumerate()
                .map(|(row, ratio)| (ratio, 0.4 - row as f64 - number as f64 * thickness));
            let bar = |(ratio, top)| {
                Rectangle::new([(0.0, top), (ratio, top - thickness)], colour.filled())
            };
            let key = move |(x, y)| Rectangle::new([(x, y - 5), (x + 14, y + 5)], colour.filled());
            chart.draw_series(bars.clone().map(bar))?.label(series.name).legend(key);
            chart.draw_series(bars.map(|(ratio, top): (f64, f64)| {
                Text::new(
                    format!("{ratio:.2}"),
                    (ratio + most * 0.01, top - thickness / 2.0),
                    &figure,
                )
            }))?;
        }
        chart.draw_series([PathElement::new([(1.0, bottom), (1.0, 0.5)], BLACK.mix(0.35))])?;
        chart
            .configure_series_labels()
            .position(SeriesLabelPosition::UpperRight)
            .label_font((FONT, 15))
            .draw()?;
        Ok(area.present()?)
    }
}
