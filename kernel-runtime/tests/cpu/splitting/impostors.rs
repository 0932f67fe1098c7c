//! Functions of the user's, and renamed ones of the library's, that are not what their names suggest.

use super::harness::{SHAPES, kernels, number, place};
use kernel_runtime::CpuPath;
use kernel_runtime::prelude::*;

/// A word of shared memory, behind several innocent names.
#[gpu_device]
#[derive(Clone, Copy)]
struct Word<'a>(&'a [DeviceCell<usize>]);

#[gpu_device]
fn first(cells: &[DeviceCell<usize>]) -> usize {
    cells[0]
}

#[gpu_device]
fn write_first(cells: &[DeviceCell<usize>], value: usize) {
    sync_threads();
    if place().0 == 0 {
        cells[0] = value;
    }
    sync_threads();
}

#[gpu_device]
impl Word<'_> {
    fn len(self) -> usize {
        first(self.0)
    }
}

#[gpu_device]
impl std::ops::Not for Word<'_> {
    type Output = usize;

    fn not(self) -> usize {
        first(self.0)
    }
}

#[gpu_device]
#[derive(Clone, Copy)]
struct Raw(*const usize);

#[gpu_device]
impl Raw {
    fn len(self) -> usize {
        // SAFETY: it points to shared memory.
        unsafe { *self.0 }
    }
}

#[gpu_device]
#[derive(Clone, Copy)]
struct Lazy<F>(F);

#[gpu_device]
impl<F: Fn() -> usize> Lazy<F> {
    fn len(self) -> usize {
        (self.0)()
    }
}

#[gpu_device]
struct Counter(usize);

#[gpu_device]
impl Counter {
    fn rows(&mut self) -> usize {
        self.0 += 1;
        self.0
    }
}

#[gpu_device]
fn own_x(offset: usize) -> usize {
    offset + thread_idx().x
}

#[gpu_device]
fn bump(cells: &[DeviceCell<u32>], at: usize) -> bool {
    cells[at] += 1;
    true
}

/// Kernels in which `$read` gives a word of shared memory, which changes before it is used.
macro_rules! stale_reads {
    ($($name:ident: |$word:ident| $holder:expr, |$held:ident| $read:expr;)*) => {
        kernels! {
            CpuPath::Coroutines, &SHAPES;
            $(fn $name(x: &[u32], out: &mut [u32]) {
                let $word = shared!([usize; 1]);
                if place().0 == 0 {
                    $word[0] = 3;
                }
                sync_threads();
                let $held = $holder;
                let at = $read + thread_idx().x;
                sync_threads();
                if place().0 == 0 {
                    $word[0] = 9;
                }
                sync_threads();
                out[number()] = x[at];
            })*
        }
    };
}

stale_reads! {
    a_length: |word| Word(word), |held| held.len();
    an_operator: |word| Word(word), |held| !held;
    a_raw_pointer: |word| Raw(word as *const [DeviceCell<usize>] as *const usize), |held| held.len();
    a_closure_in_a_struct: |word| Lazy(|| word[0]), |held| held.len();
}

mod renamed {
    use super::own_x as abs;
    use super::*;
    use kernel_runtime::block_idx as global_idx;
    use kernel_runtime::warp as block;
    use kernel_runtime::warp::sync as sync_threads;

    kernels! {
        CpuPath::Coroutines, &SHAPES;

        fn a_helper(x: &[u32], out: &mut [u32]) {
            let at = abs(1);
            warp::sync();
            out[number()] = x[at];
        }

        fn a_position(x: &[u32], out: &mut [u32]) {
            warp::sync();
            if global_idx().x < 2 {
                out[number()] = x[number()];
            }
        }

        fn a_module(x: &[u32], out: &mut [u32]) {
            out[number()] = block::sum(x[number()]);
        }

        fn a_barrier(x: &[u32], out: &mut [u32]) {
            sync_threads();
            out[number()] = x[number()];
        }
    }
}

mod own {
    use super::{CpuPath, SHAPES, kernels, number};
    use kernel_runtime::prelude::{DeviceCell, block, shared, thread_idx};
    use kernel_runtime::{gpu_device, gpu_kernel, kernel, launch};

    #[gpu_device]
    fn sync_threads() -> u32 {
        thread_idx().x as u32
    }

    /// # Safety
    /// There is nothing to keep to.
    #[gpu_device]
    unsafe fn block_idx() -> usize {
        thread_idx().x
    }

    #[gpu_device]
    trait Elsewhere {
        #[allow(clippy::wrong_self_convention)]
        fn as_vectors(self, other: &[DeviceCell<u32>]) -> &[DeviceCell<u32>];
    }

