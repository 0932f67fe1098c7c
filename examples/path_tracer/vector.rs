//! Points, directions and colours.

use kernel_runtime::prelude::*;
use std::iter::Sum;
use std::ops::{Add, Div, Mul, Neg, Sub};

#[gpu_device]
#[derive(Clone, Copy)]
pub struct Vec3 {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

#[gpu_device]
impl Vec3 {
    pub const ZERO: Self = Self::new(0.0, 0.0, 0.0);
    pub const ONE: Self = Self::new(1.0, 1.0, 1.0);
    pub const UP: Self = Self::new(0.0, 1.0, 0.0);

    pub const fn new(x: f32, y: f32, z: f32) -> Self {
        Self { x, y, z }
    }

    pub fn dot(self, other: Self) -> f32 {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    pub fn cross(self, Self { x, y, z }: Self) -> Self {
        Self::new(self.y * z - self.z * y, self.z * x - self.x * z, self.x * y - self.y * x)
    }

    pub fn length(self) -> f32 {
        self.dot(self).sqrt()
    }

    pub fn unit(self) -> Self {
        self / self.length()
    }

    pub fn blend(self, other: Self, share: f32) -> Self {
        self + (other - self) * share
    }
}

macro_rules! componentwise {
    ($($name:ident $method:ident $symbol:tt),*) => {$(
        #[gpu_device]
        impl $name for Vec3 {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                Self::new(self.x $symbol other.x, self.y $symbol other.y, self.z $symbol other.z)
            }
        }
    )*};
}
componentwise!(Add add +, Sub sub -, Mul mul *);

#[gpu_device]
impl Mul<f32> for Vec3 {
    type Output = Self;

    fn mul(self, scale: f32) -> Self {
        self * Self::new(scale, scale, scale)
    }
}

#[gpu_device]
impl Div<f32> for Vec3 {
    type Output = Self;

    fn div(self, divisor: f32) -> Self {
        Self::new(self.x / divisor, self.y / divisor, self.z / divisor)
    }
}

#[gpu_device]
impl Neg for Vec3 {
    type Output = Self;

    fn neg(self) -> Self {
        self * -1.0
    }
}

#[gpu_device]
impl Sum for Vec3 {
    fn sum<I: Iterator<Item = Self>>(vectors: I) -> Self {
        vectors.fold(Self::ZERO, Add::add)
    }
}

#[gpu_device]
impl From<Vec3> for [f32; 3] {
    fn from(Vec3 { x, y, z }: Vec3) -> Self {
        [x, y, z]
    }
}
