//! The colours that stand for amounts, and their legend.

use super::axis::Axis;
use super::canvas::{Canvas, INK, Spot};

/// Ever darker, yet light enough for black numerals.
const HEAT: [[f64; 3]; 4] =
    [[255.0, 253.0, 240.0], [254.0, 227.0, 145.0], [250.0, 165.0, 60.0], [222.0, 100.0, 20.0]];

/// The colour for a `share` from 0 to 1.
pub(crate) fn heat(share: f64) -> String {
    let along = share * (HEAT.len() - 1) as f64;
    let stop = (along as usize).min(HEAT.len() - 2);
    let mix =
        |part: usize| HEAT[stop][part] + (along - stop as f64) * (HEAT[stop + 1][part] - HEAT[stop][part]);
    let [red, green, blue] = [0, 1, 2].map(|part| mix(part).round() as u8);
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// A bar of all the colours, with the ticks of `scale` below it.
pub(crate) fn draw_scale(canvas: &mut Canvas, (left, top): Spot, length: f64, scale: &Axis) {
    const SHADES: usize = 40;
    for shade in 0..SHADES {
        let (share, width) = (shade as f64 / SHADES as f64, length / SHADES as f64);
        let style = format!(r#"fill="{}""#, heat(shade as f64 / (SHADES - 1) as f64));
        canvas.rect((left + length * share, top), (width + 0.5, 14.0), &style);
    }
    for (at, label) in &scale.ticks {
        let x = left + length * scale.share(*at);
        canvas.line((x, top + 10.0), (x, top + 18.0), &format!(r#"stroke="{INK}""#));
        canvas.text((x, top + 32.0), r#"class="heat-tick" text-anchor="middle""#, label);
    }
}
