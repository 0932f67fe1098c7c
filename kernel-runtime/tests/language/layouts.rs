//! Where Rust promises a layout, a GPU has it or refuses to show its own.

use kernel_runtime::prelude::*;
use std::cmp::Ordering;
use std::mem::offset_of;

#[gpu_device]
#[derive(Clone, Copy)]
#[repr(align(16))]
struct Aligned;

#[gpu_device]
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
#[repr(i8)]
enum Turn {
    Left = -3,
    Ahead,
    Right = 100,
}

#[gpu_device]
#[derive(Clone, Copy)]
#[repr(C)]
enum Status {
    Ready = 7,
    Busy = 70_000,
}

#[gpu_device]
#[derive(Clone, Copy)]
#[repr(transparent)]
struct Meters((), u16);

#[gpu_device]
#[derive(Clone, Copy)]
#[repr(C)]
struct Packet {
    turn: Turn,
    gap: [u32; 0],
    order: Ordering,
    length: Meters,
    status: Status,
    line: Aligned,
    last: u8,
    end: [u64; 0],
}

#[gpu_device]
fn packet(seed: u64) -> Packet {
    Packet {
        turn: [Turn::Left, Turn::Ahead, Turn::Right][seed as usize % 3],
        gap: [],
        order: (seed % 5).cmp(&2),
        length: Meters((), seed as u16),
        status: if seed % 2 == 0 { Status::Ready } else { Status::Busy },
        line: Aligned,
        last: 9,
        end: [],
    }
}

#[gpu_device]
fn read_as_bytes(seed: u64) -> u64 {
    let packets = [packet(0), packet(seed)];
    // SAFETY: each offset is that of a field of the second packet, with the type that is read.
    unsafe {
        let start =
            packets.as_ptr().cast::<std::ffi::c_void>().cast::<u8>().add(size_of::<Packet>());
        let turn = *start as u64;
        let order = *start.add(offset_of!(Packet, order)) as u64;
        let length = *start.add(offset_of!(Packet, length)).cast::<u16>() as u64;
        let status = *start.add(offset_of!(Packet, status)).cast::<u32>() as u64;
        let last = *start.add(offset_of!(Packet, last)) as u64;
        turn | order << 8 | length << 16 | status << 32 | last << 56
    }
}

#[gpu_device]
fn written_as_a_number(seed: u64) -> u64 {
    let mut turn = Turn::Ahead;
    // SAFETY: both numbers are discriminants.
    unsafe { *(&raw mut turn).cast::<i8>() = if seed % 2 == 0 { -3 } else { 100 } };
    assert!(seed % 7 != 3, "{turn:?}");
    (turn as i64 + 10) as u64 + (turn < Turn::Ahead) as u64 + matches!(turn, Turn::Right) as u64
}

#[gpu_device]
fn empty_fields_have_addresses(seed: u64) -> u64 {
    let packet = packet(seed);
    let end = || packet.end.as_ptr().addr();
    let start = (&raw const packet).addr();
    (packet.gap.as_ptr().addr() - start + (end() - start) * 100 + start % 16) as u64
}

#[gpu_device]
fn types_that_nothing_builds(seed: u64) -> u64 {
    #[repr(C)]
    struct Spaced<T> {
        first: u8,
        gap: [T; 0],
        second: u8,
    }
    let words = [seed, !seed];
    // SAFETY: the words have room for both, and are aligned for them.
    let (narrow, wide) = unsafe {
        (&*words.as_ptr().cast::<Spaced<u16>>().add(1), &*(words.as_ptr() as *const Spaced<u64>))
    };
    narrow.second as u64 + wide.first as u64 * 256 + wide.second as u64 * 65_536
}

#[gpu_device]
#[repr(i16)]
enum Command {
    Stop = -7,
    Go(u64),
    Turn { by: u8 } = 300,
}

#[gpu_device]
fn tags_come_first(seed: u64) -> u64 {
    let commands = [Command::Stop, Command::Go(seed), Command::Turn { by: 1 }];
    let command = &commands[seed as usize % 3];
    // SAFETY: the `repr` puts an `i16` first.
    let (signed, unsigned) = unsafe {
        (*(command as *const Command as *const i16), *std::ptr::from_ref(command).cast::<u16>())
    };
    let payload = match command {
        Command::Go(by) => *by % 9,
        Command::Turn { by } => *by as u64,
        Command::Stop => 0,
    };
    (signed + 10) as u64 + unsigned as u64 * 1000 + payload
}

agrees_with_rustc!(tags: tags_come_first);
agrees_with_rustc!(layouts: types_that_nothing_builds, read_as_bytes, written_as_a_number, empty_fields_have_addresses);

#[gpu_kernel]
fn unpack(before: u8, packet: Packet, turn: Option<Turn>, out: &mut [i64]) {
    let fields =
        [packet.turn as i64, packet.order as i64, packet.status as i64, packet.last as i64];
    out[..4].copy_from_slice(&fields);
    out[4] = turn.map_or(0, |turn| turn as i64) + before as i64;
}

#[test]
fn arguments_have_their_layouts() -> kernel_runtime::Result<()> {
    let mut out = Device::best()?.zeros(5)?;
    launch!(unpack, 1, 1, (1, packet(15), Some(Turn::Ahead), &mut out))?;
    assert_eq!(out.to_vec()?, [-3, -1, 70_000, 9, -1]);
    Ok(())
}
