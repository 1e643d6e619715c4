//! The listing of one member of an archive: a line that names it, and then its own listing.

use std::path::Path;

use super::dlg::Dlg;
use super::mob::Mob;
use super::protos::Protos;
use super::sec::Sec;
use crate::listing::{parse_file_line, parse_path, show_file};
use crate::model::archive::edit::MemberFile;
use opproof_base::listing::{Atom, Line, Lister, Parser};
use opproof_base::{Format, Info, Options, Result};

/// The first word of the line that names the member.
pub(super) const LINE: &str = "member";

/// The formats in which a member is listed, if it has their name and decodes.
static FORMATS: &[MemberFormat] = &[
    MemberFormat::of::<Mob>(),
    MemberFormat::of::<Sec>(),
    MemberFormat::of::<Protos>(),
    MemberFormat::of::<Dlg>(),
];

struct MemberFormat {
    info: fn() -> Info,
    /// Goes on with the `member` line and lists the bytes, unless they do not decode.
    show: fn(&[u8], &mut Lister<'_>) -> Result<()>,
    /// Reads the rest of the listing, and gives its bytes.
    assemble: fn(&mut Parser<'_>, &Options) -> Result<Vec<u8>>,
}

pub(super) fn show(file: &MemberFile, out: &mut Lister<'_>) {
    let path = out.options().code_page.unwrap_or_default().lossy(&file.path);
    out.line(LINE).arg("path", Atom::Text(&file.path));
    let format = FORMATS.iter().find(|format| (format.info)().has_name(Path::new(&*path)));
    match format.map(|format| (format.show)(&file.bytes, out)) {
        Some(Ok(())) => return,
        Some(Err(error)) => _ = out.warn(format_args!("this member does not decode: {error}")),
        None => {}
    }
    show_file(&file.bytes, out);
}

/// Reads the `member` line, and all lines after it.
pub(super) fn parse<'t>(
    listing: &mut Parser<'t>,
    line: &mut Line<'t>,
    options: &Options,
) -> Result<MemberFile> {
    let (path, mut bytes) = (parse_path(&line.arg("a path")?)?, Vec::new());
    match line.named("format") {
        Some(name) => {
            let index = name.choose("format", FORMATS.iter().map(|format| (format.info)().name))?;
            bytes = (FORMATS[index].assemble)(listing, options)?;
        }
        None => listing.lines(|_, line| parse_file_line(line, &mut bytes))?,
    }
    Ok(MemberFile { path, bytes })
}

impl MemberFormat {
    const fn of<F: Format>() -> Self {
        Self { info: F::info, show: show_as::<F>, assemble: assemble_as::<F> }
    }
}

fn show_as<F: Format>(bytes: &[u8], out: &mut Lister<'_>) -> Result<()> {
    let value = F::decode(bytes, out.options())?;
    out.named("format", F::info().name);
    F::show(&value, out);
    Ok(())
}

fn assemble_as<F: Format>(listing: &mut Parser<'_>, options: &Options) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    F::encode(&F::parse(listing, options)?, &mut bytes);
    Ok(bytes)
}
