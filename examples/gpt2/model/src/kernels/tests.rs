//! The real compilers take every kernel at GPT-2's sizes, and keep it in registers.

use super::attention::attention;
use super::embedding::embedding;
use super::matmul::{Finish, Shape, matmul};
use super::pack::{Bytes, Pack, Weights};
use kernel_runtime::{Result, Variant, kernels, prelude::*};

const PACKS: usize = 96;

fn matmul_of<W: Weights, const TOKENS: usize, const ROWS: usize>(
    cpu: &Device,
    lanes: usize,
    finish: Finish,
) -> Result<Variant> {
    let shape @ Shape { packs, outputs } = Shape { packs: PACKS, outputs: 3072 };
    let (weights, scales) = (cpu.zeros(outputs * packs)?, cpu.zeros(outputs * packs / 4)?);
    let (bias, input) = (cpu.zeros(outputs)?, cpu.zeros(TOKENS * packs)?);
    let mut output = cpu.zeros(TOKENS * outputs)?;
    variant!(
        matmul::<W, TOKENS, ROWS, 1>,
        (1, outputs / ROWS * lanes / 128),
        128,
        (shape, lanes, finish, &weights, &scales, &bias, &input, None, &mut output)
    )
}

fn compile_all(arch: &str) -> Result<()> {
    let cpu = Device::select(&[Backend::Cpu])?;
    let (position, cache) = (cpu.zeros(1)?, cpu.zeros(1024 * 3 * PACKS)?);
    let mut output = cpu.zeros(PACKS)?;
    let variants = [
        matmul_of::<Pack, 1, 1>(&cpu, 32, Finish::Add)?,
        matmul_of::<Bytes, 1, 4>(&cpu, 32, Finish::Store)?,
        matmul_of::<Pack, 8, 4>(&cpu, 8, Finish::Gelu)?,
        variant!(attention::<128>, (1, 12), 512, (PACKS, 8, 8, &position, &cache, &mut output))?,
    ];
    let others = kernels().chain([kernel!(embedding::<Pack>), kernel!(embedding::<Bytes>)]);
    let variants = variants.iter().map(|variant| (variant.to_string(), variant.compile(arch)));
    for (name, code) in variants.chain(others.map(|other| (other.to_string(), other.compile(arch))))
    {
        let resources = code?.resources()?;
        println!("{name}: {resources}");
        assert_eq!(resources.spilled_bytes, Some(0), "{name} spills");
    }
    Ok(())
}

#[test]
#[ignore = "needs NVRTC"]
fn every_kernel_compiles_for_nvidia() -> Result<()> {
    compile_all("sm_90")
}

#[test]
#[ignore = "needs hipRTC"]
fn every_kernel_compiles_for_amd() -> Result<()> {
    compile_all("gfx90a")
}
