//! What surfaces do to light.

use super::random::Random;
use super::vector::Vec3;
use kernel_runtime::prelude::*;

#[gpu_device]
#[derive(Clone, Copy)]
pub enum Material {
    /// A matt colour under a clear gloss.
    Paint(Vec3),
    Metal {
        tint: Vec3,
        roughness: f32,
    },
    Glass {
        refractive_index: f32,
    },
    Lamp(Vec3),
}

/// What becomes of a path at a surface.
#[gpu_device]
pub enum Outcome {
    Bounce { direction: Vec3, tint: Vec3 },
    End(Vec3),
}

#[gpu_device]
impl Material {
    pub fn scatter(self, incoming: Vec3, normal: Vec3, random: &mut Random) -> Outcome {
        let is_entering = incoming.dot(normal) < 0.0;
        let normal = if is_entering { normal } else { -normal };
        let cosine = -incoming.dot(normal);
        let mirrored = incoming + normal * (2.0 * cosine);
        // Schlick's approximation: any surface is a mirror at a grazing angle.
        let is_reflected = random.fraction() < 0.04 + 0.96 * (1.0 - cosine).powi(5);

        let (direction, tint) = match self {
            Self::Lamp(light) => return Outcome::End(light),
            Self::Metal { tint, roughness } => (mirrored + random.direction() * roughness, tint),
            _ if is_reflected => (mirrored, Vec3::ONE),
            Self::Paint(colour) => (normal + random.direction() * 0.999, colour),
            Self::Glass { refractive_index: index } => {
                let ratio = if is_entering { index.recip() } else { index };
                (refracted(incoming, normal, ratio).unwrap_or(mirrored), Vec3::ONE)
            }
        };
        Outcome::Bounce { direction: direction.unit(), tint }
    }
}

/// Snell's law. There is no such direction if all the light is reflected.
#[gpu_device]
fn refracted(incoming: Vec3, normal: Vec3, ratio: f32) -> Option<Vec3> {
    let along_surface = (incoming - normal * incoming.dot(normal)) * ratio;
    let rest = 1.0 - along_surface.dot(along_surface);
    (rest > 0.0).then(|| along_surface - normal * rest.sqrt())
}
