//! Every kernel takes the fast way: split on the CPU, and in registers on a GPU.

use super::attention::attention;
use super::embedding::embedding;
use super::matmul::{Finish, Shape, matmul};
use super::pack::{Bytes, Pack, Weights};
use crate::{Config, Model, Precision, Sampling, seeded};
use kernel_runtime::{CpuPath, Result, Variant, kernels, prelude::*};

const PACKS: usize = 96;

#[test]
fn the_cpu_needs_no_coroutines() -> crate::Result<()> {
    let cpu = Device::select(&[Backend::Cpu])?;
    let config = Config { vocabulary: 9, width: 32, heads: 1, layers: 1, ..Config::GPT2 };
    let model = Model::load(&cpu, config, Precision::F32, &seeded)?;
    model.generate(&[1], Sampling::GREEDY)?.next().unwrap()?;
    for kernel in kernels().chain([kernel!(matmul::<Pack, 1, 4, 1, 8>), kernel!(attention::<128>)])
    {
        assert_eq!(kernel.cpu_path(), Some(CpuPath::Split), "{kernel}");
    }
    Ok(())
}

/// At GPT-2's sizes.
fn matmul_of<W: Weights, const TOKENS: usize, const ROWS: usize, const LANES: usize>(
    cpu: &Device,
    finish: Finish,
) -> Result<Variant> {
    let shape @ Shape { packs, outputs } = Shape { packs: PACKS, outputs: 3072 };
    let (weights, scales) = (cpu.zeros(outputs * packs)?, cpu.zeros(outputs * packs / 4)?);
    let (bias, input) = (cpu.zeros(outputs)?, cpu.zeros(TOKENS * packs)?);
    let mut output = cpu.zeros(TOKENS * outputs)?;
    variant!(
        matmul::<W, TOKENS, ROWS, LANES, 1>,
        (1, outputs / ROWS * LANES / 128),
        128,
        (shape, finish, &weights, &scales, &bias, &input, None, &mut output)
    )
}

fn compile_all(arch: &str) -> Result<()> {
    let cpu = Device::select(&[Backend::Cpu])?;
    let (position, cache) = (cpu.zeros(1)?, cpu.zeros(1024 * 3 * PACKS)?);
    let mut output = cpu.zeros(PACKS)?;
    let variants = [
        matmul_of::<Pack, 1, 1, 32>(&cpu, Finish::Add)?,
        matmul_of::<Bytes, 1, 4, 32>(&cpu, Finish::Store)?,
        matmul_of::<Pack, 8, 4, 8>(&cpu, Finish::Gelu)?,
        variant!(attention::<128>, (1, 12), 512, (PACKS, 8, 8, &position, &cache, &mut output))?,
    ];
    let others = kernels().chain([kernel!(embedding::<Pack>), kernel!(embedding::<Bytes>)]);
    let variants = variants.iter().map(|variant| (variant.to_string(), variant.compile(arch)));
    for (name, code) in variants.chain(others.map(|other| (other.to_string(), other.compile(arch))))
    {
        let resources = code?.resources()?;
        assert_eq!(resources.spilled_bytes, Some(0), "{name}: {resources}");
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