    #[gpu_device]
    impl Elsewhere for &[DeviceCell<u32>] {
        fn as_vectors(self, other: &[DeviceCell<u32>]) -> &[DeviceCell<u32>] {
            other
        }
    }

    #[gpu_device]
    trait Sample {
        fn step_by(self, step: f32) -> [usize; 2];
    }

    #[gpu_device]
    impl Sample for std::ops::Range<f32> {
        fn step_by(self, step: f32) -> [usize; 2] {
            [(self.start + step) as usize, self.end as usize]
        }
    }

    kernels! {
        CpuPath::Coroutines, &SHAPES;

        fn a_barrier_with_a_value(x: &[u32], out: &mut [u32]) {
            let own = sync_threads();
            out[number()] = block::sum(x[number()]) + own;
        }

        fn an_unsafe_position(x: &[u32], out: &mut [u32]) {
            // SAFETY: it asks for nothing.
            let at = unsafe { block_idx() };
            out[number()] = block::sum(x[at]);
        }

        fn an_output_that_seems_to_be_shared_memory(x: &[u32], out: &mut [u32]) {
            let tile = shared!([u32; 1]);
            let cells: &[DeviceCell<u32>] = tile.as_vectors(out);
            cells[number()] = block::sum(x[number()]);
        }

        fn a_range_with_steps_of_its_own(x: &[u32], out: &mut [u32]) {
            for k in (1.0..9.0_f32).step_by(2.0) {
                out[number()] += block::sum(x[number() + k]);
            }
        }
    }
}

kernels! {
    CpuPath::Coroutines, &[(1, 1)];

    fn a_helper_that_writes_on_the_way_to_a_barrier(x: &[u32], out: &mut [u32]) {
        let goes_on = bump(out, block_idx().x);
        if goes_on {
            sync_threads();
        }
        out[number()] += x[1];
    }
}

kernels! {
    CpuPath::Coroutines, &SHAPES;

    fn a_familiar_method_that_changes_its_receiver(x: &[u32], out: &mut [u32]) {
        let mut counter = Counter(0);
        let at = counter.rows() + number();
        sync_threads();
        out[number()] = x[at + counter.0];
    }

    fn a_barrier_in_a_helper(x: &[u32], out: &mut [u32]) {
        let word = shared!([usize; 1]);
        write_first(word, 5);
        out[number()] = block::sum(x[Word(word).len()]);
    }

    fn a_borrow_of_a_closure(x: &[u32], out: &mut [u32]) {
        let t = thread_idx().x;
        let plus = &|more: usize| t + more;
        sync_threads();
        out[number()] = x[plus(1)];
    }
}

kernels! {
    CpuPath::Split, &SHAPES;

    fn a_length_that_each_thread_reads_in_its_place(x: &[u32], out: &mut [u32]) {
        let word = shared!([usize; 1]);
        if place().0 == 0 {
            word[0] = 3;
        }
        sync_threads();
        out[number()] = x[Word(word).len() + number()];
    }

    fn a_raw_pointer_in_the_kernels_own_body(x: &[u32], out: &mut [u32]) {
        let word = shared!([usize; 1]);
        let pointer = word as *const [DeviceCell<usize>] as *const usize;
        // SAFETY: it points to shared memory, and barriers part its reads from the writes.
        unsafe {
            if place().0 == 0 {
                word[0] = 3;
            }
            sync_threads();
            let at = *pointer + thread_idx().x;
            sync_threads();
            if place().0 == 0 {
                word[0] = 9;
            }
            sync_threads();
            out[number()] = x[at];
        }
    }

    fn a_name_that_is_raw_only_where_it_is_declared(x: &[u32], out: &mut [u32]) {
        let r#own = thread_idx().x;
        sync_threads();
        if own < 5 {
            out[number()] = x[number()];
        }
    }

    fn a_module_that_the_body_imports(x: &[u32], out: &mut [u32]) {
        use kernel_runtime::prelude;
        let at = prelude::thread_idx().x;
        sync_threads();
        out[number()] = x[at];
    }
}

mod generic {
    use super::*;

    #[gpu_device]
    fn grid_dim<T: From<u8>>() -> T {
        T::from(7)
    }

    kernels! {
        CpuPath::Coroutines, &SHAPES;

        fn a_function_with_a_positions_name(x: &[u32], out: &mut [u32]) {
            let (at, more): (usize, u32) = (grid_dim(), grid_dim());
            sync_threads();
            out[number()] = x[at] + more;
        }
    }
}
