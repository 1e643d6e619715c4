//! Messages, items, map cells, sound and the screen. Little of these is kept: most is recorded.

use super::{Arg, Call, Then};
use crate::emulator::engine::cut_off;
use crate::emulator::entity::{COPY_ROW_BYTE, SLEEP};
use crate::emulator::memory::{NEXT_MAP, SOUND_PORT_2, WINDOW_RADIUS};
use crate::emulator::state::Change;
use crate::model::reading::{options_of, read_choices};
use crate::tables::address::in_bank;
use opproof_base::trace::{Answer, Datum, Stop};

/// A tile word holds the frames to wait from this bit up.
const TILE_WAIT_SHIFT: u32 = 10;

/// Where `warp` stores each of its operands, as a word.
const WARP_WORDS: [(u32, Arg); 5] = [
    (NEXT_MAP, Arg::Map),
    (0x0484, Arg::Mode),
    (0x0490, Arg::Selector),
    (0x0492, Arg::X),
    (0x0494, Arg::Y),
];

/// What `copy_cells` adds to its counter for each row.
const ROW_STEP: u8 = 16;

impl Call<'_, '_, '_> {
    pub(super) fn text_block(&mut self) -> Result<Then, Stop> {
        let frames = self.engine.inputs.setup.text_frames.get();
        self.engine.log.event("block").with("frames", frames);
        self.engine.pass_frames(frames).map(|()| Then::Next)
    }

    pub(super) fn choice(&mut self) -> Result<Then, Stop> {
        let table = self.target(Arg::Table);
        let entries = self.choice_entries(table);
        let options: Vec<_> = (0..entries as i64).map(Answer::Int).collect();
        let prompt = || format!("0 cancels, and the options go up to {}", entries - 1);
        let answer = self.engine.outside.choose("choices", &options, prompt)?;

        self.engine.log.event("choice").with("answer", answer);
        let target = self.engine.code_word(table, 2 * answer).ok_or_else(|| cut_off(table))?;
        let way = if answer == 0 { "cancel" } else { "option" };
        let then = self.way(way, Then::Goto(in_bank(self.at, target.into())));
        self.text_block().map(|_| then)
    }

    /// How many entries a choice table has, cancel included. What is not at hand counts as there.
    fn choice_entries(&self, table: u32) -> usize {
        let options = options_of(self.arg(Arg::Catalog).into());
        let byte = |index| self.engine.code(table, index).or(Some(0));
        let read = read_choices(table, options, byte).map_or(1, |targets| targets.len());
        // The decoder also knows where other code begins.
        self.engine.inputs.program.choices(table).map_or(read, |targets| targets.len().min(read))
    }

    pub(super) fn warp(&mut self) -> Then {
        for (place, arg) in WARP_WORDS {
            let value = self.arg(arg);
            self.engine.state.ram.set_word(place, value);
        }
        self.engine.note_warp();
        self.record("warp")
    }

    /// The table is not read, so the map is not known.
    pub(super) fn warp_by_table(&mut self) -> Then {
        self.engine.state.changes.insert(Change::Warps(None));
        self.engine.state.leaving_map = true;
        self.record("warp")
    }

    pub(super) fn give_item(&mut self) -> Result<Then, Stop> {
        if self.ask()? {
            return Ok(self.way("jump", Then::Goto(self.target(Arg::Full))));
        }
        self.present_item();
        Ok(self.carry_on())
    }

    pub(super) fn present_item(&mut self) -> Then {
        let item = self.arg(Arg::Item);
        self.engine.state.changes.insert(Change::Gives(item));
        self.engine.log.event("give_item").with("item", Datum::Hex(item.into(), 2));
        Then::Next
    }

    pub(super) fn take_item(&mut self) -> Then {
        self.engine.state.changes.insert(Change::Takes(self.arg(Arg::Item)));
        self.record("take_item")
    }

    pub(super) fn set_tile(&mut self) -> Then {
        self.record("tile");
        self.wait(self.arg(Arg::Tile) >> TILE_WAIT_SHIFT)
    }

    pub(super) fn copy_cells(&mut self) -> Then {
        let place = self.actor.place(COPY_ROW_BYTE);
        let counter = self.engine.state.ram.byte(place);
        let has_rows_left = u16::from(counter) <= self.arg(Arg::Limit);
        if has_rows_left {
            self.record("copy_cells");
            self.engine.log.detail("copy_cells", "row", counter / ROW_STEP);
            let counter = counter.wrapping_add(ROW_STEP);
            self.engine.state.ram.set_byte(place, counter);
            self.show(COPY_ROW_BYTE.name, Datum::Hex(counter.into(), 2));
        } else {
            self.set(SLEEP, self.arg(Arg::Sleep));
        }
        self.retry_if(has_rows_left)
    }

    pub(super) fn sound(&mut self, port: u32) -> Then {
        self.engine.state.ram.set_byte(port, self.arg(Arg::Sound) as u8);
        self.record("sound")
    }

    pub(super) fn sound_both(&mut self) -> Then {
        self.engine.state.ram.set_word(SOUND_PORT_2, self.arg(Arg::Sounds));
        self.record("sound")
    }

    pub(super) fn circle_window(&mut self) -> Then {
        self.engine.state.ram.set_byte(WINDOW_RADIUS, self.arg(Arg::Radius) as u8);
        self.record("command")
    }

    /// All that is known is that the last byte becomes the sleep count.
    pub(super) fn palette_fade(&mut self) -> Then {
        self.record("command");
        self.set(SLEEP, self.invocation.values.last().map_or(0, |&count| count as u16));
        Then::Next
    }
}
