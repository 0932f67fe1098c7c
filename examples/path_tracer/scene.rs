//! What is in the picture, and the light that reaches the camera from it.

use super::material::Material::{self, Glass, Lamp, Metal, Paint};
use super::material::Outcome;
use super::random::Random;
use super::shape::{Floor, Ray, Sphere, first_hit};
use super::vector::Vec3;
use kernel_runtime::prelude::*;

const MOST_BOUNCES: usize = 10;

const fn ball(x: f32, z: f32, radius: f32, material: Material) -> Sphere {
    Sphere { centre: Vec3::new(x, radius, z), radius, material }
}

const BALLS: &[Sphere] = &[
    ball(0.0, 0.3, 1.0, Glass { refractive_index: 1.5 }),
    ball(-2.15, -0.6, 1.0, Paint(Vec3::new(0.75, 0.05, 0.04))),
    ball(2.15, -0.6, 1.0, Metal { tint: Vec3::new(0.95, 0.68, 0.25), roughness: 0.04 }),
    ball(-1.15, 1.9, 0.36, Metal { tint: Vec3::new(0.85, 0.87, 0.9), roughness: 0.0 }),
    ball(1.25, 2.0, 0.32, Paint(Vec3::new(0.03, 0.2, 0.75))),
    ball(-2.5, 1.5, 0.3, Lamp(Vec3::new(3.0, 1.6, 0.5))),
    ball(2.55, 1.4, 0.28, Paint(Vec3::new(0.05, 0.5, 0.2))),
    ball(0.3, 2.7, 0.18, Paint(Vec3::new(0.9, 0.55, 0.03))),
    ball(-6.0, -6.0, 0.8, Paint(Vec3::new(0.03, 0.42, 0.48))),
    ball(6.4, -7.0, 0.8, Paint(Vec3::new(0.4, 0.1, 0.6))),
];

const FLOORS: &[Floor] =
    &[Floor { tiles: [Paint(Vec3::new(0.72, 0.7, 0.66)), Paint(Vec3::new(0.06, 0.07, 0.09))] }];

#[gpu_device]
fn sky(direction: Vec3) -> Vec3 {
    let (horizon, zenith) = (Vec3::new(1.1, 0.66, 0.42), Vec3::new(0.06, 0.18, 0.55));
    let towards_sun = direction.dot(Vec3::new(-0.6, 0.64, 0.48)).max(0.0);
    let glow = Vec3::new(3.6, 3.0, 2.2) * towards_sun.powi(12);
    horizon.blend(zenith, (direction.y * 3.5).clamp(0.0, 1.0).sqrt()) + glow
}

/// Follows a ray from the camera until it reaches a lamp or the sky.
#[gpu_device]
pub fn light_along(mut ray: Ray, random: &mut Random) -> Vec3 {
    let mut filter = Vec3::ONE;
    for _ in 0..MOST_BOUNCES {
        let hits = first_hit(BALLS, ray).into_iter().chain(first_hit(FLOORS, ray));
        let Some(hit) = hits.min_by(|a, b| a.distance.total_cmp(&b.distance)) else {
            return filter * sky(ray.direction);
        };
        match hit.material.scatter(ray.direction, hit.normal, random) {
            Outcome::End(light) => return filter * light,
            Outcome::Bounce { direction, tint } => {
                ray = Ray { origin: hit.point, direction };
                filter = filter * tint;
            }
        }
    }
    Vec3::ZERO
}
