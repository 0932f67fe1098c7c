//! Ways to write a kernel that leave no check in a launch whose sizes suit each other.

use kernel_runtime::prelude::*;

const ROWS: usize = 37;
const COLUMNS: usize = 20;

/// Each kernel gets `ROWS` × `COLUMNS` elements in both slices, and a few threads too many.
macro_rules! proved {
    ($($(#[$condition:meta])* fn $name:ident($rows:ident, $columns:ident, $x:ident, $y:ident) $body:block)*) => {$(
        #[test]
        $(#[$condition])*
        fn $name() {
            #[gpu_kernel]
            #[allow(unused_variables)]
            fn idiom($rows: usize, $columns: usize, $x: &[f32], $y: &mut [f32]) $body

            let cpu = Device::select(&[Backend::Cpu]).unwrap();
            let (x, mut y) = (cpu.zeros(ROWS * COLUMNS).unwrap(), cpu.zeros(ROWS * COLUMNS).unwrap());
            launch!(idiom, 2, 32, (ROWS, COLUMNS, &x, &mut y)).unwrap();
            let variant = variant!(idiom, 2, 32, (ROWS, COLUMNS, &x, &mut y)).unwrap();
            let source = variant.source(Backend::Cuda).unwrap();
            let own = &source[source.find("__global__").unwrap()..];
            assert_eq!(variant.checks(), [], "{own}");
            assert!(!own.contains("asm volatile"), "a loop is not known to end: {own}");
            let is_wide = |line: &&str| line.trim_start().starts_with("usize ");
            assert_eq!(own.lines().find(is_wide), None, "{own}");
            assert_eq!(kernel!(idiom).checks().unwrap(), []);
        }
    )*};
}

#[gpu_device]
struct Matrix<'a> {
    elements: &'a [f32],
    columns: usize,
}

#[gpu_device]
impl Matrix<'_> {
    fn at(&self, row: usize, column: usize) -> f32 {
        self.elements[row * self.columns + column]
    }
}

