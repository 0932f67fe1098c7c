//! The methods that use an iterator up, or search it.

use kernel_runtime::prelude::*;
use std::ops::ControlFlow;

traced! { searching_and_folding:
    searches |t| {
        let mut items = (0..t.below(40)).map(|i| t.see(i));
        t.see((items.find(|_| t.below(3) == 0), items.rfind(|_| t.below(3) == 0)));
        t.see((items.position(|_| t.below(3) == 0), items.rposition(|_| t.below(3) == 0)));
        t.see((items.any(|_| t.below(3) == 0), items.all(|_| t.below(3) > 0)));
        t.see(items.find_map(|i| i.checked_sub(t.below(30))));
        t.see(items.reduce(|a, b| t.see(a * 3 + b) % 100));
    }
    fallible_folds |t| {
        let mut items = (0..t.below(30)).map(|i| t.see(i));
        t.see(items.try_fold(0_u8, |sum, _| sum.checked_add(t.below(150) as u8)));
        t.see(items.try_rfold(0, |sum, i| if t.below(4) > 0 { Ok(sum + i) } else { Err(i) }));
        let flow = items.try_for_each(|i| match t.below(4) {
            0 => ControlFlow::Break(i),
            _ => ControlFlow::Continue(()),
        });
        t.see(flow.break_value());
        items.for_each(|i| _ = t.see(i + 1));
    }
    extremes |t| {
        let digits = t.digits();
        let items = digits[..t.below(9)].iter().enumerate();
        t.see((digits.iter().max(), digits.into_iter().min()));
        t.see(items.clone().max_by_key(|(_, digit)| t.see(**digit)));
        t.see(items.clone().min_by_key(|(_, digit)| t.see(**digit)));
        t.see(items.clone().max_by(|a, b| t.see(a).1.cmp(t.see(b).1)));
        t.see(items.min_by(|a, b| t.see(a).1.cmp(t.see(b).1)));
    }
    comparisons |t| {
        let bits = || (0..t.below(4)).map(|_| t.below(2));
        t.see((bits().cmp(bits()), (bits().eq(bits()), bits().ne(bits().filter(|_| true)))));
        let floats = || (0..t.below(4)).map(|_| [0.0, 1.0, 1.0, f32::NAN][t.below(4)]);
        t.see((floats().partial_cmp(floats()), (floats().lt(floats()), floats().le(floats()))));
        t.see(((floats().gt(floats()), floats().ge(floats())), floats().is_sorted()));
        t.see((bits().is_sorted_by(|a, b| t.see(a) < t.see(b)), bits().is_sorted_by_key(|i| !i)));
    }
    sums |t| {
        let digits = t.digits();
        let digits = &digits[..t.below(9)];
        t.see((digits.iter().sum::<u32>(), digits.iter().product::<u32>()));
        let floats = digits.iter().map(|&digit| digit as f32 * -0.3);
        t.see((floats.clone().sum::<f32>(), floats.product::<f32>()));
        let options = digits.iter().map(|digit| t.see(digit).checked_sub(1));
        t.see((options.clone().sum::<Option<u32>>(), options.product::<Option<u32>>()));
        let results = digits.iter().map(|digit| if *t.see(digit) < 6 { Ok(digit) } else { Err(*digit) });
        t.see((results.clone().sum::<Result<u32, _>>(), results.product::<Result<u32, _>>()));
    }
}

#[gpu_device]
fn sum_overflows(x: u64) -> u64 {
    (0..x as u8).sum::<u8>() as u64
}

#[gpu_device]
fn product_overflows(x: u64) -> u64 {
    [x as i32, 65_536].iter().product::<i32>() as u64
}

#[gpu_device]
fn index_overflows(x: u64) -> u64 {
    let mut items = core::iter::repeat(1).enumerate();
    items.nth(x as usize);
    items.next().unwrap().0 as u64
}

agrees_with_rustc!(totals_overflow: sum_overflows, product_overflows, index_overflows);
