//! Structs of slices, filled from buffers by name.

use super::{upload, zeros};
use crate::common::{assert_mentions, failure};
use geometry::Mesh;
use kernel_runtime::prelude::*;
use kernel_runtime::{Element, ErrorKind, Kernel};

#[gpu_device]
pub mod geometry {
    pub struct Mesh<'a> {
        pub points: &'a [f32],
        pub scale: f32,
    }

    impl Mesh<'_> {
        pub fn point(&self, index: usize) -> f32 {
            self.points[index] * self.scale
        }
    }
}

#[gpu_kernel]
pub fn scale(mesh: Mesh, out: &mut [f32]) {
    let i = thread_idx().x;
    out[i] += mesh.point(i);
}

#[test]
fn a_literal_takes_buffers_for_slices() {
    use geometry::Mesh as Renamed;
    type Alias<'a> = Mesh<'a>;
    let (buffer, mut out) = (upload(&[1.0, 2.0]), zeros(2));
    let points = &buffer;
    launch!(scale, 1, 2, (Mesh { points: &buffer, scale: 1.0 }, &mut out)).unwrap();
    launch!(scale, 1, 2, (geometry::Mesh { scale: 10.0, points }, &mut out)).unwrap();
    launch!(scale, 1, 2, (Renamed { points: &upload(&[3.0, 4.0]), scale: 100.0 }, &mut out))
        .unwrap();
    launch!(scale, 1, 2, (Alias { points, scale: 1000.0 }, &mut out)).unwrap();
    assert_eq!(out.to_vec().unwrap(), [1311.0, 2422.0]);
}

fn doubled(points: &Buffer<f32>) -> Lent<Mesh<'_>> {
    lend!(Mesh { points, scale: 2.0 })
}

#[test]
fn one_made_beforehand_serves_many_launches() {
    let (points, mut out) = (upload(&[1.0]), zeros(1));
    let mesh = doubled(&points);
    for expected in [2.0, 4.0] {
        launch!(scale, 1, 1, (mesh, &mut out)).unwrap();
        assert_eq!(out.to_vec().unwrap(), [expected]);
    }
}

#[test]
fn the_host_fills_it_with_slices() {
    assert_eq!(Mesh { points: &[1.0, 2.0], scale: 3.0 }.point(1), 6.0);
}

#[gpu_device]
pub struct Scene<'a> {
    pub flag: bool,
    pub near: Mesh<'a>,
    pub far: Option<Mesh<'a>>,
    pub nothing: (),
    pub weights: Option<&'a [u8]>,
    pub image: ViewMut2<'a, f32>,
    pub counts: &'a [DeviceCell<[u32; 2]>],
    pub log: Option<&'a [DeviceCell<u32>]>,
}

#[gpu_device]
impl Scene<'_> {
    fn count(&self) {
        self.counts[0][0].update(|count| count + 1);
    }
}

#[gpu_kernel]
pub fn draw(scene: Scene<'_>, last: u32) {
    let () = scene.nothing;
    scene.image[(0, 0)] += scene.near.point(0);
    if let Some(far) = &scene.far {
        scene.image[(0, 1)] = far.point(0);
    }
    scene.count();
    let Scene { counts, flag: true, weights: Some(&[weight]), .. } = scene else { return };
    counts[0][1] += weight as u32;
    if let Some(log) = scene.log {
        log[0] = last;
    }
}

#[test]
fn nested_structs_options_views_and_outputs() {
    let (points, weights) = (upload(&[2.0]), upload(&[5]));
    let (mut image, mut counts, mut log) = (zeros(2), zeros(1), zeros(1));
    let near = doubled(&points);
    launch!(
        draw,
        1,
        1,
        (
            Scene {
                log: Some(&mut log),
                counts: &mut counts,
                image: image.view_mut((1, 2)).unwrap(),
                weights: Some(&weights),
                nothing: (),
                far: None,
                near,
                flag: true,
            },
            9,
        )
    )
    .unwrap();
    assert_eq!((image.to_vec().unwrap(), log.to_vec().unwrap()), (vec![4.0, 0.0], vec![9]));
    let scene = lend!(Scene {
        flag: false,
        near,
        far: Some(Mesh { points: &points, scale: 4.0 }),
        nothing: (),
        weights: None,
        image: image.view_mut((1, 2)).unwrap(),
        counts: &mut counts,
        log: None,
    });
    launch!(draw, 1, 1, (scene, 0)).unwrap();
    assert_eq!((image.to_vec().unwrap(), counts.to_vec().unwrap()), (vec![8.0, 8.0], vec![[2, 5]]));
}

