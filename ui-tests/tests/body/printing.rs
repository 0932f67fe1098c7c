use kernel_runtime::prelude::*;

#[gpu_device]
struct Opaque(u32);

#[gpu_kernel]
fn no_display(n: u32) {
    println!("{}", Opaque(n));
}

#[gpu_kernel]
fn wrong_counts(n: u32) {
    println!("{} {}", n);
    eprintln!("{}", n, n + 1);
}

#[gpu_kernel]
fn misspelt(count: u32) {
    println!("{cuont}");
}

fn main() {}
