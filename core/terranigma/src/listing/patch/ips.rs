//! The listing of an IPS patch: a line or a block for each record.

use super::blocks::{BlockParser, BlockPrinter, Place};
use crate::listing::{Labels, spellings};
use crate::model::patch::code::PatchCode;
use crate::model::patch::ips::{self, Content, Ips, Record};
use crate::tables::patches::IPS;
use opproof_base::listing::{Atom, Line, Lister, Parser};
use opproof_base::{ErrorKind, Options, Result};

pub(crate) fn show(patch: &Ips<'_>, out: &mut Lister<'_>) {
    let (writes, options) = (patch.writes(), out.options());
    let code = PatchCode::read(&writes, options);
    let labels = Labels::of_patch(&code, &options.entries);
    out.derived("signature", ips::SIGNATURE.len());
    let mut blocks = BlockPrinter::new(&writes, &code, &labels, out);
    for (index, record) in patch.records.iter().enumerate() {
        if let Content::Run { count, byte } = record.content {
            blocks.place(index, out.line("run").op(IPS.op(1)).size(ips::RUN_BYTES));
            out.span(0..3).named("count", count).span(5..7);
            out.named("byte", Atom::Hex(byte.into(), 2)).span(7..8);
        } else {
            blocks.place(index, out.line("block").op(IPS.op(0)).size(ips::HEAD_BYTES));
            out.span(0..3).derived_field("size", 3..5);
            blocks.content(index, out);
        }
    }
    out.derived("end mark", 3);
    if let Some(size) = patch.truncation {
        out.line("truncate").op(IPS.op(2)).named("size", size).span(0..3).size(3);
        if writes.iter().any(|write| write.span.end > size) {
            out.warn("this cuts off bytes that the patch itself writes");
        }
    }
}

pub(crate) fn parse<'a>(listing: &mut Parser<'_>, options: &Options) -> Result<Ips<'a>> {
    let (mut patch, mut blocks) = (Ips::default(), BlockParser::new(options)?);
    listing.lines(|listing, line| {
        match line.name() {
            "exhirom" => blocks.exhirom(line, patch.records.is_empty())?,
            "block" => {
                let place = place(&blocks, line)?;
                within_a_record(blocks.block(listing, line, place)?, line)?;
                let content = Content::Bytes(Default::default());
                patch.records.push(Record { offset: place.offset, content });
            }
            "run" => {
                let offset = place(&blocks, line)?.offset;
                let count = within_a_record(line.required("count")?.int()?, line)?;
                let content = Content::Run { count, byte: line.required("byte")?.int()? };
                patch.records.push(Record { offset, content });
            }
            "truncate" if patch.truncation.is_some() => {
                return Err(line.error(ErrorKind::Syntax, "a patch has only one `truncate`"));
            }
            "truncate" => patch.truncation = Some(reachable(line.required("size")?.int()?, line)?),
            _ => {
                return Err(spellings::unknown_line(
                    line,
                    &["block", "run", "truncate", "exhirom"],
                ));
            }
        }
        Ok(())
    })?;
    let contents = patch.records.iter_mut().map(|record| &mut record.content);
    let literal = contents.filter(|content| matches!(content, Content::Bytes(_)));
    for (content, bytes) in literal.zip(blocks.finish(listing, options)?) {
        *content = Content::Bytes(bytes.into());
    }
    Ok(patch)
}

fn place(blocks: &BlockParser<'_>, line: &mut Line<'_>) -> Result<Place> {
    let missing = "a record needs an address, such as $90:886F, or `offset=`";
    let place = blocks.place(line)?.ok_or_else(|| line.error(ErrorKind::Syntax, missing))?;
    if reachable(place.offset, line)? == ips::EOF {
        let message =
            "no record can start at this offset, which spells `EOF`; start a byte earlier";
        return Err(line.error(ErrorKind::Range, message));
    }
    Ok(place)
}

fn reachable(offset: usize, line: &Line<'_>) -> Result<usize> {
    if offset > ips::LAST_OFFSET {
        return Err(line.error(ErrorKind::Range, "IPS reaches only the first 16 MiB of a file"));
    }
    Ok(offset)
}

fn within_a_record(size: usize, line: &Line<'_>) -> Result<usize> {
    if !(1..=ips::RECORD_BYTES).contains(&size) {
        let message = format!("a record writes 1 to {} bytes, not {size}", ips::RECORD_BYTES);
        return Err(line.error(ErrorKind::Range, message));
    }
    Ok(size)
}
