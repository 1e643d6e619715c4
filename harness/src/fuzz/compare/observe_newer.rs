//! The aspects that need more of the API than the first release has.
//!
//! This file is also compiled against the merge base. Where that fails, `observe_none.rs.in` takes
//! its place, and these aspects are not compared.

use super::api::listing::Source;
use super::api::patch::{MadeFor, Patcher};
use super::api::tree::Tree;
use super::api::{Codec, Dice, Document, Generated, Site, text};
use super::observe::{LISTING_SUFFIX, NO_PLACE, Observer, PARTS, path_of, summary_of, world_of};
use super::wire::Aspect;

/// Whether these aspects are observed.
pub(super) const IS_PRESENT: bool = true;

/// Larger members of an archive are listed, but not unpacked.
const MEMBER_BYTES: usize = 1 << 20;
/// The size of a cartridge's image, of one of its banks, and of the header that some copies have.
const IMAGE_BYTES: usize = 4 << 20;
const BANK_BYTES: usize = 64 << 10;
const HEADER_BYTES: usize = 512;

/// The file that a generator makes of `choices`. Their first byte says whether it seeks boundaries.
pub(crate) fn generate(codec: &Codec, choices: &[u8]) -> Generated {
    codec.generate(&mut match choices.first() {
        Some(first) if first % 4 == 3 => Dice::seeking_boundaries(choices),
        _ => Dice::new(choices),
    })
}

/// What `generate` makes of the choices in the file.
pub(super) fn generated(observer: &mut Observer<'_>, codec: &Codec) {
    let choices = observer.file.bytes;
    let game_like = codec.generate_game_like(&mut Dice::new(choices));
    for made in std::iter::once(generate(codec, choices)).chain(game_like) {
        let (options, scenario) = (&made.setting.options, &made.setting.scenario);
        let summary = summary_of(&made.bytes);
        observer.text(Aspect::Generate, &format!("{summary}, entries {:?}", options.entries));
        observer.text(Aspect::Generate, &scenario.to_string());
        if let Some(Ok(file)) = observer.request.by_row.then(|| codec.decode(&made.bytes, options))
        {
            observer.text(Aspect::Generate, &file.listing(Site::alone()));
        }
    }
}

/// What `encode` makes of a listing in its mod, which may be a part of the file that it is named for.
pub(super) fn encoded(observer: &mut Observer<'_>, codec: &Codec) {
    let (file, files) = (observer.file, &observer.request.files);
    let Ok(text) = text::decode(file.bytes) else { return };
    let Ok(source) = Source::read(&text) else { return };
    let target =
        files.iter().find(|other| file.path.strip_suffix(LISTING_SUFFIX) == Some(other.path));
    let container = target.filter(|_| source.head().part.is_some()).map(|target| target.bytes);
    let around = target.map(|target| (world_of(&files[1..]), path_of(target)));
    let site = around.as_ref().map_or(Site::alone(), |(world, path)| world.site(path));
    let assembled = match codec.assemble(&source, container, &file.options, site) {
        Ok(assembled) => assembled,
        Err(error) => return observer.refusal(Aspect::Encode, &error),
    };
    observer.text(Aspect::Encode, &summary_of(&assembled.bytes));
    for changed in &assembled.changed_files {
        let name = changed.path.file_name().unwrap_or_default().display();
        let fact = format_args!("{name}: {}", summary_of(&changed.bytes));
        observer.out.add(Aspect::Encode, NO_PLACE, "", fact, &changed.summary);
    }
    for warning in &assembled.warnings {
        let fact = format_args!("warning at offset {}", warning.offset());
        observer.out.add(Aspect::Encode, warning.offset(), "", fact, warning.message());
    }
}

/// What is asked of a file's bytes, whether they decode or not.
pub(super) fn of_bytes(observer: &mut Observer<'_>, codec: &Codec) {
    if observer.wants(Aspect::Members) {
        members(observer, codec);
    }
    if let Some(patcher) = codec.patcher().filter(|_| observer.wants(Aspect::Patch)) {
        patch(observer, patcher);
    }
}

/// What is asked of a file that decodes.
pub(super) fn of_document(
    observer: &mut Observer<'_>,
    document: &Document<'_>,
    tree: Option<&Tree>,
) {
    if observer.wants(Aspect::Export) {
        for syntax in document.codec().info().exports {
            match document.export(syntax) {
                Ok(text) => observer.text(Aspect::Export, &text),
                Err(error) => observer.refusal(Aspect::Export, &error),
            }
        }
    }
    if let Some(tree) = tree.filter(|_| observer.wants(Aspect::Diff)) {
        diff(observer, document.codec(), tree);
    }
    if observer.wants(Aspect::Probe) {
        probe(observer, document);
    }
}

