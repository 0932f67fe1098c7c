//! Graphs of kernels, fills and copies.

use super::{Out, check_flags, exports};
use crate::driver::{Arguments, Context, Node, Shape};
use crate::error::*;
use crate::handle::Handle;

/// `CU_MEMORYTYPE_UNIFIED` and `hipMemcpyDefault`: an address tells where its memory is.
const UNIFIED: i32 = 4;

/// Values that a C caller passes. It promises that the pointer is null or readable.
#[repr(transparent)]
struct In<T>(*const T);

impl<T> In<T> {
    fn all(&self, count: usize) -> Result<&[T]> {
        require!(count == 0 || !self.0.is_null(), INVALID_VALUE, "a pointer is null");
        // SAFETY: the C caller's promise.
        Ok(if count == 0 { &[] } else { unsafe { std::slice::from_raw_parts(self.0, count) } })
    }
}

impl<T: Description> In<T> {
    fn node(&self, context: &mut Context) -> Result<Node> {
        self.all(1)?[0].node(context)
    }
}

/// A vendor's struct for one kind of node. Only C callers make one.
trait Description {
    fn node(&self, context: &mut Context) -> Result<Node>;
}

#[repr(C)]
struct CudaKernel {
    function: Handle,
    shape: Shape,
    pointers: *const *const u8,
    extra: *const usize,
    library_kernel_and_context: [Handle; 2],
}

impl Description for CudaKernel {
    fn node(&self, context: &mut Context) -> Result<Node> {
        let Self { function, shape, pointers, extra, library_kernel_and_context } = *self;
        require!(library_kernel_and_context == [0; 2], INVALID_VALUE, "`kern` or `ctx` is set");
        // SAFETY: the C caller's promise.
        unsafe { context.launch_node(function, shape, Arguments { pointers, extra }) }
    }
}

#[repr(C)]
struct HipKernel {
    block: [u32; 3],
    extra: *const usize,
    function: Handle,
    grid: [u32; 3],
    pointers: *const *const u8,
    shared_bytes: u32,
}

impl Description for HipKernel {
    fn node(&self, context: &mut Context) -> Result<Node> {
        let Self { block, extra, function, grid, pointers, shared_bytes } = *self;
        // SAFETY: the C caller's promise. HIP reads the five entries of `extra` by their places.
        let keys = (!extra.is_null()).then(|| [0, 2, 4].map(|at| unsafe { *extra.add(at) }));
        require!(keys.is_none_or(|keys| keys == [1, 2, 3]), INVALID_VALUE, "`extra` has {keys:?}");
        let shape = Shape { grid, block, shared_bytes };
        // SAFETY: the C caller's promise.
        unsafe { context.launch_node(function, shape, Arguments { pointers, extra }) }
    }
}

#[repr(C)]
struct CudaFill {
    to: u64,
    _pitch: usize,
    value: u32,
    element: u32,
    size: [usize; 2],
}

impl Description for CudaFill {
    fn node(&self, context: &mut Context) -> Result<Node> {
        context.fill_node(self.to, self.value, self.element, self.size)
    }
}

#[repr(C)]
struct HipFill {
    to: u64,
    element: u32,
    height: usize,
    _pitch: usize,
    value: u32,
    width: usize,
}

impl Description for HipFill {
    fn node(&self, context: &mut Context) -> Result<Node> {
        context.fill_node(self.to, self.value, self.element, [self.width, self.height])
    }
}

#[repr(C)]
struct CudaCopy {
    /// The source, then the destination.
    ends: [CudaEnd; 2],
    size: [usize; 3],
}

#[repr(C)]
struct CudaEnd {
    corner: [usize; 4],
    memory_type: i32,
    _host: u64,
    device: u64,
    layout: [usize; 4],
}

impl Description for CudaCopy {
    fn node(&self, context: &mut Context) -> Result<Node> {
        let Self { ends: [from, to], size: [len, rest @ ..] } = self;
        let is_line =
            |end: &CudaEnd| (end.corner, end.memory_type, end.layout) == ([0; 4], UNIFIED, [0; 4]);
        let is_known = is_line(from) && is_line(to) && *rest == [1, 1];
        require!(is_known, INVALID_VALUE, "only one line between unified addresses is emulated");
        context.copy_node(to.device, from.device, *len)
    }
}

fn hip_copy(context: &Context, to: u64, from: u64, len: usize, kind: i32) -> Result<Node> {
    require!(kind == UNIFIED, INVALID_VALUE, "only hipMemcpyDefault is emulated");
    context.copy_node(to, from, len)
}

/// Exports the function that adds a kind of node, and the one that changes it in an executable.
macro_rules! nodes {
    ($($vendor:ident $add:ident, $set:ident: ($($name:ident: $type:ty),*) |$context:ident| $node:expr;)*) => {
        exports! { driver; $(
            $vendor $add: fn(
                node: Out<Handle>, graph: Handle, after: In<Handle>, count: usize, $($name: $type),*
            ) |driver| {
                let $context = driver.context()?;
                let new = $node?;
                node.set($context.add_node(graph, after.all(count)?, new)?)
            }
            $vendor $set: fn(executable: Handle, node: Handle, $($name: $type),*) |driver| {
                let $context = driver.context()?;
                let new = $node?;
                $context.set_node(executable, node, new)
            }
        )*}
    };
}

nodes! {
    Cuda cuGraphAddKernelNode_v2, cuGraphExecKernelNodeSetParams_v2:
        (kernel: In<CudaKernel>) |context| kernel.node(context);
    Hip hipGraphAddKernelNode, hipGraphExecKernelNodeSetParams:
        (kernel: In<HipKernel>) |context| kernel.node(context);
    Cuda cuGraphAddMemsetNode, cuGraphExecMemsetNodeSetParams:
        (fill: In<CudaFill>, on: Handle) |context| context.check_is(on).and(fill.node(context));
    Hip hipGraphAddMemsetNode, hipGraphExecMemsetNodeSetParams:
        (fill: In<HipFill>) |context| fill.node(context);
    Cuda cuGraphAddMemcpyNode, cuGraphExecMemcpyNodeSetParams:
        (copy: In<CudaCopy>, on: Handle) |context| context.check_is(on).and(copy.node(context));
    Hip hipGraphAddMemcpyNode1D, hipGraphExecMemcpyNodeSetParams1D:
        (to: u64, from: u64, len: usize, kind: i32) |context| hip_copy(context, to, from, len, kind);
}

exports! { driver;
    Cuda cuGraphCreate, Hip hipGraphCreate: fn(graph: Out<Handle>, flags: u32) |driver| {
        check_flags(flags, 0)?;
        graph.set(driver.context()?.create_graph())
    }
    Cuda cuGraphDestroy, Hip hipGraphDestroy: fn(graph: Handle) |driver| {
        driver.context()?.destroy_graph(graph)
    }
    Cuda cuGraphInstantiateWithFlags, Hip hipGraphInstantiateWithFlags:
    fn(executable: Out<Handle>, graph: Handle, flags: u64) |driver| {
        require!(flags == 0, INVALID_VALUE, "the flags {flags:#x} are not emulated");
        executable.set(driver.context_outside_capture()?.instantiate(graph)?)
    }
    Cuda cuGraphExecDestroy, Hip hipGraphExecDestroy: fn(executable: Handle) |driver| {
        driver.context_outside_capture()?.destroy_executable(executable)
    }
    Cuda cuGraphLaunch, Hip hipGraphLaunch: fn(executable: Handle, stream: Handle) |driver| {
        driver.context()?.launch_graph(executable, stream)
    }
}
