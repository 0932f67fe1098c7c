use kernel_runtime::prelude::*;

#[gpu_device]
fn labelled_loops(seed: u64) -> u64 {
    let mut total = 0;
    'outer: for row in 0..8 {
        let mut column = 0;
        'inner: while column < 8 {
            column += 1;
            loop {
                match (seed >> (row * 8 + column - 1)) & 7 {
                    0 => continue 'outer,
                    1 => continue 'inner,
                    2 if row > 4 => break 'outer,
                    3 => break 'inner,
                    bits => total += bits,
                }
                break;
            }
            total *= 2;
        }
        total += 1;
    }
    total
}

#[gpu_device]
fn values_from_loops_and_blocks(seed: u64) -> u64 {
    let mut rest = seed % 500;
    let found = 'search: loop {
        let inner = loop {
            if rest < 3 {
                break 'search rest + 1000;
            }
            rest -= 3;
            if rest % 7 == 0 {
                break rest;
            }
        };
        if inner % 2 == 1 {
            break inner;
        }
    };
    let picked = 'pick: {
        for bit in 0..4_u32 {
            if seed >> bit & 1 == 1 {
                break 'pick bit;
            }
        }
        9
    };
    found * 10 + picked as u64
}

#[gpu_device]
fn jumps_inside_operands(seed: u64) -> u64 {
    let mut total = 1;
    for round in 0..6 {
        total += (if seed >> round & 1 == 0 { continue } else { round }) * 2
            + match seed >> (round + 8) & 3 {
                0 => break,
                1 => return total + 500,
                other => other,
            };
        let _ = seed > 100 || return 7;
    }
    while {
        total += 3;
        total % 5 != 0
    } {}
    total
}

#[gpu_device]
fn deferred_initialisation(seed: u64) -> u64 {
    let (low, high);
    let kind;
    if seed % 2 == 0 {
        kind = 1_u8;
        (low, high) = (seed as u32, 0);
    } else {
        kind = 2;
        low = 1;
        high = seed >> 40;
    }
    kind as u64 + low as u64 + high
}

#[gpu_device]
fn give_up(code: u64) -> ! {
    panic!("gave up with {code}")
}

#[gpu_device]
fn never_returns(seed: u64) -> u64 {
    let value: u64 = if seed % 9 == 4 { give_up(seed) } else { seed / 2 };
    match value % 11 {
        3 => give_up(1),
        rest => rest,
    }
}

#[gpu_device]
fn is_large(value: u64) -> bool {
    assert!(value != 9);
    value > 3
}

#[gpu_device]
fn jumps_after_calls_that_may_panic(seed: u64) -> u64 {
    let _ = is_large(seed) || return 4;
    let _ = is_large(seed / 4) && return seed;
    9
}

#[gpu_device]
fn half_of(value: u64) -> Option<u64> {
    if value % 2 == 0 { Some(value / 2) } else { None }
}

#[gpu_device]
fn question_marks(seed: u64) -> u64 {
    let eighth = |value| Some(half_of(half_of(half_of(value)?)?)? + 1);
    let Some(value) = eighth(seed) else { return 99 };
    value
}

#[gpu_device]
fn conditions_that_bind(seed: u64) -> u64 {
    let (mut rest, mut steps) = (seed | 1 << 20, 0);
    while let Some(half) = half_of(rest)
        && half > 8
    {
        (rest, steps) = (half, steps + 1);
    }
    if let Some(a) = half_of(seed)
        && a > 2
        && let Some(ref b) = half_of(a)
    {
        steps += a % 100 + *b % 10;
    } else if let None = half_of(seed) {
        steps += 1000;
    }
    steps
}

#[gpu_device]
#[allow(clippy::toplevel_ref_arg)]
fn loop_bounds_are_read_once(seed: u64) -> u64 {
    let (mut bound, mut rounds) = ((seed % 6) as i8, 0);
    for mut i in -2..bound {
        i += 20;
        bound = i;
        rounds += 1;
    }
    for ref mut i in 0..=seed % 4 {
        *i += 2;
        rounds += *i;
    }
    rounds * 100 + bound as u64
}

agrees_with_rustc!(control_flow:
    labelled_loops, values_from_loops_and_blocks, jumps_inside_operands, deferred_initialisation,
    never_returns, jumps_after_calls_that_may_panic, question_marks, conditions_that_bind, loop_bounds_are_read_once,
);

#[gpu_device]
fn a_match_whose_arms_all_leave(seed: u64) -> u64 {
    let result = if seed % 2 == 0 { Ok(seed / 2) } else { Err(seed / 3) };
    if seed % 5 == 0 {
        return match result {
            Ok(value) | Err(value) => value,
        };
    }
    match seed > 9 {
        true => return 1,
        false => return 2,
        _ if seed == 4 => return 3,
    };
}

agrees_with_rustc!(last_arms: a_match_whose_arms_all_leave);
