use kernel_runtime::prelude::*;
use std::ops::{Add, Index, IndexMut, Mul, Neg, Not, Shl, SubAssign};

/// Every operator on one integer type, with operands that often overflow it.
macro_rules! integer {
    ($($name:ident: $type:ty),*) => {$(
        #[gpu_device]
        fn $name(seed: u64) -> u64 {
            let wide = (seed as u128) << (seed % 3 * 32);
            let (a, b) = ((wide >> (seed % 61)) as $type, (seed as i64 >> (seed % 67 % 64)) as $type);
            let mut c = a;
            let result = match seed % 13 {
                0 => a + b,
                1 => a - b,
                2 => a * b,
                3 => a / b,
                4 => a % b,
                5 => a << (b as i8),
                6 => a >> (seed >> 57),
                7 => !a ^ (a & b) | b,
                8 => (a << 4) >> 4,
                9 => { c *= &b; c }
                10 => { c >>= 3_u8; c -= 1; c }
                11 => &a + &b / 3,
                _ => (a < b) as $type + (a >= b / 2) as $type,
            };
            result as u64 ^ (result as i128 >> 64) as u64
        }
    )*
    agrees_with_rustc!(integers: $($name),*);
    };
}
integer!(on_u8: u8, on_u16: u16, on_u32: u32, on_u64: u64, on_u128: u128, on_usize: usize,
    on_i8: i8, on_i16: i16, on_i32: i32, on_i64: i64, on_i128: i128, on_isize: isize);

#[gpu_device]
fn signed_edges(seed: u64) -> u64 {
    let (low, minus) = (i32::MIN + (seed & 1) as i32, -1 - (seed >> 1 & 1) as i32);
    (match seed >> 2 & 3 {
        0 => low / minus,
        1 => low % minus,
        2 => -low,
        _ => -(-128_i8 as i32) + (-9_223_372_036_854_775_808_i64 >> 40) as i32,
    }) as u64
}

#[gpu_device]
fn float_casts(seed: u64) -> u64 {
    const SPECIAL: [f64; 8] =
        [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, -0.9, 255.9, 2147483648.0, 1.9e19, 4e38];
    let wide =
        if seed < 8 { SPECIAL[seed as usize] } else { (seed as i64 >> (seed % 64)) as f64 * 1.5 };
    let narrow = wide as f32;
    let parts = [
        wide as u8 as u64,
        wide as i16 as u64,
        wide as i32 as u64,
        wide as u32 as u64,
        wide as i64 as u64,
        wide as u64,
        (wide as i128 >> 30) as u64,
        narrow as i8 as u64,
        narrow as u16 as u64,
        narrow as i32 as u64,
        narrow as u32 as u64,
        narrow as i64 as u64,
        narrow as u64,
        (narrow as u128 >> 60) as u64,
        (seed as f32) as u64,
        ((seed as u128 * 77) as f64 / 80.0) as u64,
        (-(seed as i128) as f32) as i64 as u64,
        (narrow % 7.25 * 100.0) as i64 as u64,
        (narrow != narrow) as u64,
    ];
    let mut hash = 0_u64;
    for i in 0..19 {
        hash = hash.wrapping_mul(1_000_003) ^ parts[i];
    }
    hash
}

#[gpu_device]
fn other_casts(seed: u64) -> u64 {
    #[derive(Clone, Copy)]
    #[repr(i16)]
    enum Level {
        Low = -3,
        Next,
        High = 1 << 9,
    }
    let level = [Level::Low, Level::Next, Level::High][seed as usize % 3];
    let letter = seed as u8 as char;
    level as u8 as u64
        + (level as i64 + 3) as u64
        + letter as u64
        + 'é' as u64
        + (letter > 'a') as u64
        + b'x' as u64
}

#[gpu_device]
mod vector {
    use super::*;

    #[derive(Clone, Copy)]
    pub struct Vector(pub i64, pub i64);

