//! Reads the files that hold a piece of a ROM: a script, or a spawn list.

use super::fault::Problem;
use super::program::Program;
use super::walk::Walker;
use crate::tables::layout::{Pointee, Unreadable};
use opproof_base::{Error, ErrorKind, Options, Result};

/// Reads code that starts at the first byte.
pub(crate) fn read_script<'a>(bytes: &'a [u8], options: &Options) -> Result<Program<'a>> {
    let mut walker = Walker::of_file(bytes, options)?;
    walker.walk_from_start(Pointee::Code);
    walker.walk_entries(&options.entries);
    Ok(walker.finish())
}

/// Reads a spawn list whose header is at the first byte.
pub(crate) fn read_spawns<'a>(bytes: &'a [u8], options: &Options) -> Result<Program<'a>> {
    opproof_base::bytes::Reader::new(bytes).u16("the header of a spawn list")?;
    let mut walker = Walker::of_file(bytes, options)?;
    walker.walk_from_start(Pointee::List);
    walker.walk_entries(&options.entries);
    let program = walker.finish();
    for fault in &program.faults {
        let kind = match fault.problem {
            Problem::Record(Unreadable::CutOff) => ErrorKind::Truncated,
            Problem::Record(_) => ErrorKind::Limit,
            Problem::ListLoop => ErrorKind::Value,
            _ => continue,
        };
        return Err(Error::new(kind, fault.offset, fault.problem.to_string()));
    }
    Ok(program)
}
