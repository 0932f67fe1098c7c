use kernel_runtime::prelude::*;

#[gpu_device]
#[derive(Clone, Copy)]
enum Shape {
    Dot,
    Line(u8, u8, u8),
    Box { width: u16, corner: (i8, bool) },
    Wrapped(Option<u8>),
}

#[gpu_device]
fn shape(seed: u64) -> Shape {
    let byte = |index: u64| (seed >> (8 * index)) as u8;
    match seed % 5 {
        0 => Shape::Dot,
        1 => Shape::Line(byte(1) % 4, byte(2) % 4, byte(3)),
        2 => Shape::Box { corner: (byte(1) as i8, byte(2) > 99), width: byte(3) as u16 },
        3 => Shape::Wrapped(None),
        _ => Shape::Wrapped(Some(byte(1))),
    }
}

const LIMIT: u8 = 200;

#[gpu_device]
fn literals_and_ranges(seed: u64) -> u64 {
    let by_number = match seed as i8 {
        i8::MIN..-100 => 1,
        -100..=-1 => 2,
        0 | 2 | 4 => 3,
        small @ (1 | 3 | 5..10) => small as u64 + 10,
        100.. => 5,
        _ => 6,
    };
    let by_letter = match (seed as u8 as char, seed as u8, seed % 3 == 0) {
        ('a'..='z' | '_', _, true) => 1,
        (_, b'0'..=b'9' | LIMIT, _) => 2,
        (.., false) => 3,
        _ => 4,
    };
    let by_float = match seed as f32 / 4.0 {
        0.0 => 1,
        0.25..2.0 => 2,
        _ => 3,
    };
    by_number * 100 + by_letter * 10 + by_float + matches!(seed % 9, 1 | 4 if seed > 10) as u64
}

#[gpu_device]
fn variants(seed: u64) -> u64 {
    use Shape::*;
    match shape(seed) {
        Dot => 1,
        Line(0, .., last) | Line(_, 0, last) => last as u64,
        whole @ Line(a, b, _) if a == b => matches!(whole, Line(_, _, 128..)) as u64 + 300,
        Line(..) => 2,
        Shape::Box { corner: (x @ ..0, true), .. } => (x as i64 + 1000) as u64,
        Shape::Box { width, corner: _ } => width as u64,
        Wrapped(Some(LIMIT..) | None) => 3,
        Wrapped(Some(value)) => value as u64,
    }
}

/// The guard runs again for each alternative that matches.
#[gpu_device]
fn guards_backtrack(seed: u64) -> u64 {
    let mut tries = 0;
    let found = match (seed % 7, seed % 5, seed % 3) {
        (a, _, _) | (_, a, _) | (_, _, a)
            if {
                tries += 1;
                a == 2
            } =>
        {
            a
        }
        _ => 9,
    };
    let overlapping = matches!(seed % 12, (5..) | (8..) if { tries += 100; false });
    let repeated = matches!(seed % 3, 1 | 0x1 if { tries += 1000; false });
    found * 10 + tries + repeated as u64 + overlapping as u64
}

#[gpu_device]
fn default_binding_modes(seed: u64) -> u64 {
    let mut value = shape(seed);
    match &mut value {
        Shape::Line(a, _, c) => (*a, *c) = (*c, 1),
        Shape::Box { corner: (x, flag), .. } => (*x, *flag) = (3, !*flag),
        Shape::Wrapped(slot @ None) => *slot = Some(8),
        _ => {}
    }
    if let Shape::Line(_, ref mut b, _) = value {
        *b += 1;
    }
    match &&value {
        Shape::Line(a, b, c) => *a as u64 + *b as u64 * 1000 + (c + 1) as u64,
        &&Shape::Box { width, corner: (x, flag) } => width as u64 + x as u64 + flag as u64,
        Shape::Wrapped(Some(inner)) => *inner as u64,
        _ => 0,
    }
}

#[gpu_device]
fn sum_ends(values: &[u64]) -> u64 {
    match values {
        [] => 1,
        [only] => *only,
        [0, .., last] => last + 50,
        [first, middle @ .., last] => first + last + 100 * middle.len() as u64,
    }
}

#[gpu_device]
fn sequences(seed: u64) -> u64 {
    let mut values = [seed % 3, seed % 5, seed % 7, seed % 11, 4];
    let [head, tail @ ..] = &mut values;
    (*head, tail[3]) = (tail[0], *head);
    let [_, inner @ .., _] = values;
    let mut rest: &[u64] = &values;
    let mut total = sum_ends(&inner);
    while let [_, others @ ..] = rest {
        total = total * 3 + sum_ends(others);
        rest = others;
    }
    total
}

#[gpu_device]
fn last_of<const N: usize>([.., last]: &[[i16; N]; 2]) -> u64 {
    last[N - 1] as u64
}

/// Nothing here builds an array of the lengths that the patterns make.
#[gpu_device]
fn rests_are_arrays(seed: u64) -> u64 {
    let [_, tail @ ..] = [seed as i16; 18];
    match tail {
        [_, ref short @ ..] if seed % 2 == 0 => last_of(&[*short; 2]),
        _ => last_of(&[tail; 2]),
    }
}

#[gpu_device]
struct Point {
    x: u64,
    y: u64,
}

