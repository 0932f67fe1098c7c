//! What rays can hit.

use super::material::Material;
use super::vector::Vec3;
use kernel_runtime::prelude::*;

/// Anything nearer is the surface that the ray has just left.
const NEAREST: f32 = 1e-3;

#[gpu_device]
#[derive(Clone, Copy)]
pub struct Ray {
    pub origin: Vec3,
    /// Of length 1.
    pub direction: Vec3,
}

#[gpu_device]
pub struct Hit {
    pub distance: f32,
    pub point: Vec3,
    /// Points out of the shape.
    pub normal: Vec3,
    pub material: Material,
}

#[gpu_device]
pub trait Shape {
    fn distance_along(&self, ray: Ray) -> Option<f32>;

    /// The normal and the material at a point on the shape.
    fn surface(&self, point: Vec3) -> (Vec3, Material);

    fn hit(&self, ray: Ray, distance: f32) -> Hit {
        let point = ray.origin + ray.direction * distance;
        let (normal, material) = self.surface(point);
        Hit { distance, point, normal, material }
    }
}

/// Where a ray first meets any of the shapes.
#[gpu_device]
pub fn first_hit(shapes: &[impl Shape], ray: Ray) -> Option<Hit> {
    shapes
        .iter()
        .filter_map(|shape| Some((shape, shape.distance_along(ray)?)))
        .min_by(|(_, a), (_, b)| a.total_cmp(b))
        .map(|(shape, distance)| shape.hit(ray, distance))
}

#[gpu_device]
pub struct Sphere {
    pub centre: Vec3,
    pub radius: f32,
    pub material: Material,
}

#[gpu_device]
impl Shape for Sphere {
    fn distance_along(&self, ray: Ray) -> Option<f32> {
        let offset = self.centre - ray.origin;
        let middle = offset.dot(ray.direction);
        let squared = self.radius.powi(2) + middle.powi(2) - offset.dot(offset);
        let half_chord = (squared >= 0.0).then(|| squared.sqrt())?;
        [middle - half_chord, middle + half_chord].into_iter().find(|&distance| distance > NEAREST)
    }

    fn surface(&self, point: Vec3) -> (Vec3, Material) {
        ((point - self.centre).unit(), self.material)
    }
}

/// The plane `y = 0`, as a chessboard.
#[gpu_device]
pub struct Floor {
    pub tiles: [Material; 2],
}

#[gpu_device]
impl Shape for Floor {
    fn distance_along(&self, ray: Ray) -> Option<f32> {
        Some(-ray.origin.y / ray.direction.y).filter(|distance| (NEAREST..1e4).contains(distance))
    }

    fn surface(&self, Vec3 { x, z, .. }: Vec3) -> (Vec3, Material) {
        let tile = (0.7 * (x + z)).floor() as i32 + (0.7 * (x - z)).floor() as i32;
        (Vec3::UP, self.tiles[tile.rem_euclid(2) as usize])
    }
}
