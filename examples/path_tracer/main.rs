//! A path tracer in ordinary Rust: structs, enums, traits, operators, iterators and `Option`.
//!
//! `cargo run --release --example path_tracer [SAMPLES]` writes `path_tracer.png`.

mod camera;
mod material;
mod random;
mod scene;
mod shape;
mod vector;

use camera::Camera;
use kernel_runtime::prelude::*;
use random::Random;
use std::error::Error;
use std::fs::File;
use std::num::NonZero;
use std::process::ExitCode;
use std::time::Instant;
use vector::Vec3;

const WIDTH: usize = 800;
const HEIGHT: usize = 450;
const DEFAULT_SAMPLES: u32 = 128;
const FILE: &str = "path_tracer.png";

#[gpu_kernel]
fn render(camera: Camera, samples: u32, image: &mut [[u8; 3]]) {
    let (column, row) = (global_idx().x, global_idx().y);
    if column >= WIDTH || row >= HEIGHT {
        return;
    }
    let pixel = row * WIDTH + column;
    let mut random = Random::new(pixel as u64);
    let sample = |_| {
        let right = (column as f32 + random.fraction() - WIDTH as f32 / 2.0) / HEIGHT as f32;
        let up = 0.5 - (row as f32 + random.fraction()) / HEIGHT as f32;
        scene::light_along(camera.ray(right, up, &mut random), &mut random)
    };
    let light: Vec3 = (0..samples).map(sample).sum();
    image[pixel] = <[f32; 3]>::from(light / samples as f32).map(develop);
}

/// Rolls highlights off as film does, and encodes the result for a screen.
#[gpu_device]
fn develop(light: f32) -> u8 {
    let exposed = 1.0 - (-1.5 * light).exp();
    (exposed.powf(1.0 / 1.8) * 255.0).round() as u8
}

fn main() -> ExitCode {
    if let Err(error) = draw() {
        eprintln!("error: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

fn draw() -> Result<(), Box<dyn Error>> {
    let samples = match std::env::args().nth(1) {
        None => DEFAULT_SAMPLES,
        Some(text) => text.parse().map(NonZero::get).map_err(|_| {
            format!("the samples per pixel must be a positive number, not `{text}`")
        })?,
    };
    let device = Device::best()?;
    let camera = Camera::new(Vec3::new(0.0, 1.9, 8.5), Vec3::new(0.0, 0.75, 0.0), 0.5, 0.09);
    let mut image = device.zeros(WIDTH * HEIGHT)?;

    let start = Instant::now();
    launch!(render, cover((WIDTH, HEIGHT)), (16, 8), (camera, samples, &mut image))?;
    let pixels = image.to_vec()?;
    let seconds = start.elapsed().as_secs_f32();

    let mut encoder = png::Encoder::new(File::create(FILE)?, WIDTH as u32, HEIGHT as u32);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixels.as_flattened())?;
    writer.finish()?;
    println!("rendered {FILE} with {samples} samples per pixel in {seconds:.2} s on {device}");
    Ok(())
}