#[gpu_device]
fn in_parameters(
    Point { x, y: mut up }: Point,
    &(a, _): &(u64, u64),
    [b, ..]: [u64; 2],
    _: u8,
) -> u64 {
    up += 1;
    x + up + a + b
}

#[gpu_device]
fn irrefutable(seed: u64) -> u64 {
    let either: Result<u64, u64> = if seed % 2 == 0 { Ok(seed % 9) } else { Err(50) };
    let (Ok(value) | Err(value)) = either;
    let (mut x, mut y);
    Point { x, y } = Point { x: value, y: 2 };
    (x, .., y) = (y + x, 0, 0, x);
    _ = x;
    in_parameters(Point { x, y }, &(3, 4), [5, 6], 0)
}

#[gpu_device]
#[derive(Clone, Copy, PartialEq, Eq)]
enum Axis {
    X,
    Y,
    Turned(u8),
}

const QUARTER: Axis = Axis::Turned(1);
const ORIGIN: (u8, [u8; 2]) = (0, [1, 2]);

#[gpu_device]
fn constants(seed: u64) -> u64 {
    let axis = [Axis::X, Axis::Y, Axis::Turned(seed as u8 % 3)][seed as usize % 7 % 3];
    let first = match axis {
        Axis::X => 1,
        Axis::Y => 2,
        QUARTER => 3,
        Axis::Turned(_) => 4,
    };
    first * 10 + matches!((seed as u8 % 2, [1, seed as u8 % 3]), ORIGIN) as u64
}

agrees_with_rustc!(patterns:
    literals_and_ranges, variants, guards_backtrack, default_binding_modes, sequences, irrefutable,
    constants, rests_are_arrays,
);

#[gpu_device]
#[derive(PartialEq)]
enum Source<'a> {
    EOF,
    At(&'a u64),
    Bytes(&'a [u8]),
}

#[gpu_device]
fn constants_with_references(seed: u64) -> u64 {
    const MAGIC: &[u8] = b"ab";
    const SECOND: Source = Source::At(&1);
    const SHORT: Source = Source::Bytes(b"a");
    const NOTHING: Option<&u8> = None;
    let (number, bytes) = (seed % 4, [b'a', b'a' + (seed % 5 % 2) as u8]);
    let bytes = &bytes[..seed as usize % 7 % 3];
    let source = match [Source::EOF, Source::At(&number), Source::Bytes(bytes)][seed as usize % 3] {
        Source::EOF => 1,
        SECOND => 2,
        SHORT => 3,
        Source::Bytes(MAGIC) => 4,
        _ => 5,
    };
    source + matches!(bytes, MAGIC) as u64 * 10 + matches!(bytes.first(), NOTHING) as u64 * 100
}

#[gpu_device]
fn variants_with_no_values_are_left_out(seed: u64) -> u64 {
    let result = Ok::<u64, std::convert::Infallible>(seed % 9);
    let Ok(mut total) = result;
    for Ok(value) in [result] {
        total += value;
    }
    let unwrap = |Ok(value): Result<u64, std::convert::Infallible>| value;
    match result {
        Ok(value) => total + value + unwrap(result),
    }
}

agrees_with_rustc!(whole_values: constants_with_references, variants_with_no_values_are_left_out);

#[gpu_device]
fn variants_in_a_pattern_that_cannot_fail(seed: u64) -> u64 {
    let ((found, None) | (_, Some(found))) = (7, seed.checked_sub(5));
    found
}

#[allow(non_upper_case_globals)]
trait Mirrored {
    const Less: std::cmp::Ordering = std::cmp::Ordering::Greater;
}

impl Mirrored for u64 {}

#[gpu_device]
fn constant_named_like_a_variant(seed: u64) -> u64 {
    matches!(seed.cmp(&9), <u64 as Mirrored>::Less) as u64
}

agrees_with_rustc!(names_of_variants: variants_in_a_pattern_that_cannot_fail, constant_named_like_a_variant);

#[gpu_device]
enum Side {
    Left(u64),
    Right(u64),
}

#[gpu_device]
#[allow(unreachable_patterns, clippy::blocks_in_conditions)]
fn order_of_alternatives(seed: u64) -> u64 {
    let mut seen = 0_u64;
    let mut see = |a: u64, b: u64| {
        seen = seen.wrapping_mul(100).wrapping_add(a * 10 + b);
        seen % 7 == seed % 11
    };
    let side = || if seed & 1 == 0 { Side::Left(7) } else { Side::Right(8) };
    let _ = matches!(
        ((Some((1, 2)), 3), (4, 5)),
        ((Some((a, _) | (_, a)), _) | (_, a), (b, _) | (_, b)) if see(a, b)
    );
    let _ = matches!(
        (Some((1, 2)), side()),
        (Some((a, _) | (_, a)), Side::Left(b) | Side::Right(b)) if see(a, b)
    );
    let _ = matches!((Some(seed % 4), 2), (Some(0..3 | 1..4), b @ (..4 | 1..)) if see(0, b));
    let _ = matches!(seed as f32, 1.0 | 1.00 if see(9, 9));
    seen
}

agrees_with_rustc!(guards_of_or_patterns: order_of_alternatives);
