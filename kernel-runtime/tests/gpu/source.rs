//! The C++ that people will read in a profiler. Review a change with `cargo insta review`.

use kernel_runtime::Kernel;
use kernel_runtime::prelude::*;

#[gpu_kernel]
fn saxpy(a: f32, x: &[f32], y: &mut [f32]) {
    let i = global_idx().x;
    if i < y.len() {
        y[i] += a * x[i];
    }
}

#[gpu_kernel]
fn loops(n: usize, a: &[i32], out: &mut [i32]) {
    'rows: for row in grid_stride(n) {
        let mut total = 0;
        for k in 0..n {
            if a[k] < 0 {
                continue 'rows;
            }
            total += a[k] >> 2;
        }
        while total > 100 {
            total /= 3;
        }
        out[row] = total;
    }
}

#[gpu_device]
#[derive(Clone, Copy)]
enum Shape {
    Dot,
    Circle { radius: f32 },
}

#[gpu_device]
fn twice(x: f32, function: impl Fn(f32) -> f32) -> f32 {
    function(function(x))
}

#[gpu_kernel]
fn abstractions(shape: Shape, out: &mut [f32]) {
    const SCALES: [f32; 3] = [0.5, 1.0, f32::INFINITY];
    let scale = SCALES[thread_idx().x];
    out[0] = match shape {
        Shape::Circle { radius } if radius > 0.0 => twice(radius, |x| x * scale),
        Shape::Circle { radius } => panic!("a radius of {radius}"),
        Shape::Dot => 0.0,
    };
}

/// Without the `#line` directives, which would change with every edit of the library.
fn source(kernel: Kernel, backend: Backend) -> String {
    let source = kernel.source(backend).unwrap();
    source.lines().filter(|line| !line.starts_with("#line")).collect::<Vec<_>>().join("\n")
}

/// The part after the prelude.
fn own_source(kernel: Kernel) -> String {
    let source = source(kernel, Backend::Cuda);
    source.split_once("\n\n").unwrap().1.into()
}

#[test]
#[cfg_attr(not(debug_assertions), ignore = "the snapshots have overflow checks")]
fn source_reads_as_reviewed() {
    insta::assert_snapshot!("saxpy_cuda", source(kernel!(saxpy), Backend::Cuda));
    insta::assert_snapshot!("saxpy_hip", source(kernel!(saxpy), Backend::Hip));
    insta::assert_snapshot!("loops", own_source(kernel!(loops)));
    insta::assert_snapshot!("abstractions", own_source(kernel!(abstractions)));
}

/// Follows the directives as a C++ compiler does, to the line that holds `text`.
fn place_of(source: &str, text: &str) -> (String, u32) {
    let (mut file, mut line) = (String::new(), 1);
    for content in source.lines().take_while(|content| !content.contains(text)) {
        line += 1;
        if let Some(directive) = content.strip_prefix("#line ") {
            let (number, path) = directive.split_once(' ').unwrap_or((directive, &file));
            (line, file) = (number.parse().unwrap(), path.trim_matches('"').into());
        }
    }
    (file, line)
}

#[test]
fn each_line_of_source_names_its_rust_line() {
    let source = kernel!(loops).source(Backend::Cuda).unwrap();
    let rust = include_str!("source.rs");
    for (cpp, written) in [
        (" >> 2", "a[k] >> 2"),
        ("rs_div_by(u32, (", "total /= 3"),
        ("goto next", "continue 'rows"),
    ] {
        let line = rust.lines().position(|line| line.contains(written)).unwrap() as u32 + 1;
        let (file, found) = place_of(&source, cpp);
        assert!(file.ends_with("source.rs") && found == line, "{cpp} in {source}");
    }
}