    impl Add for Vector {
        type Output = Self;
        fn add(self, other: Self) -> Self {
            Self(self.0 + other.0, self.1 + other.1)
        }
    }

    impl Add<&Vector> for &Vector {
        type Output = i64;
        fn add(self, other: &Vector) -> i64 {
            self.0 * other.1
        }
    }

    impl Mul<Vector> for i64 {
        type Output = Vector;
        fn mul(self, vector: Vector) -> Vector {
            Vector(self * vector.0, self * vector.1)
        }
    }

    impl Neg for Vector {
        type Output = Self;
        fn neg(self) -> Self {
            Self(-self.1, -self.0)
        }
    }

    impl Not for Vector {
        type Output = bool;
        fn not(self) -> bool {
            self.0 == 0
        }
    }

    impl Shl<u8> for Vector {
        type Output = i64;
        fn shl(self, by: u8) -> i64 {
            self.0 + by as i64
        }
    }

    impl SubAssign<i64> for Vector {
        fn sub_assign(&mut self, amount: i64) {
            self.1 -= amount;
        }
    }

    /// Unlike each other, so that a test can tell which one ran.
    impl PartialEq<i64> for Vector {
        fn eq(&self, other: &i64) -> bool {
            self.0 == *other
        }
        fn ne(&self, other: &i64) -> bool {
            self.1 != *other
        }
    }

    pub struct Grid {
        pub cells: [Vector; 4],
        pub writes: i64,
    }

    impl Index<(usize, usize)> for Grid {
        type Output = Vector;
        fn index(&self, (row, column): (usize, usize)) -> &Vector {
            &self.cells[row * 2 + column]
        }
    }

    impl IndexMut<(usize, usize)> for Grid {
        fn index_mut(&mut self, (row, column): (usize, usize)) -> &mut Vector {
            self.writes += 1;
            &mut self.cells[row * 2 + column]
        }
    }

    impl Vector {
        pub fn sum(&self) -> i64 {
            self.0 + self.1
        }
        pub fn flip(&mut self) {
            *self = Self(self.1, self.0);
        }
    }
}
use vector::{Grid, Vector};

#[gpu_device]
fn overloaded(seed: u64) -> u64 {
    let a = Vector(seed as i64 % 5, seed as i64 % 7);
    let mut b = -(3 * a + a);
    b -= 2;
    (b.sum() + (&a + &b) + (a << 3) + !a as i64 + 10 * (a == 1) as i64 + 100 * (a != 1) as i64)
        as u64
}

#[gpu_device]
fn indexed(seed: u64) -> u64 {
    let grid = &mut Grid { cells: [Vector(1, 2); 4], writes: 0 };
    let at = (seed as usize % 3, seed as usize / 3 % 2);
    grid[(0, 1)] = Vector(5, 9);
    grid[at].0 += 4;
    grid[at] -= 1;
    grid[(0, 1)].flip();
    let read = grid[at].sum() + grid[(0, 1)].0;
    (read * 10 + grid.writes) as u64
}

agrees_with_rustc!(casts_and_edges: signed_edges, float_casts, other_casts);
agrees_with_rustc!(users_impls: overloaded, indexed);

#[gpu_device]
#[derive(Clone, Copy)]
struct Counted(usize);

#[gpu_device]
impl std::ops::Index<Counted> for [u64] {
    type Output = u64;

    fn index(&self, at: Counted) -> &u64 {
        &self[at.0]
    }
}

#[gpu_device]
impl std::ops::IndexMut<Counted> for [u64] {
    fn index_mut(&mut self, at: Counted) -> &mut u64 {
        self[0] += 1;
        &mut self[at.0]
    }
}

#[gpu_device]
fn own_index_of_a_slice(seed: u64) -> u64 {
    let mut values = [0; 3];
    values[Counted(1)] = seed;
    values[..2][Counted(1)] /= 2;
    values[Counted(2)].clone_from(&7);
    values[Counted(0)] ^ values[1] ^ values[2]
}

agrees_with_rustc!(own_indices: own_index_of_a_slice);
