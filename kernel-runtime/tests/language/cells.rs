//! A kernel's `&mut [T]` is a slice of cells, and must still read as a slice.

use bytemuck::{Pod, Zeroable};
use kernel_runtime::prelude::*;
use std::ops::AddAssign;

#[gpu_device]
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
struct Particle {
    position: [f32; 2],
    flags: [u8; 4],
    hits: u32,
}

#[gpu_device]
impl Particle {
    fn reach(&self) -> f32 {
        self.position[0] + self.position[1]
    }
}

#[gpu_device]
impl AddAssign<u32> for Particle {
    fn add_assign(&mut self, hits: u32) {
        self.hits += hits;
    }
}

#[gpu_kernel]
fn advance(particles: &mut [Particle]) {
    let me = thread_idx().x;
    // Four threads write the four bytes of one word, and none may undo another's.
    particles[0].flags[me] = me as u8 + 1;
    if me == 0 {
        particles[1].position[1] += particles[1].reach();
        particles[1] += 2;
        particles[2] = Particle { hits: 9, ..particles[1] };
        particles[2].position.swap(0, 1);
    }
}

#[test]
fn fields_of_elements() {
    let start = Particle { position: [1.0, 2.0], flags: [0; 4], hits: 1 };
    let mut particles = Device::best().unwrap().upload(&[start; 3]).unwrap();
    launch!(advance, 1, 4, (&mut particles,)).unwrap();
    let expected = [
        Particle { flags: [1, 2, 3, 4], ..start },
        Particle { position: [1.0, 5.0], hits: 3, ..start },
        Particle { position: [5.0, 1.0], hits: 9, ..start },
    ];
    assert_eq!(particles.to_vec().unwrap(), expected);
}

#[gpu_device]
fn double(cells: &[DeviceCell<u32>], index: usize) {
    cells[index] *= 2;
    cells[index].update(|value| value + 1);
}

#[gpu_kernel]
fn shuffle(source: &[u32], out: &mut [u32], rows: &mut [[u32; 2]]) {
    let renamed = out;
    renamed.copy_from_slice(source);
    renamed.swap(0, 3);
    (renamed[1], renamed[2]) = (renamed[2], renamed[1]);
    double(renamed, 0);
    renamed[3].set(renamed[3].get() + 10);
    assert!(renamed[3] == 11);
    let row = &mut rows[0];
    row.fill(5);
    for value in renamed.iter() {
        row[1] += *value;
    }
    rows[1] = rows[0];
    double(&mut rows[0], 0);
    let renamed = [7, 8];
    rows[1][0] = renamed[1];
}

#[test]
fn slices_of_cells_are_followed_by_name() {
    let device = Device::best().unwrap();
    let source = device.upload(&[1_u32, 2, 3, 4]).unwrap();
    let (mut out, mut rows) = (device.zeros(4).unwrap(), device.zeros(2).unwrap());
    launch!(shuffle, 1, 1, (&source, &mut out, &mut rows)).unwrap();
    assert_eq!(out.to_vec().unwrap(), [9, 3, 2, 11]);
    assert_eq!(rows.to_vec().unwrap(), [[11, 30], [8, 30]]);
}

#[test]
fn the_host_can_call_a_helper_that_takes_cells() {
    let mut values = [3, 4];
    double(DeviceCell::from_mut_slice(&mut values), 1);
    assert_eq!(values, [3, 9]);
}

#[gpu_device]
fn ends(values: impl ReadSlice<u32>) -> u32 {
    if values.is_empty() { 0 } else { values.read(0) + values.read(values.len() - 1) }
}

#[gpu_kernel]
fn add_ends(x: &[u32], y: &mut [u32]) {
    y[0] = ends(x) + 10 * ends(y) + 100 * ends(&[1, 9, 2]) + ends(&y[2..]);
}

#[test]
fn one_helper_reads_either_kind_of_slice() {
    let device = Device::best().unwrap();
    let (x, mut y) = (device.upload(&[1_u32, 0, 3]).unwrap(), device.upload(&[2_u32, 5]).unwrap());
    launch!(add_ends, 1, 1, (&x, &mut y)).unwrap();
    assert_eq!(y.to_vec().unwrap(), [374, 5]);
}

#[gpu_device]
fn add_and_give<T: Pod + AddAssign<R>, R: Copy>(cells: &[DeviceCell<T>], step: R) -> R {
    cells[0] += step;
    step
}

#[gpu_device]
fn add_around<T: Pod + AddAssign<R>, R: Copy>(cells: &[DeviceCell<T>], step: R) {
    cells[0] += add_and_give(cells, step);
}

#[gpu_kernel]
fn add_twice(numbers: &mut [u32], particles: &mut [Particle]) {
    add_around(numbers, 1);
    add_around(particles, 1);
}

#[test]
fn an_overloaded_assignment_reads_its_element_before_its_operand() {
    let device = Device::best().unwrap();
    let (mut numbers, mut particles) = (device.zeros(1).unwrap(), device.zeros(1).unwrap());
    launch!(add_twice, 1, 1, (&mut numbers, &mut particles)).unwrap();
    assert_eq!((numbers.to_vec().unwrap()[0], particles.to_vec().unwrap()[0].hits), (1, 1));
}
