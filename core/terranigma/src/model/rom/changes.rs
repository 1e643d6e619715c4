//! Two versions of a ROM, decoded with the code that the change between them hooks in.

use std::ops::Range;

use super::cartridge::{Cartridge, walker};
use super::hooks::{ChangedRom, EntryGuess, Hook};
use super::image;
use crate::model::stretches;
use crate::model::walk::{BLANK_BYTES, Walker, is_blank};
use crate::tables::command_set::CommandSet;
use opproof_base::bytes::run_length;
use opproof_base::{Options, Result};

/// Changed bytes with fewer equal ones between them are shown together.
const NEARBY: usize = 4;

pub(crate) struct Changes<'a> {
    /// The old and the new version.
    pub(crate) versions: [Cartridge<'a>; 2],
    /// The offsets at which they differ, apart from the checksum.
    pub(crate) changed: Vec<Range<usize>>,
    /// The addresses of the hooks of the new version that the decoder does not reach by itself.
    pub(crate) hooks: Vec<u32>,
}

impl<'a> Changes<'a> {
    pub(crate) fn between([old, new]: [&'a [u8]; 2], options: &Options) -> Result<Self> {
        let (files, commands) =
            ([image::split(old)?, image::split(new)?], CommandSet::new(options)?);
        let roms = files.map(|(_, rom)| rom);
        let changed = changed_stretches(roms);
        let sides = roms.map(|rom| ChangedRom { rom, commands: &commands, changed: &changed });
        let mut walkers = roms.map(|rom| walker(rom, commands.clone(), &options.entries));
        let hooks = [0, 1].map(|side| sides[side].hooks(&walkers[side]));

        // Guessed widths must not spread into the unchanged code around the hooks.
        let spans = hooks.iter().flatten().flat_map(ends).map(|guess| guess.span.clone());
        let fence = stretches::joined(spans.chain(changed.clone()).collect(), BLANK_BYTES);
        let mut entered = [Vec::new(), Vec::new()];
        for (side, walker) in walkers.iter_mut().enumerate() {
            walker.stay_within(fence.clone());
            let own = hooks[side].iter().map(|hook| &hook.site);
            entered[side] = own.filter_map(|site| enter(walker, site)).collect();
            // What a hook has replaced is code too.
            let replaced = hooks[1 - side].iter().flat_map(ends);
            replaced.filter(|it| sides[side].bears_out(it)).for_each(|it| _ = enter(walker, it));
        }
        let ([old, new], [_, hooks]) = (walkers.map(Walker::finish), entered);
        let versions = [Cartridge::whole(files[0].0, old), Cartridge::whole(files[1].0, new)];
        Ok(Self { versions, changed, hooks })
    }
}

fn ends(hook: &Hook) -> [&EntryGuess; 2] {
    [&hook.site, &hook.target]
}

/// Decodes from a guess and gives its address, unless that place is decoded already.
fn enter(walker: &mut Walker<'_>, guess: &EntryGuess) -> Option<u32> {
    (!walker.has_decoded(guess.span.start)).then(|| {
        walker.walk_entry(guess.address, guess.state);
        guess.address
    })
}

/// Where two ROMs differ. Of the part that only one has, blank space is left out.
fn changed_stretches([old, new]: [&[u8]; 2]) -> Vec<Range<usize>> {
    let mut changed = stretches::differing(old, new, NEARBY);
    let longer = if old.len() > new.len() { old } else { new };
    let mut at = old.len().min(new.len());
    let is_checksum = |stretch: &Range<usize>| {
        image::checksum_fields(at).any(|it| it.start <= stretch.start && stretch.end <= it.end)
    };
    changed.retain(|stretch| !is_checksum(stretch));
    while at < longer.len() {
        let run = run_length(&longer[at..]);
        if !is_blank(&longer[at..]) {
            stretches::push(&mut changed, at..at + run, 1);
        }
        at += run;
    }
    changed
}
