//! Draws a spiral of the Mandelbrot set: `cargo run --release --example mandelbrot [FILE [WIDTH]]`.

use std::error::Error;
use std::process::ExitCode;
use std::time::Instant;

use kernel_runtime::prelude::*;

const CENTRE_RE: f32 = -0.7474;
const CENTRE_IM: f32 = 0.1077;
/// The width of the picture in the complex plane.
const SPAN: f32 = 0.0065;
const MAX_STEPS: u32 = 1000;
/// Each pixel averages this many points along each axis.
const SAMPLES: usize = 2;

/// The steps that a point takes to escape, with a fraction that hides the bands between them.
/// It is negative for a point of the set.
#[gpu_device]
fn escape_time(re: f32, im: f32) -> f32 {
    let (mut x, mut y) = (re, im);
    for step in 0..MAX_STEPS {
        let square = x * x + y * y;
        if square > 256.0 {
            return step as f32 + 4.0 - square.log2().log2();
        }
        let next_x = x * x - y * y + re;
        y = 2.0 * x * y + im;
        x = next_x;
    }
    -1.0
}

/// Red, green or blue, from 0 to 1. Three waves, a little out of step, run from blue to gold.
#[gpu_device]
fn shade(time: f32, phase: f32) -> f32 {
    if time < 0.0 {
        return 0.0;
    }
    0.5 + 0.5 * (2.6 * time.ln() + phase).cos()
}

#[gpu_kernel]
fn mandelbrot(width: usize, height: usize, rgb: &mut [u8]) {
    let (column, row) = (global_idx().x, global_idx().y);
    if column >= width || row >= height {
        return;
    }
    let pixel = SPAN / width as f32;
    let (mut red, mut green, mut blue) = (0.0, 0.0, 0.0);
    for sample in 0..SAMPLES * SAMPLES {
        let x = column as f32 + (sample % SAMPLES) as f32 / SAMPLES as f32 - 0.5 * width as f32;
        let y = row as f32 + (sample / SAMPLES) as f32 / SAMPLES as f32 - 0.5 * height as f32;
        let time = escape_time(CENTRE_RE + x * pixel, CENTRE_IM - y * pixel);
        red += shade(time, 0.1);
        green += shade(time, 0.7);
        blue += shade(time, 1.3);
    }
    let (at, scale) = (3 * (row * width + column), 255.0 / (SAMPLES * SAMPLES) as f32);
    rgb[at] = (scale * red) as u8;
    rgb[at + 1] = (scale * green) as u8;
    rgb[at + 2] = (scale * blue) as u8;
}

fn draw(path: &str, width: &str) -> Result<(), Box<dyn Error>> {
    let parsed = width.parse::<u16>().ok().filter(|&width| width > 0);
    let width = usize::from(parsed.ok_or(format!("the width is `{width}`; give 1 to 65535"))?);
    let height = (width * 9).div_ceil(16);

    let device = Device::best()?;
    let mut rgb = device.zeros::<u8>(3 * width * height)?;
    let start = Instant::now();
    launch!(mandelbrot, cover((width, height)), (16, 16), (width, height, &mut rgb))?;
    let rgb = rgb.to_vec()?;
    let elapsed = start.elapsed();

    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width as u32, height as u32);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header()?.write_image_data(&rgb)?;
    std::fs::write(path, file).map_err(|error| format!("cannot write {path}: {error}"))?;
    println!("wrote {path}, {width}x{height}, drawn on {device} in {elapsed:.1?}");
    Ok(())
}

fn main() -> ExitCode {
    let argument = |index, default: &str| std::env::args().nth(index).unwrap_or(default.into());
    if let Err(error) = draw(&argument(1, "mandelbrot.png"), &argument(2, "1600")) {
        eprintln!("error: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
