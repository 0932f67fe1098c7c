//! The store itself. `tests/startup` has whole programs.

use super::*;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;
use tempfile::TempDir;

fn cache(cap: u64) -> (TempDir, Cache) {
    let root = tempfile::tempdir().unwrap();
    let folder = root.path().join("caches/ours");
    (root, Cache { folder, cap })
}

fn name(number: usize) -> String {
    EntryKind::Kernel.file(&Digest::of(&[&number.to_le_bytes()]))
}

fn bytes_in(folder: &Path) -> u64 {
    folder.read_dir().unwrap().map(|item| item.unwrap().metadata().unwrap().len()).sum()
}

fn chmod(path: &Path, mode: u32) {
    fs::set_permissions(path, fs::Permissions::from_mode(mode)).unwrap();
}

fn age(path: &Path, days: u64) {
    let then = SystemTime::now() - Duration::from_secs(days * 86_400);
    fs::File::open(path).unwrap().set_modified(then).unwrap();
}

#[test]
fn every_cut_and_every_flipped_bit_is_noticed() {
    let (_root, cache) = cache(1 << 20);
    cache.put(&name(0), b"some code").unwrap();
    assert_eq!(cache.get(&name(0)).unwrap(), b"some code");
    let path = cache.folder.join(name(0));
    let whole = fs::read(&path).unwrap();
    let cut = (0..whole.len()).map(|len| whole[..len].to_vec());
    let flipped = (0..whole.len() * 8).map(|bit| {
        let mut bytes = whole.clone();
        bytes[bit / 8] ^= 1 << (bit % 8);
        bytes
    });
    for damaged in cut.chain(flipped).chain([[&whole[..], b"\0"].concat()]) {
        fs::write(&path, &damaged).unwrap();
        assert_eq!(cache.get(&name(0)).unwrap_err().kind(), ErrorKind::InvalidData);
    }
}

#[test]
fn an_entry_under_another_key_is_a_miss() {
    let (_root, cache) = cache(1 << 20);
    cache.put(&name(0), b"code").unwrap();
    fs::rename(cache.folder.join(name(0)), cache.folder.join(name(1))).unwrap();
    assert!(cache.get(&name(1)).is_err());
}

#[test]
fn only_the_user_can_open_what_it_makes() {
    let (root, cache) = cache(1 << 20);
    cache.put(&name(0), b"code").unwrap();
    let files = cache.folder.read_dir().unwrap().map(|item| item.unwrap().path());
    for path in files.chain([cache.folder.clone(), root.path().join("caches")]) {
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o077, 0, "{path:?}");
    }
}

#[test]
fn what_others_could_have_written_is_not_used() {
    let (_root, cache) = cache(1 << 20);
    let entry = cache.folder.join(name(0));
    for mode in [0o620, 0o602] {
        cache.put(&name(0), b"code").unwrap();
        assert!(cache.get(&name(0)).is_ok());
        chmod(&entry, mode);
        assert!(cache.get(&name(0)).unwrap_err().to_string().contains("other users"));
    }
    cache.put(&name(0), b"code").unwrap();
    for mode in [0o770, 0o707, 0o1777] {
        chmod(&cache.folder, mode);
        assert!(cache.get(&name(0)).is_err() && cache.put(&name(1), b"code").is_err());
    }
}

#[test]
fn what_another_user_owns_is_not_used() {
    let (_root, mut cache) = cache(1 << 20);
    cache.put(&name(0), b"code").unwrap();
    // Only root can give a folder away, and for anyone else `/` is another's.
    if std::os::unix::fs::chown(&cache.folder, Some(65_533), None).is_err() {
        cache.folder = "/".into();
    }
    assert!(cache.get(&name(0)).unwrap_err().to_string().contains("another user"));
}

