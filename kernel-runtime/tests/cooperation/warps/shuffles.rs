//! Shuffles and votes.

use super::{BLOCKS, group_of, rank, stayers, widths_of};
use crate::common::{cpu, unchecked_device};
use kernel_runtime::prelude::*;

#[gpu_device]
#[derive(Clone, Copy)]
enum Token {
    Gap,
    Letter(char, bool),
    Numbers { small: [u8; 3], large: f64 },
}

#[gpu_device]
impl Token {
    fn of(i: usize) -> Self {
        match i % 5 {
            0 => Self::Gap,
            1 | 2 => Self::Letter((b'a' + (i % 26) as u8) as char, i % 2 == 1),
            _ => Self::Numbers { small: [i as u8, 1, 2], large: i as f64 },
        }
    }

    fn digest(self) -> u64 {
        match self {
            Self::Gap => 1,
            Self::Letter(letter, flag) => 10 * letter as u64 + flag as u64,
            Self::Numbers { small, large } => 1000 * large as u64 + (small[0] ^ small[2]) as u64,
        }
    }
}

#[gpu_kernel]
fn exchange(width: usize, stays: &[u8], out: &mut [[u64; 10]]) {
    let i = rank();
    if stays[i] == 0 {
        return;
    }
    let part = warp::part(width);
    let pair = part.shuffle_xor((i as u16, i as u128), 5);
    out[i] = [
        part.lane() as u64,
        part.shuffle(Token::of(i), i * 7 % 70).digest(),
        part.shuffle_up(i as f64, 3) as u64,
        part.shuffle_down(i as u32, 2) as u64,
        pair.0 as u64 + pair.1 as u64,
        part.broadcast(Some(i)).unwrap() as u64,
        part.shuffle_down(i, usize::MAX) as u64 + part.shuffle_up(i, usize::MAX) as u64,
        part.ballot(i.is_multiple_of(3)),
        part.any(i % 40 == 1) as u64,
        part.all(i % 40 != 1) as u64,
    ];
}

#[test]
fn a_lane_that_is_absent_gives_the_callers_own_value() {
    for device in widths_of(&unchecked_device()) {
        let widths = [device.warp_size(), 16];
        for (block, width) in BLOCKS.into_iter().flat_map(|block| widths.map(|w| (block, w))) {
            let threads = block.0 * block.1 * block.2;
            let stays = stayers(threads);
            let (sent, mut out) =
                (device.upload(&stays).unwrap(), device.zeros(stays.len()).unwrap());
            launch!(exchange, stays.len() / threads, block, (width, &sent, &mut out)).unwrap();
            for (i, got) in
                out.to_vec().unwrap().into_iter().enumerate().filter(|(i, _)| stays[*i] == 1)
            {
                let (group, lane) = (group_of(i, width, threads, &stays), i % threads % width);
                let lane_of = |j: usize| j + lane - i;
                let from = |lane| group.iter().copied().find(|&j| lane_of(j) == lane).unwrap_or(i);
                let any = group.iter().any(|j| j % 40 == 1);
                let expected = [
                    lane as u64,
                    Token::of(from(i * 7 % 70)).digest(),
                    from(lane.wrapping_sub(3)) as u64,
                    from(lane + 2) as u64,
                    2 * from(lane ^ 5) as u64,
                    group[0] as u64,
                    2 * i as u64,
                    group.iter().filter(|&j| j % 3 == 0).map(|&j| 1 << lane_of(j)).sum(),
                    any.into(),
                    (!any).into(),
                ];
                assert_eq!(got, expected, "thread {i} of {block:?}, among {group:?}");
            }
        }
    }
}

#[gpu_kernel]
fn neighbours(staged: &mut [usize], out: &mut [[usize; 7]]) {
    let i = thread_idx().x;
    staged[i] = 10 * i;
    warp::sync();
    out[i] = [
        staged[i ^ 1],
        warp::shuffle(i, 2),
        warp::shuffle_up(i, 1),
        warp::shuffle_down(i, 1),
        warp::shuffle_xor(i, 1),
        warp::broadcast(i + 9),
        warp::any(i == 3) as usize + 2 * warp::all(i < 3) as usize,
    ];
}

#[test]
fn the_functions_of_a_whole_warp() {
    for device in widths_of(&unchecked_device()) {
        let (mut staged, mut out) = (device.zeros(4).unwrap(), device.zeros(4).unwrap());
        launch!(neighbours, 1, 4, (&mut staged, &mut out)).unwrap();
        let expected =
            |i: usize| [10 * (i ^ 1), 2, i.saturating_sub(1), (i + 1).min(3), i ^ 1, 9, 1];
        assert_eq!(out.to_vec().unwrap(), [0, 1, 2, 3].map(expected));
    }
}

#[gpu_kernel]
fn diverged(out: &mut [u64]) {
    let i = thread_idx().x;
    out[i] = if i.is_multiple_of(2) {
        warp::shuffle_xor(Token::of(i), 1).digest()
    } else {
        warp::shuffle_xor([u64::MAX; 3], 1)[0]
    };
}

/// A GPU may hang on this kernel, so only the CPU runs it.
#[test]
fn lanes_at_different_calls_neither_hang_the_cpu_nor_forge_a_value() {
    let mut out = cpu().zeros(32).unwrap();
    launch!(diverged, 1, 32, (&mut out,)).unwrap();
    let expected = (0..32).map(|i| if i % 2 == 0 { Token::of(i).digest() } else { u64::MAX });
    assert_eq!(out.to_vec().unwrap(), Vec::from_iter(expected));
}
