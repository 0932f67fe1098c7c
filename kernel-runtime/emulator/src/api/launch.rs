//! Modules, functions and launches.

use super::{Out, Text, exports};
use crate::compiler::Image;
use crate::driver::{Arguments, Shape};
use crate::error::*;
use crate::handle::Handle;

exports! { driver;
    Cuda cuModuleLoadData, Hip hipModuleLoadData: fn(module: Out<Handle>, image: *const u8) |driver| {
        let context = driver.context_outside_capture()?;
        require!(!image.is_null(), INVALID_VALUE, "the image is null");
        // SAFETY: the C caller's promise.
        let (start, image) = (image, unsafe { Image::read(image) });
        let image = image.ok_or_else(|| misuse(INVALID_IMAGE, "the emulator did not compile it"))?;
        // SAFETY: it has just been read from there.
        module.set(unsafe { context.load_module(&image, start) }?)
    }
    Cuda cuModuleUnload, Hip hipModuleUnload: fn(module: Handle) |driver| {
        driver.context_outside_capture()?.unload_module(module)
    }
    Cuda cuModuleGetFunction, Hip hipModuleGetFunction:
    fn(function: Out<Handle>, module: Handle, name: Text) |driver| {
        let name = name.get().ok_or_else(|| misuse(INVALID_VALUE, "the name is null"))?;
        function.set(driver.context()?.function(module, name)?)
    }
    Cuda cuFuncGetAttribute, Hip hipFuncGetAttribute:
    fn(value: Out<i32>, attribute: i32, function: Handle) |driver| {
        value.set(driver.context()?.function_attribute(function, attribute)?)
    }
    Cuda cuFuncSetAttribute: fn(function: Handle, attribute: i32, value: i32) |driver| {
        driver.context()?.set_function_attribute(function, attribute, value)
    }
    Cuda cuOccupancyMaxActiveBlocksPerMultiprocessor,
    Hip hipModuleOccupancyMaxActiveBlocksPerMultiprocessor:
    fn(blocks: Out<i32>, function: Handle, threads: i32, shared_bytes: usize) |driver| {
        blocks.set(driver.context()?.resident_blocks(function, threads, shared_bytes)?)
    }
    Cuda cuLaunchKernel, Hip hipModuleLaunchKernel: fn(
        function: Handle,
        grid_x: u32, grid_y: u32, grid_z: u32,
        block_x: u32, block_y: u32, block_z: u32,
        shared_bytes: u32,
        stream: Handle,
        pointers: *const *const u8,
        extra: *const usize,
    ) |driver| {
        let (grid, block) = ([grid_x, grid_y, grid_z], [block_x, block_y, block_z]);
        let shape = Shape { grid, block, shared_bytes };
        // SAFETY: the C caller's promise.
        unsafe { driver.context()?.launch(function, shape, stream, Arguments { pointers, extra }) }
    }
}
