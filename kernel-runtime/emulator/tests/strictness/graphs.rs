use crate::client::*;
use kernel_emulator::{Emulator, Setting, Vendor};

const INVALID_VALUE: i32 = 1;
const INVALID_HANDLE: i32 = 400;

/// A `CUDA_MEMSET_NODE_PARAMS` for one row of words.
fn words(to: u64, value: u64, count: u64) -> [u64; 5] {
    [to, 0, value | 4 << 32, count, 1]
}

fn context() -> u64 {
    get("cuCtxGetCurrent", &[])
}

fn add_fill(graph: u64, after: &[u64], fill: [u64; 5]) -> Result<u64, i32> {
    try_get("cuGraphAddMemsetNode", &[graph, at(after), after.len() as u64, at(&fill), context()])
}

fn set_fill(executable: u64, node: u64, fill: [u64; 5]) -> i32 {
    call("cuGraphExecMemsetNodeSetParams", &[executable, node, at(&fill), context()])
}

fn instantiate(graph: u64) -> u64 {
    get("cuGraphInstantiateWithFlags", &[graph, 0])
}

#[test]
fn only_an_edge_orders_two_nodes() {
    on_cuda(|| {
        for (edges, last) in [(1, 2), (0, 1)] {
            let (graph, memory) = (get("cuGraphCreate", &[0]), allocate(4));
            let first = add_fill(graph, &[], words(memory, 1, 1)).unwrap();
            add_fill(graph, &[first][..edges], words(memory, 2, 1)).unwrap();
            ok("cuGraphLaunch", &[instantiate(graph), 0]);
            assert_eq!(read(memory), [last]);
        }
    });
}

#[test]
fn an_update_changes_only_later_launches_and_needs_the_graph() {
    on_cuda(|| {
        let (graph, memory) = (get("cuGraphCreate", &[0]), allocate(8));
        let node = add_fill(graph, &[], words(memory, 1, 1)).unwrap();
        let executable = instantiate(graph);
        ok("cuGraphLaunch", &[executable, 0]);
        assert_eq!(set_fill(executable, node, words(memory + 4, 2, 1)), 0);
        ok("cuGraphLaunch", &[executable, 0]);
        assert_eq!(read(memory), [1, 2]);
        assert_eq!(set_fill(executable, node, words(memory, 3, 2)), INVALID_VALUE);
        ok("cuGraphDestroy", &[graph]);
        assert_eq!(set_fill(executable, node, words(memory, 3, 1)), INVALID_HANDLE);
    });
}

#[test]
fn a_node_needs_live_memory_when_it_is_added_and_when_it_is_launched() {
    on_cuda(|| {
        let (graph, memory) = (get("cuGraphCreate", &[0]), allocate(4));
        for count in [0, 2] {
            assert_eq!(add_fill(graph, &[], words(memory, 1, count)), Err(INVALID_VALUE));
        }
        add_fill(graph, &[], words(memory, 1, 1)).unwrap();
        let executable = instantiate(graph);
        ok("cuMemFree_v2", &[memory]);
        assert_eq!(call("cuGraphLaunch", &[executable, 0]), INVALID_VALUE);
    });
}

#[test]
fn cuda_12_2_refuses_to_fill_pooled_memory_in_a_node() {
    for (version, refusal) in [("12.2", Some(INVALID_VALUE)), ("13.0", None)] {
        on(Emulator::cuda().set(Setting::DriverVersion, version), || {
            let fill =
                |memory| add_fill(get("cuGraphCreate", &[0]), &[], words(memory, 1, 1)).err();
            assert_eq!([allocate(4), get("cuMemAllocAsync", &[4, 0])].map(fill), [None, refusal]);
        });
    }
}

#[test]
fn rocm_7_0_loses_a_fills_pattern_once_another_kernel_is_launched() {
    for (version, later) in [("6.4", 7), ("7.0", 0xEEEE_EEEE), ("7.1", 7)] {
        Emulator::hip().set(Setting::DriverVersion, version).isolate(|| {
            let source = "extern \"C\" __attribute__((global)) void k() {}";
            let image = compile(Vendor::Hip, source, &["--offload-arch=gfx90a"]).unwrap();
            let module = get("hipModuleLoadData", &[at(&*image)]);
            let (graph, memory) = (get("hipGraphCreate", &[0]), get("hipMalloc", &[4]));
            get("hipGraphAddMemsetNode", &[graph, 0, 0, at(&[memory, 4, 1, 0, 7, 1])]);
            let executable = get("hipGraphInstantiateWithFlags", &[graph, 0]);
            let replay = || {
                let mut word = 0_u32;
                ok("hipGraphLaunch", &[executable, 0]);
                ok("hipMemcpyDtoH", &[&raw mut word as u64, memory, 4]);
                word
            };
            assert_eq!(replay(), 7);
            let kernel = get("hipModuleGetFunction", &[module, at(c"k")]);
            ok("hipModuleLaunchKernel", &[kernel, 1, 1, 1, 1, 1, 1]);
            assert_eq!(replay(), later);
        });
    }
}
