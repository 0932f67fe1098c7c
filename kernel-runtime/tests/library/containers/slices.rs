//! The methods of slices.

use crate::digest::{Log, numbers};
use kernel_runtime::gpu_device;
use std::slice::GetDisjointMutError;

#[gpu_device]
fn ends(x: u64) -> u64 {
    let mut log = Log(0);
    let mut array: [u32; 7] = numbers(x, 100);
    let slice = &mut array[..(x % 8) as usize];
    log.add([slice.first(), slice.last()]);
    log.add([slice.split_first(), slice.split_last()]);
    log.add(slice.is_empty());
    log.add(slice.first_mut());
    log.add(slice.last_mut());
    log.add(slice.split_first_mut());
    log.add(slice.split_last_mut());
    log.add(slice.split_at_checked(3));
    log.add(slice.split_at_mut_checked(2));
    // SAFETY: half of the length is in bounds.
    unsafe {
        log.add(slice.split_at_unchecked(slice.len() / 2));
        log.add(slice.split_at_mut_unchecked(slice.len() / 2));
    }
    log.add(slice.split_at(1));
    let (front, back) = slice.split_at_mut(2);
    front[1] += back.len() as u32;
    log.add(array);
    log.0
}

#[gpu_device]
fn chunks(x: u64) -> u64 {
    let mut log = Log(0);
    let mut array: [u32; 7] = numbers(x, 100);
    let slice = &mut array[..(x % 8) as usize];
    log.add([slice.as_array::<3>(), slice.first_chunk(), slice.last_chunk()]);
    log.add(slice.split_first_chunk::<2>());
    log.add(slice.split_last_chunk::<2>());
    log.add(slice.as_chunks::<3>());
    log.add(slice.as_rchunks::<3>());
    log.add(slice.as_chunks::<2>().0.as_flattened());
    log.add(slice.as_mut_array::<3>());
    log.add(slice.first_chunk_mut::<3>());
    log.add(slice.last_chunk_mut::<3>());
    log.add(slice.split_first_chunk_mut::<2>());
    log.add(slice.split_last_chunk_mut::<2>());
    log.add(slice.as_rchunks_mut::<3>());
    slice.as_chunks_mut::<2>().0.as_flattened_mut().reverse();
    // SAFETY: two divides six.
    log.add(unsafe { array[1..].as_chunks_unchecked_mut::<2>() });
    if x == 9 {
        log.add(array.as_chunks::<0>().1);
    }
    log.0
}

#[gpu_device]
fn moving(x: u64) -> u64 {
    let mut log = Log(0);
    let mut array: [u32; 7] = numbers(x, 100);
    let slice = &mut array[..(x % 8) as usize];
    let [a, b, c] = numbers(!x, 6).map(|index| index as usize);
    match x / 8 % 4 {
        0 => slice.swap(a, b),
        1 => slice.rotate_left(c),
        2 => slice.rotate_right(c),
        _ => slice.reverse(),
    }
    log.add(array);
    log.0
}

#[gpu_device]
fn copying(x: u64) -> u64 {
    let mut log = Log(0);
    let mut array: [u32; 7] = numbers(x, 100);
    let slice = &mut array[..(x % 8) as usize];
    let [a, b, c] = numbers(!x, 6).map(|index| index as usize);
    let mut other = [1, 2, 3, 4, 5, 6];
    match x / 8 % 4 {
        0 => slice.copy_from_slice(&other[..a]),
        1 => slice.clone_from_slice(&other[..b]),
        2 => slice.swap_with_slice(&mut other[..c]),
        _ => slice.fill_with(|| {
            other[0] *= 2;
            other[0]
        }),
    }
    log.add((array, other));
    log.0
}

