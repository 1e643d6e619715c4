//! Archives, against bytes that are laid out here from the format's description.

use super::{check_refused_at, decoded, inserted, lines_of, parsed, relisted, warnings, words};
use crate::Archive;
use crate::testing::real;
use opproof_base::ErrorKind::{Limit, Mismatch, Syntax, Value};

const DAT: &str = "toee-dat";
const NONE: u32 = u32::MAX;

/// "abc" in a stored block of deflate, which no packer that compresses would write.
const STREAM: &str = "7801010300FCFF616263024D0127";

fn record(name: &str, rest: [u32; 7]) -> Vec<u8> {
    [&words(&[name.len() as u32 + 1]), name.as_bytes(), &[0; 5], &words(&rest)].concat()
}

/// `a.txt` holds "abc" in [`STREAM`], and `Scr/b.py` holds "x".
fn two_members() -> Vec<u8> {
    let listing =
        format!("compressed a.txt size=3 {{|bytes {STREAM}|}}|file \"Scr/b.py\" {{|text x|}}");
    parsed(DAT, &listing).encode()
}

#[test]
fn offsets_links_and_the_footer_are_worked_out() {
    let table = [
        words(&[3]),
        record("a.txt", [2, 3, 14, 0, NONE, NONE, 1]),
        record("Scr", [0x400, 0, 0, 0, NONE, 2, NONE]),
        record("b.py", [1, 1, 1, 14, 1, NONE, NONE]),
        [&[0; 16][..], b"1TAD", &words(&[6 + 4 + 5])].concat(),
    ]
    .concat();
    let expected = [b"x", &words(&[19])[..], &table, &words(&[table.len() as u32 + 4])].concat();
    assert_eq!(two_members()[14..], expected);
}

#[test]
fn a_member_is_listed_unpacked_and_keeps_its_stream_until_it_is_changed() {
    let (archive, part) = (two_members(), relisted(DAT, &two_members(), Some("A.TXT")));
    assert!(part.ends_with("member \"a.txt\"\ntext \"abc\"\n"), "{part}");
    assert_eq!(inserted(DAT, &archive, &part).unwrap(), archive);

    let other = relisted(DAT, &archive, Some(r"scr\b.py")).replace("\"x\"", "\"yy\"");
    let edited = inserted(DAT, &archive, &other).unwrap();
    assert_eq!(edited[..16], [&archive[..14], b"yy"].concat());

    let long = "abc".repeat(100);
    let edited = inserted(DAT, &archive, &part.replace("abc", &long)).unwrap();
    assert_eq!(Archive::read(&edited).unwrap().member("a.txt").unwrap(), long.as_bytes());
    assert!(edited.len() < archive.len() + 100, "it is compressed again");
}

#[test]
fn a_member_of_a_known_format_is_edited_in_that_format() {
    let mut archive = Archive::default();
    archive.set_member("maps/a.mob", super::portal("san_use 7")).unwrap();
    archive.set_member("maps/cut.mob", vec![0x77, 0]).unwrap();
    let bytes = archive.to_bytes();
    let part = relisted(DAT, &bytes, Some("a.mob"));
    let edited = inserted(DAT, &bytes, &part.replace("san_use 7", "san_use 8")).unwrap();
    let member = Archive::read(&edited).unwrap().member("maps/a.mob").unwrap();
    assert_eq!(member, super::portal("san_use 8"));

    let cut = decoded(DAT, &bytes).unwrap().select("cut.mob").unwrap();
    assert!(warnings(&cut)[0].contains("this member does not decode"));
}

#[test]
fn a_new_member_is_sorted_in_and_never_replaces_another() {
    let (archive, part) = (two_members(), relisted(DAT, &two_members(), Some("a.txt")));
    let renamed = |path: &str| inserted(DAT, &archive, &part.replace("\"a.txt\"", path));
    let added = renamed("\"scr/Art/c.txt\"").unwrap();
    let paths: Vec<_> = Archive::read(&added).unwrap().paths().collect();
    assert_eq!(paths, ["a.txt", "Scr/Art/c.txt", "Scr/b.py"]);
    for (path, cause) in [
        ("\"scr/B.py\"", "another member"),
        ("scr", "is a folder"),
        ("\"a.txt/c\"", "is a file"),
        ("\"../c\"", "climbs out"),
    ] {
        assert!(renamed(path).unwrap_err().message().contains(cause), "{path}");
    }
}

#[test]
fn a_listing_that_would_not_decode_is_refused() {
    let stream = |size| format!("^compressed a size={size} {{|bytes {STREAM}|}}");
    check_refused_at(DAT, &stream(2), Mismatch, "inflates past its stated size");
    check_refused_at(DAT, &stream(4), Mismatch, "inflates to 3 bytes");
    check_refused_at(DAT, "folder a|^folder a", Mismatch, "twice");
    check_refused_at(DAT, "folder \"^C:x\"", Value, "climbs out");
    check_refused_at(DAT, "folder a flags=^1", Value, "unreadable");
    check_refused_at(DAT, "file a offset=^9 {|text x|}", Value, "unreadable");
    check_refused_at(DAT, &format!("folder ^{}", "a".repeat(1025)), Limit, "bytes of a path");
    check_refused_at(DAT, "guid ^00", Syntax, "16 bytes");

    // The check vouches only for the stream and the size that it was made from.
    let listing = lines_of(&decoded(DAT, &two_members()).unwrap());
    let edited = listing.replace("compressed", "^compressed").replace("size=3", "size=2");
    check_refused_at(DAT, &edited, Mismatch, "inflates past");
}

#[test]
fn a_chain_of_folders_too_deep_for_a_path_is_refused() {
    let count = 100_000;
    let folder = |index: u32| record("a", [0x400, 0, 0, 0, index.wrapping_sub(1), NONE, NONE]);
    let table = [words(&[count]), (0..count).flat_map(folder).collect(), b" TAD\0\0\0\0".into()];
    let table = table.concat();
    let bytes = [&table[..], &words(&[table.len() as u32 + 4])].concat();
    assert_eq!(decoded(DAT, &bytes).unwrap_err().kind(), Limit);
}

#[test]
fn real_archives_have_no_oddity_and_their_members_unpack() {
    let Some(folder) = real("toee-dialogs/archives") else { return };
    for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let (bytes, name) = (std::fs::read(&path).unwrap(), path.display());
        let document = decoded(DAT, &bytes).unwrap();
        assert_eq!((warnings(&document), document.encode() == bytes), (vec![], true), "{name}");
        let mut archive = Archive::read(&bytes).unwrap();
        for path in archive.paths().collect::<Vec<_>>() {
            archive.set_member(&path, archive.member(&path).unwrap()).unwrap();
        }
        assert!(archive.to_bytes() == bytes, "{name}");
    }
}
