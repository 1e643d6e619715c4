//! The listings of the files that hold a piece of a ROM: a script, or a spawn list.

use super::assembler::Assembled;
use super::{Assembler, Labels, asar, choices, symbols};
use crate::model::files;
use crate::model::program::Program;
use crate::model::walk::{self, Walker};
use crate::model::widths::check_widths;
use crate::tables::address::Space;
use crate::tables::command_set::CommandSet;
use crate::tables::layout::Pointee;
use crate::tables::shape::Shape;
use opproof_base::listing::Parser;
use opproof_base::{Error, ErrorKind, Options, Result};

pub(crate) fn parse_script(
    listing: &mut Parser<'_>,
    options: &Options,
) -> Result<Program<'static>> {
    let assembled = assemble(listing, options)?;
    let written = &assembled.program;
    // The other entries are left out, because an edit may have moved their code.
    let read_with = |commands| {
        let mut walker = Walker::of_space(written.image(), written.space, commands);
        walker.walk_from_start(Pointee::Code);
        walker
    };
    let read = read_with(written.commands.clone());
    check_widths(written, &read, read_with).map_err(|error| assembled.locate(error))?;
    choices::warn(&assembled, Some(&read), listing);
    Ok(assembled.program)
}

pub(crate) fn parse_spawns(
    listing: &mut Parser<'_>,
    options: &Options,
) -> Result<Program<'static>> {
    let assembled = assemble(listing, options)?;
    let program = &assembled.program;
    let checked = match program.items.first().and_then(|placed| placed.item.shape()) {
        Some(Shape::List) => files::read_spawns(program.image(), options).map(drop),
        _ => Err(Error::new(ErrorKind::Syntax, 0, "a spawn list starts with `list header=`")),
    };
    checked.map_err(|error| assembled.locate(error))?;
    choices::warn(&assembled, None, listing);
    Ok(assembled.program)
}

/// The file in one of the syntaxes of [`EXPORTS`](super::EXPORTS).
pub(crate) fn export(program: &Program<'_>, syntax: &str, options: &Options) -> Result<String> {
    // The first byte is worth a name in a debugger, though nothing in the file refers to it.
    let entries = [&[program.space.address(0)], &options.entries[..]].concat();
    let labels = Labels::of_file(program, &entries);
    match syntax {
        asar::NAME => Ok(asar::of_file(program, &labels)),
        _ => symbols::write(program, &labels),
    }
}

fn assemble(listing: &mut Parser<'_>, options: &Options) -> Result<Assembled> {
    let space = Space::file(walk::origin(options)?, 0);
    let mut assembler = Assembler::new(CommandSet::new(options)?, space.address(0));
    listing.raw_lines(|_, raw| assembler.line(raw))?;
    let len = assembler.offset();
    assembler.finish(Space { len, ..space }, listing)
}
