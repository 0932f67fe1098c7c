//! The same arguments in a kernel's metadata, and in launches that are checked at run time.

use super::structs::{Scene, draw, geometry::Mesh, scale};
use super::{optional::add, upload, views::transpose, zeros};
use crate::common::{assert_mentions, device, failure};
use kernel_runtime::prelude::*;
use kernel_runtime::{Arg, ParamKind};

#[test]
fn metadata() {
    let [_, bias, last, out, _] = kernel!(add).params() else { panic!("five parameters") };
    assert!(bias.is_optional() && !bias.is_mutable() && bias.holds::<u32>());
    assert!(out.is_optional() && out.is_mutable() && !last.is_optional());
    assert_eq!((out.kind(), out.type_name()), (ParamKind::MutSlice, "Option<&mut [u32]>"));
    let (mesh, scene) = (kernel!(scale).params()[0], kernel!(draw).params()[0]);
    assert!(mesh.kind() == ParamKind::Lent && mesh.holds::<Mesh>() && !mesh.is_mutable());
    assert!(scene.holds::<Scene>() && scene.is_mutable());
}

#[test]
fn optional_buffers() {
    let (x, mut out, mut lens) = (upload(&[1_u32]), zeros::<u32>(1), zeros::<usize>(1));
    let mut args =
        [(&x).into(), Arg::none(), Arg::value(&7_u8), (&mut out).into(), (&mut lens).into()];
    kernel!(add).launch(&device(), 1, 1, &mut args).unwrap();
    args[1] = (&x).into();
    kernel!(add).launch(&device(), 1, 1, &mut args).unwrap();
    (args[0], args[3]) = (Arg::none(), (&x).into());
    assert_mentions(
        &failure(kernel!(add).launch(&device(), 1, 1, &mut args)),
        &[
            "`x` needs `&Buffer<u32>`, but was given `None`",
            "`out` needs `Option<&mut Buffer<u32>>`, but was given `&Buffer<u32>`",
        ],
    );
    assert_eq!(out.to_vec().unwrap(), [1003]);
}

#[test]
fn structs_and_views() {
    let (points, mut scaled, mut copy) = (upload(&[1.0, 2.0]), zeros::<f32>(2), zeros::<f32>(2));
    let mesh = lend!(Mesh { points: &points, scale: 3.0 });
    kernel!(scale).launch(&device(), 1, 2, &mut [(&mesh).into(), (&mut scaled).into()]).unwrap();
    let (from, mut to) = (scaled.view((1, 2)).unwrap(), copy.view_mut((2, 1)).unwrap());
    let transpose = kernel!(transpose::<f32>);
    transpose.launch(&device(), 1, 2, &mut [(&from).into(), (&mut to).into()]).unwrap();
    assert_eq!(copy.to_vec().unwrap(), [3.0, 6.0]);
    let error = failure(transpose.launch(&device(), 1, 2, &mut [(&mesh).into(), (&from).into()]));
    assert_mentions(&error, &["`from` needs `Lent<", "Mesh", "`to` needs", "DeviceCell<f32>"]);
}