fn members(observer: &mut Observer<'_>, codec: &Codec) {
    let (info, file) = (codec.info(), observer.file);
    if let Some(has_signature) = info.has_signature {
        observer.text(Aspect::Members, &format!("recognised: {}", has_signature(&file.bytes)));
    }
    let Some(archive) = info.archive else { return };
    let listed = (archive.members)(&file.bytes, &file.options);
    for (index, member) in observer.verdict(Aspect::Members, listed).iter().flatten().enumerate() {
        let (path, stored, size) = (&member.path, &member.stored, member.size);
        let format = member.listed_as.unwrap_or_default();
        observer.text(Aspect::Members, &format!("{path:?} at {stored:?}, {size} bytes {format}"));
        match (index < PARTS && size <= MEMBER_BYTES).then(|| member.read(&file.bytes)) {
            Some(Ok(bytes)) => observer.text(Aspect::Members, &summary_of(&bytes)),
            Some(Err(error)) => observer.refusal(Aspect::Members, &error),
            None => {}
        }
    }
}

/// Applies the file as a patch, and makes patches between files that are cut from its bytes.
fn patch(observer: &mut Observer<'_>, patcher: &dyn Patcher) {
    let bytes = observer.file.bytes;
    let apply = |observer: &mut Observer<'_>, patch: &[u8], base: &[u8], made_for| {
        let patched = observer.verdict(Aspect::Patch, patcher.apply(patch, base, made_for))?;
        observer.text(Aspect::Patch, &format!("gives {}", summary_of(&patched.bytes)));
        for warning in &patched.warnings {
            observer.out.add(Aspect::Patch, NO_PLACE, "", "warning", warning);
        }
        Some(patched.bytes)
    };
    let make = |observer: &mut Observer<'_>, old: &[u8], new: &[u8]| {
        let made = observer.verdict(Aspect::Patch, patcher.make(old, new))?;
        observer.text(Aspect::Patch, &format!("makes {}", summary_of(&made)));
        apply(observer, &made, old, MadeFor::Unknown);
        Some(made)
    };
    // The patch's length picks its base, so that a witness needs no second file.
    let size = [0, 700, 700, 700, BANK_BYTES, BANK_BYTES, IMAGE_BYTES][bytes.len() % 7];
    let made_for = [MadeFor::Unknown, MadeFor::Headered, MadeFor::Unheadered][bytes.len() % 3];
    let mut image = Vec::from_iter(0..251).repeat(size.div_ceil(251));
    image.truncate(size);
    let headered = [&[0; HEADER_BYTES][..], &image].concat();
    let [base, other] =
        if bytes.len().is_multiple_of(2) { [image, headered] } else { [headered, image] };
    // A patch with a checksum fits no base of ours, but the one that is made here does.
    let patched = apply(observer, bytes, &base, made_for)
        .unwrap_or_else(|| [bytes, base.get(bytes.len()..).unwrap_or_default()].concat());
    if let Some(made) = make(observer, &base, &patched) {
        apply(observer, &made, &other, made_for);
        apply(observer, &made, &patched, made_for);
    }
    let third = bytes.len() / 3;
    make(observer, &bytes[..2 * third], &bytes[third..]);
    make(observer, bytes, &Vec::from_iter(bytes.iter().map(|byte| byte & 0x7F)));
}

/// Compares the file with a copy in which its first op is written over the one in the middle.
fn diff(observer: &mut Observer<'_>, codec: &Codec, tree: &Tree) {
    let (old, options, ops) = (observer.file.bytes, &observer.file.options, &tree.survey.ops);
    let (Some(&(_, from)), Some(&(_, to))) = (ops.first(), ops.get(ops.len() / 2)) else { return };
    let mut new = old.to_vec();
    let source = old.iter().skip(from).take(4);
    new.iter_mut().skip(to).zip(source).for_each(|(byte, source)| *byte = *source);
    for side in codec.decode_changes([old, &new], options).into_iter().flatten() {
        observer.text(Aspect::Diff, &side.listing(Site::alone()));
    }
    observer.text(Aspect::Diff, &format!("hooks: {:x?}", codec.hooks(old, &new, options)));
    // Padding may add up to nothing, and would then hide which bytes a checksum covers.
    new.last_mut().into_iter().for_each(|last| *last ^= 1);
    if codec.fix_checksum(&mut new).is_ok() {
        observer.text(Aspect::Diff, &format!("with its checksum: {}", summary_of(&new)));
    }
}

fn probe(observer: &mut Observer<'_>, document: &Document<'_>) {
    let Some(probe) = observer.verdict(Aspect::Probe, document.probe()) else { return };
    for row in &probe.rows {
        let fact = format_args!(
            "{} {}: length {:?}, at least {:?}, targets {:?}, {:?}, writes {:?}, compared {:?}, {} runs",
            row.name,
            row.verdict.name(),
            row.length,
            row.at_least,
            row.targets,
            row.exits,
            row.writes,
            row.compared,
            row.runs,
        );
        let reason = row.reason.as_deref().unwrap_or_default();
        observer.out.add(Aspect::Probe, row.op as usize, &row.name, fact, reason);
        for difference in &row.differences {
            observer.out.add(Aspect::Probe, row.op as usize, &row.name, "differs", difference);
        }
    }
    observer.out.add(Aspect::Probe, NO_PLACE, "", &probe.command_table, &probe.engine);
}
