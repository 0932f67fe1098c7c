use kernel_runtime::prelude::*;

#[gpu_device]
fn total(values: &[u64]) -> u64 {
    let mut total = 0;
    for i in 0..values.len() {
        total += values[i];
    }
    total
}

#[gpu_device]
fn read(value: &u64) -> u64 {
    *value
}

#[gpu_device]
fn whole(values: &mut [u64; 3]) -> &mut [u64; 3] {
    values
}

#[gpu_device]
fn coercions(seed: u64) -> u64 {
    let (mut small, large) = ([seed % 9, 2, 3], [7; 20]);
    let chosen = if seed % 2 == 0 { &small as &[u64] } else { &large };
    let lists: [&[u64]; 2] = [&small, &large];
    let pair: (&[u64], Option<&[u64]>) = (&large, Some(&small));
    let Some(inner) = pair.1 else { return 0 };
    let before = total(chosen) + total(lists[1]) + total(inner) + total(pair.0) + total(&&lists[0]);
    before + total(whole(&mut small)) + read(&&&mut small[0]) + total(&[])
}

#[gpu_device]
struct Cursor<'a> {
    data: &'a mut [u64; 3],
    at: &'a usize,
}

#[gpu_device]
impl<'a> Cursor<'a> {
    fn bump(&mut self) -> &mut Self {
        self.data[*self.at] += 1;
        self
    }

    fn finish(self) -> &'a u64 {
        &self.data[*self.at]
    }
}

#[gpu_device]
fn references_in_structs(seed: u64) -> u64 {
    let mut data = [1, 2, 3];
    let mut cursor = Cursor { data: &mut data, at: &(seed as usize % 4) };
    (&mut &mut cursor).bump().bump();
    *cursor.finish() * 10 + data[0]
}

#[gpu_device]
fn promoted(which: u64) -> &'static [u64] {
    if which == 0 { &[1, 2 + 3] } else { &[4; 3] }
}

#[gpu_device]
fn temporaries_live_long_enough(seed: u64) -> u64 {
    let extended = if seed % 3 == 0 { &(seed / 2) } else { &read(&(seed % 5)) };
    let changed = &mut { seed % 4 };
    *changed += 1;
    let clobber = [seed % 2; 40];
    (*extended >> 1) + total(promoted(seed % 2)) + *changed + total(&clobber)
}

#[gpu_device]
fn arrays_are_values(seed: u64) -> u64 {
    let original = [[seed % 10; 2]; 3];
    let mut copy = original;
    copy[1][seed as usize % 2] = 50;
    let (mut left, mut right) = (copy[1], original[1]);
    let smaller = if left[0] < right[0] { &mut left } else { &mut right };
    smaller[1] += 7;
    total(&left) * 1000 + total(&right)
}

#[gpu_device]
fn raw_pointers(seed: u64) -> u64 {
    let mut values = [seed % 8, 5];
    let (first, second) = (&raw mut values[0], &values[1] as *const u64);
    // SAFETY: both point into `values`, at different elements.
    unsafe {
        *first += *second;
        *(first as *mut u8) += 1;
    }
    values[0] + (second as usize - first as usize) as u64
}

#[gpu_device]
fn arithmetic_through_raw_borrows(seed: u64) -> u64 {
    let (mut sum, step) = (seed as u32 % 100, 3_u32);
    let (to, from) = (&raw mut sum, &raw const step);
    // SAFETY: both point to locals, which nothing else uses meanwhile.
    unsafe {
        *to += 1;
        *to += (*from).pow(2);
    }
    u64::from(sum)
}

#[gpu_device]
fn empty_things(seed: u64) -> u64 {
    struct Nothing;
    enum Impossible {}
    struct Holder {
        nothing: Nothing,
        unit: (),
        none: [u32; 0],
        value: u64,
    }
    let mut holder = Holder { nothing: Nothing, unit: (), none: [], value: seed };
    holder.nothing = Nothing;
    let (_borrowed, ()) = (&holder.nothing, holder.unit);
    let never_built: Option<(u8, &[u16], Impossible)> = None;
    match never_built {
        Some((small, slice, _)) if small > 0 => slice.len() as u64,
        Some((_, _, impossible)) => match impossible {},
        None => holder.value / 2 + holder.none.len() as u64,
    }
}

agrees_with_rustc!(references:
    coercions, references_in_structs, temporaries_live_long_enough, arrays_are_values, raw_pointers,
    arithmetic_through_raw_borrows, empty_things,
);
