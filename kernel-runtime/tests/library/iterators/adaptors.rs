//! Adaptors. Most wrap a `map` with an effect, which shows each item that they take.

use super::trace::Trace;
use kernel_runtime::prelude::*;

#[gpu_device]
fn watched(t: Trace) -> impl DoubleEndedIterator<Item = usize> + ExactSizeIterator + Clone {
    (0..t.below(10)).map(move |i| t.see(i))
}

traced! { one_item_for_one:
    map |t| { t.exactly(watched(t).inspect(|i| _ = t.see(i))) }
    copied |t| {
        t.exactly(t.digits().iter().copied());
        t.exactly(t.digits().iter().cloned());
    }
    enumerate |t| {
        t.exactly(watched(t).enumerate());
        t.forwards((3..t.below(20)).enumerate().step_by(2));
    }
    rev |t| { t.exactly(watched(t).rev()) }
    fuse |t| { t.exactly(watched(t).fuse()) }
    by_ref |t| {
        let mut items = watched(t);
        t.exactly(items.by_ref().take(3));
        t.see(items.next());
    }
}

traced! { counting_items_off:
    skip |t| {
        t.exactly(watched(t).skip(t.below(6)));
        t.exactly((0..t.below(9)).skip(t.below(6)));
    }
    take |t| {
        t.exactly(watched(t).take(t.below(6)));
        t.forwards(watched(t).skip(t.below(12)).take(t.below(3)));
    }
    step_by |t| {
        t.exactly(watched(t).step_by(1 + t.below(4)));
        t.forwards(t.digits().iter().copied().skip(t.below(4)).take(t.below(9)).step_by(2));
    }
}

/// Now and then it is so large that two of them overflow.
#[gpu_device]
fn distance(t: Trace) -> usize {
    [0, 0, 1, 1, 2, 3, usize::MAX / 2, usize::MAX - 1][t.below(8)]
}

traced! { stacks_that_jump:
    skip_and_step |t| {
        let mut items = watched(t).skip(distance(t)).step_by(1 + t.below(3)).skip(distance(t));
        t.see(items.nth(distance(t)));
        t.forwards(items.peekable().skip(t.below(2)).step_by(1 + t.below(2)));
    }
    steps_of_steps |t| {
        let mut items = watched(t).step_by(1 + distance(t)).step_by(1 + t.below(3));
        t.see(items.nth(t.below(4)));
        t.forwards(items);
    }
    from_the_back |t| {
        let mut items = watched(t);
        t.forwards(items.by_ref().take(t.below(3)).rev().enumerate().skip(t.below(2)));
        t.see(items.next());
    }
}

traced! { joining_two:
    zip_counted |t| {
        t.exactly(watched(t).zip(watched(t)));
        t.exactly(t.digits().iter().zip(0..t.below(12)));
    }
    zip_trusted |t| { t.exactly(watched(t).zip(t.digits()).zip(watched(t).rev())) }
    zip_unknown |t| { t.forwards(watched(t).zip(watched(t).filter(|i| i % 3 > 0))) }
    chain |t| {
        t.both_ways(watched(t).chain(watched(t)));
        t.forwards((0..t.below(4)).chain(watched(t)));
    }
}

traced! { choosing_items:
    filter |t| { t.both_ways(watched(t).filter(|i| t.see(i) % 3 > 0)) }
    filter_map |t| { t.both_ways(watched(t).filter_map(|i| t.see(i).checked_sub(t.below(6)))) }
    take_while |t| { t.forwards(watched(t).take_while(|_| t.below(6) > 0)) }
    skip_while |t| { t.forwards(watched(t).skip_while(|_| t.below(3) > 0)) }
    map_while |t| { t.forwards(watched(t).map_while(|i| (t.below(6) > 0).then_some(i * 2))) }
    scan |t| {
        t.forwards(watched(t).scan(0, |sum, i| {
            *sum += i;
            (t.below(8) > 0).then_some(*sum)
        }))
    }
    cycle |t| { t.forwards(watched(t).cycle().take(t.below(25))) }
}

traced! { nesting_and_peeking:
    flat_map |t| { t.both_ways(watched(t).flat_map(|i| (0..i % 3).map(move |j| t.see(i + j)))) }
    flatten_arrays |t| { t.both_ways(watched(t).map(|i| [i, i * i]).flatten()) }
    flatten_options |t| { t.both_ways(watched(t).flat_map(|i| i.checked_sub(t.below(5)))) }
    peekable |t| {
        let mut items = watched(t).peekable();
        for _ in 0..t.below(4) {
            t.see(match t.below(6) {
                0 => items.peek().copied(),
                1 => items.peek_mut().map(|i| core::mem::replace(i, 20)),
                2 => items.next_if(|i| t.see(*i) < 2),
                3 => items.next_if_eq(&t.below(2)),
                4 => items.next_if_map(|i| if i < 2 { Ok(i) } else { Err(i + 1) }),
                _ => items.next_if_map_mut(|i| core::mem::replace(i, 30).checked_sub(2)),
            });
        }
        t.exactly(items);
    }
}
