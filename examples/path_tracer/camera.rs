//! A camera with a lens, so that only one distance is in focus.

use super::random::Random;
use super::shape::Ray;
use super::vector::Vec3;
use kernel_runtime::prelude::*;

#[gpu_device]
#[derive(Clone, Copy)]
pub struct Camera {
    eye: Vec3,
    target: Vec3,
    right: Vec3,
    up: Vec3,
    /// The height of what is seen around the target.
    view_height: f32,
    lens_radius: f32,
}

impl Camera {
    /// `field` is the vertical angle of view, in radians.
    pub fn new(eye: Vec3, target: Vec3, field: f32, lens_radius: f32) -> Self {
        let sight = target - eye;
        let right = sight.cross(Vec3::UP).unit();
        let view_height = 2.0 * (field / 2.0).tan() * sight.length();
        Self { eye, target, right, up: right.cross(sight).unit(), view_height, lens_radius }
    }
}

#[gpu_device]
impl Camera {
    /// A ray through a point of the picture, which is given from its centre and in its heights.
    pub fn ray(&self, right: f32, up: f32, random: &mut Random) -> Ray {
        let across = |(right, up)| self.right * right + self.up * up;
        let radius = self.lens_radius * random.fraction().sqrt();
        let origin = self.eye + across(random.on_circle(radius));
        let focus = self.target + across((right, up)) * self.view_height;
        Ray { origin, direction: (focus - origin).unit() }
    }
}