#[test]
fn links_are_not_followed() {
    let (root, cache) = cache(1 << 20);
    cache.put(&name(0), b"code").unwrap();
    let (entry, moved) = (cache.folder.join(name(0)), root.path().join("moved"));
    fs::rename(&entry, &moved).and_then(|()| symlink(&moved, &entry)).unwrap();
    assert!(cache.get(&name(0)).is_err());
    cache.put(&name(0), b"newer").unwrap();
    assert!(fs::read(&moved).unwrap().ends_with(b"code"));

    let linked = Cache { folder: root.path().join("link"), cap: cache.cap };
    symlink(&cache.folder, &linked.folder).unwrap();
    assert!(cache.get(&name(0)).is_ok() && linked.get(&name(0)).is_err());
}

#[test]
fn the_cap_holds_for_thousands_of_variants_and_other_files_stay() {
    let (root, cache) = cache(200_000);
    cache.put(&name(0), b"first").unwrap();
    let names = ["notes.kernel".into(), name(1) + ".bak", name(1).replace("kernel", "txt")];
    let mut others = names.map(|name| cache.folder.join(name)).to_vec();
    others.push(root.path().join("caches").join(name(2)));
    for other in &others {
        fs::write(other, "").unwrap();
        age(other, 100);
    }
    for number in 1..3000 {
        cache.put(&name(number), &[7; 9000][..1000 + number * 37 % 8000]).unwrap();
        assert!(bytes_in(&cache.folder) <= cache.cap, "after {number}");
        if number % 500 == 0 {
            fs::remove_file(cache.folder.join("tally")).unwrap();
        }
    }
    assert!(bytes_in(&cache.folder) > cache.cap / 4);
    assert!(cache.get(&name(2999)).is_ok() && cache.get(&name(0)).is_err());
    assert!(others.iter().all(|other| other.exists()));
}

#[test]
fn the_cap_holds_when_threads_write_at_once() {
    let (_root, cache) = cache(100_000);
    std::thread::scope(|scope| {
        for thread in 0..8_usize {
            let cache = &cache;
            // A sweep can take a file that is still being written, which is only a miss.
            let put =
                move |number: usize| drop(cache.put(&name(thread * 200 + number), &[7; 4000]));
            scope.spawn(move || (0..200).for_each(put));
        }
    });
    assert!((4000..=cache.cap).contains(&bytes_in(&cache.folder)));
}

#[test]
fn what_was_used_lately_outlives_what_was_written_later() {
    let (_root, cache) = cache(8 * 4097);
    for number in 0..8 {
        cache.put(&name(number), b"code").unwrap();
        age(&cache.folder.join(name(number)), 20 - number as u64);
    }
    cache.get(&name(0)).unwrap();
    cache.put(&name(8), b"code").unwrap();
    let kept: Vec<_> = (0..9).filter(|&number| cache.get(&name(number)).is_ok()).collect();
    assert_eq!(kept, [0, 4, 5, 6, 7, 8]);
}

#[test]
fn an_entry_larger_than_the_cap_displaces_nothing() {
    let (_root, cache) = cache(50_000);
    cache.put(&name(0), b"code").unwrap();
    cache.put(&name(1), &[0; 60_000]).unwrap();
    assert!(cache.get(&name(0)).is_ok() && cache.get(&name(1)).is_err());
}

#[test]
fn sizes_are_read_as_people_type_them() {
    for (typed, bytes) in [
        ("500MB", 500_000_000),
        ("500 mb", 500_000_000),
        ("2G", 2_000_000_000),
        ("1.5 GiB", 3 << 29),
        ("64Mi", 64 << 20),
        ("1_000_000", 1_000_000),
        ("0 MB", 0),
        ("Unlimited", u64::MAX),
    ] {
        assert_eq!(settings::cap(typed), Ok(bytes), "{typed}");
    }
    for typed in ["big", "-5MB", "1,5 GB", "500", "1.5", "MB", "99999999999 TB"] {
        assert!(settings::cap(typed).is_err(), "{typed}");
    }
}