#[test]
fn inputs_are_restrict_and_outputs_are_not() {
    let source = kernel!(draw).source(Backend::Cuda).unwrap();
    let header = source.lines().find(|line| line.contains("draw_kernel(")).unwrap();
    assert_eq!(header.matches("const f32* __restrict__").count(), 2, "{header}");
    assert_eq!(header.matches("__restrict__").count(), 3, "{header}");
}

#[gpu_device]
struct Padding<'a, T, const N: usize> {
    source: &'a [T],
    fill: T,
    offsets: [usize; N],
}

#[gpu_kernel]
fn pad<'a, T: Element, const N: usize>(padding: Padding<'a, T, N>, out: &'a mut [T]) {
    for i in 0..N {
        let at = padding.offsets[i];
        out[i] = if at < padding.source.len() { padding.source[at] } else { padding.fill };
    }
}

pub fn instances() -> Vec<Kernel> {
    vec![kernel!(pad::<i16, 3>)]
}

#[test]
fn generic_structs_infer() {
    let (source, mut out) = (upload(&[1_i16, 2]), zeros(3));
    launch!(pad, 1, 1, (Padding { fill: -1, source: &source, offsets: [1, 2, 0] }, &mut out))
        .unwrap();
    assert_eq!(out.to_vec().unwrap(), [2, -1, 1]);
}

#[gpu_device]
struct Four<'a>(&'a [u8], &'a [u8], &'a [u8], &'a [u8]);

#[gpu_device]
struct Sixteen<'a>(Four<'a>, Four<'a>, Four<'a>, Four<'a>);

#[gpu_kernel]
fn crowd(
    a: Sixteen,
    _b: Sixteen,
    _c: Sixteen,
    _d: Sixteen,
    _e: Sixteen,
    f: Option<Sixteen>,
    out: &mut [u8],
) {
    out[0] = a.0.0[0] + a.0.1[0] + a.0.2[0] + a.0.3[0] + a.1.0[0] + a.2.0[0] + a.3.0[0];
    assert!(f.is_none());
}

#[test]
#[allow(clippy::init_numbered_fields)]
fn too_many_buffers_are_an_error() {
    let (x, mut out) = (upload(&[1]), zeros(1));
    let four = lend!(Four { 0: &x, 1: &x, 2: &x, 3: &x });
    let all = lend!(Sixteen { 0: four, 1: four, 2: four, 3: four });
    launch!(crowd, 1, 1, (all, all, all, all, all, None, &mut out)).unwrap();
    assert_eq!(out.to_vec().unwrap(), [7]);
    let error = failure(launch!(crowd, 1, 1, (all, all, all, all, all, Some(all), &mut out)));
    assert_eq!(error.kind(), ErrorKind::InvalidLaunch);
    assert_mentions(&error, &["98 buffers and values", "the limit is 96"]);
}

/// No launch can fill these, and they must still be good device types.
#[gpu_device]
#[allow(dead_code)]
pub mod not_arguments {
    struct Private(u8);
    pub struct WithPrivateParts<'a>(&'a [Private], Private);
    pub struct Stack<'a>(&'a mut [u32]);
    pub struct Holder<'a>(Stack<'a>, Option<Stack<'a>>);
    pub struct Two<'a, 'b>(&'a [u8], &'b [u8]);
    pub struct Tree<'a>(&'a [Tree<'a>]);
    pub struct Marker<'a, T = u8>(&'a [T], std::marker::PhantomData<&'a T>);
    pub struct Callback<'a, F: Fn(u8) -> u8>(&'a [bool], F);
}
