use crate::client::*;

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