proved! {
    fn early_return(rows, columns, x, y) {
        let i = global_idx().x;
        if i >= rows {
            return;
        }
        y[i * columns] = x[(i + 1) * columns - 1];
    }

    fn helpers_and_closures(rows, columns, x, y) {
        let matrix = Matrix { elements: x, columns };
        for row in grid_stride(rows) {
            y[row] = (0..columns).map(|column| matrix.at(row, column)).sum();
        }
    }

    fn quotient_and_remainder(rows, columns, x, y) {
        for i in grid_stride(rows * columns) {
            let (row, column) = (i / columns, i % columns);
            y[column * rows + row] = x[row * columns + column];
        }
    }

    fn rows_as_slices(rows, columns, x, y) {
        for row in grid_stride(rows) {
            let (own, first) = (&x[row * columns..(row + 1) * columns], &x[..columns]);
            y[row] = own.iter().zip(first).map(|(a, b)| a * b).sum::<f32>() + own[columns - 1];
        }
    }

    fn zip_and_enumerate(rows, columns, x, y) {
        for row in grid_stride(rows) {
            for (column, (a, b)) in x[row * columns..][..columns].iter().zip(x).enumerate() {
                y[row * columns + column] = a * b;
            }
        }
    }

    fn chunks(rows, columns, x, y) {
        if global_idx().x == 0 {
            for (row, chunk) in x.chunks_exact(columns).enumerate() {
                y[row * columns + 1] = chunk[0] + chunk[columns - 1];
            }
            for (number, chunk) in x.chunks(7).enumerate() {
                y[number] = chunk.iter().sum();
            }
        }
    }

    fn steps_that_divide_the_length(rows, columns, x, y) {
        for row in grid_stride(rows) {
            for first in (0..columns).step_by(4) {
                y[row * columns + first + 3] = x[row * columns + first + 3];
            }
        }
    }

    fn while_loops(rows, columns, x, y) {
        let mut row = global_idx().x;
        while row < rows {
            let (mut left, mut at) = (columns, row * columns);
            while left != 0 {
                y[at] = x[left - 1];
                (left, at) = (left - 1, at + 1);
            }
            row += grid_dim().x * block_dim().x;
        }
    }

    fn unsigned_32_bit_indices(rows, columns, x, y) {
        let (row, rows, columns) = (global_idx().x as u32, rows as u32, columns as u32);
        if row < rows {
            for column in (0..columns).rev() {
                y[(row * columns + column) as usize] = x[(column * rows + row) as usize];
            }
        }
    }

    fn signed_neighbours(rows, columns, x, y) {
        let (row, height, width) = (global_idx().x as i32, rows as i32, columns as i32);
        for column in 0..width {
            for step in -1..=1 {
                let (near, clamped) = (row + step, (column + step).clamp(0, width - 1));
                if row < height && (0..height).contains(&near) {
                    y[(row * width + column) as usize] += x[(near * width + clamped) as usize];
                }
            }
        }
    }

    fn clamped_window(rows, columns, x, y) {
        for i in grid_stride(y.len()) {
            y[i] = x[i.saturating_sub(2)..x.len().min(i + 3)].iter().sum();
        }
    }

    fn periodic_neighbours(rows, columns, x, y) {
        for i in grid_stride(y.len()) {
            let before = if i == 0 { y.len() - 1 } else { i - 1 };
            y[i] = x[before] + x[(i + 1) % y.len()];
        }
    }

    fn a_run_for_each_thread(rows, columns, x, y) {
        let each = y.len().div_ceil(grid_dim().x * block_dim().x);
        let start = global_idx().x * each;
        for i in start..(start + each).min(y.len()) {
            y[i] = x[i];
        }
    }

    fn tree_in_shared_memory(rows, columns, x, y) {
        let (sums, me) = (shared!([f32; 32]), thread_idx().x);
        sums[me] = x[global_idx().x];
        let mut half = block_dim().x / 2;
        while half > 0 {
            sync_threads();
            if me < half {
                sums[me] += sums[me + half];
            }
            half >>= 1;
        }
        if me == 0 {
            y[block_idx().x] = sums[0];
        }
    }

    fn butterflies(rows, columns, x, y) {
        let (values, me) = (shared!([f32; 32]), thread_idx().x);
        let (mut step, mut own) = (1, x[me]);
        while step < block_dim().x {
            values[me] = own;
            sync_threads();
            own += values[me ^ step];
            sync_threads();
            step *= 2;
        }
        y[global_idx().x] = own;
    }

    fn stages_in_turn(rows, columns, x, y) {
        let (mut recent, mut stage) = ([0.0; 3], 0);
        for column in 0..columns {
            recent[stage] = x[column];
            stage = if stage == 2 { 0 } else { stage + 1 };
        }
        y[global_idx().x] = recent[stage];
    }

    fn binary_search(rows, columns, x, y) {
        let (mut low, mut high) = (0, x.len());
        while low < high {
            let middle = low + (high - low) / 2;
            if x[middle] < 0.5 { low = middle + 1 } else { high = middle }
        }
        y[global_idx().x] = low as f32;
    }

    // Where integers wrap, the search for a bound of `best` runs out of steps, and its checks stay.
    #[cfg(debug_assertions)]
    fn index_of_the_greatest(rows, columns, x, y) {
        for row in grid_stride(rows) {
            let mut best = 0;
            for column in 1..columns {
                if x[row * columns + column] > x[row * columns + best] {
                    best = column;
                }
            }
            y[row * columns + best] = 1.0;
        }
    }

    fn arrays_of_rows(rows, columns, x, y) {
        let chosen = [0, 1, 2].map(|step| (global_idx().x + step).min(rows - 1));
        let slices: [_; 3] = std::array::from_fn(|r| &x[chosen[r] * columns..][..columns]);
        let mut sum = 0.0;
        for column in 0..columns {
            for r in 0..3 {
                sum += slices[r][column];
            }
            for row in chosen {
                sum += x[row * columns + column];
            }
            for (step, slice) in slices.iter().enumerate() {
                sum += slice[column] * step as f32;
            }
        }
        y[global_idx().x] = sum;
    }

    fn triangle(rows, columns, x, y) {
        for row in grid_stride(columns) {
            for column in 0..=row {
                y[row * columns + column] = x[row - column];
            }
        }
    }

    fn assertions_about_sizes(rows, columns, x, y) {
        assert_eq!(x.len(), y.len());
        assert!(columns.is_multiple_of(4) && rows > 1);
        for i in grid_stride(y.len()) {
            y[i] = *x.get(i).unwrap();
        }
    }
}
