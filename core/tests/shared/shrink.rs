//! What the shrinker keeps of a file.

use opproof_core::bytes::{Put, Reader};
use opproof_core::listing::{Lister, Parser};
use opproof_core::shrink::{shrink, shrink_bytes};
use opproof_core::{Codec, Dice, Format, Info, Options, Result, Setting, Site, laws, registry};

use crate::assemble;

/// A count, and then that many numbers. Its encoder is broken: it writes 13 as 14.
struct Unlucky;

impl Format for Unlucky {
    type Value<'a> = Vec<u32>;

    fn info() -> Info {
        Info::new("unlucky", "", "bin")
    }

    fn decode(bytes: &[u8], _: &Options) -> Result<Vec<u32>> {
        let mut reader = Reader::new(bytes);
        let numbers: Vec<_> =
            (0..reader.count(4, "count")?).map(|_| reader.u32("number")).collect::<Result<_>>()?;
        assert!(!numbers.contains(&666), "a planted panic");
        Ok(numbers)
    }

    fn encode(numbers: &Vec<u32>, out: &mut Vec<u8>) {
        out.put_len(numbers.len());
        numbers.iter().for_each(|&number| out.put_u32(if number == 13 { 14 } else { number }));
    }

    fn show(numbers: &Vec<u32>, out: &mut Lister<'_>) {
        out.derived("count", 4);
        numbers.iter().for_each(|&number| _ = out.line("number").arg("value", number).size(4));
    }

    fn parse<'a>(listing: &mut Parser<'_>, _: &Options) -> Result<Self::Value<'a>> {
        let mut numbers = Vec::new();
        listing.lines(|_, line| line.arg("a number")?.int().map(|number| numbers.push(number)))?;
        Ok(numbers)
    }

    fn generate<'a>(_: &mut Dice<'_>, _: &mut Setting) -> Self::Value<'a> {
        Vec::new()
    }
}

fn words(numbers: impl IntoIterator<Item = u32>) -> Vec<u8> {
    numbers.into_iter().flat_map(u32::to_le_bytes).collect()
}

#[test]
fn keeps_the_lines_and_fields_that_matter() {
    let filler = "ModelFilename_Body \"body.DFF\"\nEffectBoneID 3\n".repeat(20);
    let listing = format!("{filler}AnimationFilename_Body \"a.ska\" Jump\n{filler}HeadBoneID 7");
    let (bytes, options) = assemble("zanzarah-aed", &listing);
    let codec = registry().find("zanzarah-aed").unwrap().clone();
    let small = shrink(&codec, &bytes, &options, &mut |bytes| {
        let listing = codec.decode(bytes, &options).map(|file| file.listing(Site::alone()));
        listing.is_ok_and(|listing| listing.contains(" Jump") && listing.contains("HeadBoneID"))
    });
    assert_eq!(small, assemble("zanzarah-aed", "AnimationFilename_Body \"\" Jump\nHeadBoneID 0").0);
}

#[test]
fn keeps_what_a_broken_encoder_loses_and_mends_the_count() {
    let (codec, options) = (Codec::of::<Unlucky>(), Options::default());
    let small = shrink(&codec, &words([300].into_iter().chain(0..300)), &options, &mut |bytes| {
        let is_lost =
            |file| laws::bytes(&file, bytes).is_err_and(|broken| broken.offset < bytes.len());
        let is_whole = bytes.len() >= 4 && words([bytes.len() as u32 / 4 - 1]) == bytes[..4];
        is_whole && bytes.len() % 4 == 0 && codec.decode(bytes, &options).is_ok_and(is_lost)
    });
    assert_eq!(small, words([1, 13]));
}

#[test]
fn falls_back_on_bytes_where_the_decoder_panics() {
    let codec = Codec::of::<Unlucky>();
    let mut holds_666 = |bytes: &[u8]| bytes.windows(4).any(|word| word == words([666]));
    let bytes = words([4, 5, 6, 666, 7]);
    assert_eq!(shrink(&codec, &bytes, &Options::default(), &mut holds_666), words([666]));
}

#[test]
fn a_large_file_of_fixed_size_takes_few_candidates() {
    let mut bytes = vec![0; 1 << 20];
    bytes[..4096].fill(0xEA);
    bytes[700_000] = 0x42;
    let mut candidates = 0;
    let small = shrink_bytes(&bytes, &mut |candidate| {
        candidates += 1;
        candidate.len() == bytes.len() && candidate[700_000] == 0x42
    });
    assert_eq!(small.iter().filter(|&&byte| byte != 0).collect::<Vec<_>>(), [&0x42]);
    assert!(candidates < 150, "{candidates}");
}

#[test]
fn gives_back_what_cannot_be_shrunk() {
    assert_eq!(shrink_bytes(b"abc", &mut |_| false), b"abc");
    assert_eq!(shrink_bytes(b"", &mut |_| true), b"");
}

#[test]
fn keeps_one_whole_vector_of_an_array() {
    let (codec, options) = (registry().find("65816-vectors").unwrap().clone(), Options::default());
    let files = (0..).map(|index| codec.generate(&mut Dice::new(&Dice::entropy(0, index))).bytes);
    let ops = |bytes: &[u8]| -> Vec<_> {
        codec.replay(bytes, None).into_iter().flat_map(|all| all.ran).map(|one| one.op).collect()
    };
    let array = { files }.find(|file| file[0] == b'[' && ops(file).len() > 3).unwrap();
    let wanted = ops(&array)[1];
    let small = shrink(&codec, &array, &options, &mut |bytes| ops(bytes).contains(&wanted));
    assert_eq!(ops(&small), [wanted]);
    assert!(array.windows(small.len()).any(|stretch| stretch == small));
}