#[gpu_device]
fn copying_within(x: u64) -> u64 {
    let mut log = Log(0);
    let mut array: [u32; 6] = numbers(x, 100);
    let [a, b, c] = numbers(!x, 8).map(|index| index as usize);
    if x % 2 == 0 {
        array.copy_within(a / 2..b, c / 2);
    } else {
        array.copy_within(a / 2..=b / 2, c);
    }
    log.add(array);
    log.0
}

#[gpu_device]
fn searching(x: u64) -> u64 {
    let mut log = Log(0);
    let (array, wanted): ([u32; 7], [u32; 2]) = (numbers(x, 3), numbers(!x, 3));
    let slice = &array[..(x % 8) as usize];
    log.add([slice.contains(&2), slice.starts_with(&wanted), slice.ends_with(&wanted[1..])]);
    log.add([slice.strip_prefix(&wanted), slice.strip_suffix(&wanted[1..])]);
    log.add([
        slice.is_sorted(),
        slice.is_sorted_by(|a, b| a >= b),
        slice.is_sorted_by_key(|v| v / 2),
    ]);
    log.add([1.0, f32::NAN][..(x % 3) as usize].is_sorted());
    log.0
}

#[gpu_device]
fn bisecting(x: u64) -> u64 {
    let mut log = Log(0);
    let (table, wanted) = ([1, 1, 2, 4, 4, 4, 4, 7, 9, 9, 10], (x % 13) as u32);
    let slice = &table[..(x % 12) as usize];
    log.add(slice.binary_search(&wanted));
    log.add(slice.binary_search_by(|v| (v * 2).cmp(&wanted)));
    log.add(slice.binary_search_by_key(&wanted, |v| v + 1));
    log.add(slice.partition_point(|v| *v < wanted));
    log.0
}

#[gpu_device]
fn splitting_off(x: u64) -> u64 {
    let mut log = Log(0);
    let mut array: [u32; 9] = numbers(x, 100);
    let [a, b, c] = numbers(!x, 6).map(|index| index as usize);
    let mut slice = &array[..];
    log.add([slice.split_off(a + 3..), slice.split_off(..b), slice.split_off(..=c)]);
    log.add([slice.split_off_first(), slice.split_off_last()]);
    log.add(slice);
    let mut slice = &mut array[a..];
    log.add([slice.split_off_mut(..b), slice.split_off_mut(c..)]);
    log.add([slice.split_off_first_mut(), slice.split_off_last_mut()]);
    log.add(slice);
    log.0
}

#[gpu_device]
fn disjoint(x: u64) -> u64 {
    let mut log = Log(0);
    let mut array: [u32; 5] = numbers(x, 100);
    let [a, b, c] = numbers(!x, 7).map(|index| index as usize);
    let overlaps = |error| error == GetDisjointMutError::OverlappingIndices;
    log.add(array.get_disjoint_mut([a, b, c]).map_err(overlaps));
    log.add(array.get_disjoint_mut([1..3, a..b]).map_err(overlaps));
    log.add(array.get_disjoint_mut([a..=b, c..=c]).map_err(overlaps));
    log.0
}

#[gpu_device]
fn text(x: u64) -> u64 {
    let mut log = Log(0);
    let mut text =
        numbers::<4>(x, 6).map(|index| [b' ', b'\n', b'a', b'Z', b'z', 200][index as usize]);
    let original = text;
    log.add([text.trim_ascii(), text.trim_ascii_start(), text.trim_ascii_end()]);
    text[..2].make_ascii_uppercase();
    text[2..].make_ascii_lowercase();
    log.add([
        text.is_ascii(),
        text.eq_ignore_ascii_case(&original),
        text[1..].eq_ignore_ascii_case(&original),
    ]);
    log.add(text[..1].eq_ignore_ascii_case(&original[3..]));
    log.add(text);
    log.0
}

agrees_with_rustc!(rarer_methods_agree_with_rustc: splitting_off, disjoint, text);
agrees_with_rustc!(agree_with_rustc: ends, chunks, moving, copying, copying_within, searching, bisecting);
