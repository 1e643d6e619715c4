//! A dialog as the engine holds it: the lines that it loads, in the order that it sorts them into.

use std::collections::HashMap;
use std::ops::{Deref, Range};

use super::line::{Field, Line};
use super::reader::Stop;
use super::{Content, Dialog};
use crate::tables::dialog::Speaker;

#[derive(Debug, Default)]
pub(crate) struct Loaded {
    /// Sorted by key, but for the file's last line, which TemplePlus's sort leaves out.
    lines: Vec<LoadedLine>,
    /// The place in `lines` of each key. Of lines that share one, the last in the file counts.
    by_key: HashMap<i32, usize>,
    /// Why loading stops before the end of the file, if it does.
    pub(crate) stop: Option<Stop>,
    /// Whether no loaded line ends on the text line on which loading stops.
    pub(crate) stop_starts_text_line: bool,
}

#[derive(Debug)]
pub(crate) struct LoadedLine {
    line: Line,
    /// The offset in the file of the line's first gap.
    offset: usize,
    /// Whether no other line of dialog ends on the text line on which it starts.
    pub(crate) starts_text_line: bool,
}

impl Dialog {
    pub(crate) fn load(&self) -> Loaded {
        let (mut lines, mut offset, mut starts_text_line) = (Vec::new(), 0, true);
        for item in self.items() {
            if let Content::Line(line) = &item.content {
                lines.push(LoadedLine { line: line.clone(), offset, starts_text_line });
            }
            offset += item.size();
            starts_text_line = item.end.is_some();
        }
        if let Some((_, all_but_last)) = lines.split_last_mut() {
            all_but_last.sort_by_key(|line| line.key.value);
        }
        let by_key =
            lines.iter().enumerate().map(|(place, line)| (line.key.value, place)).collect();
        let mut stop = self.stop();
        stop.iter_mut().for_each(|stop| stop.offset += offset);
        Loaded { lines, by_key, stop, stop_starts_text_line: starts_text_line }
    }
}

impl Loaded {
    pub(crate) fn lines(&self) -> &[LoadedLine] {
        &self.lines
    }

    /// The place among the lines of the one that a key leads to.
    pub(crate) fn find(&self, key: i32) -> Option<usize> {
        self.by_key.get(&key).copied()
    }

    /// The places of the player's lines that follow the line at `place`, up to the next of the NPC.
    pub(crate) fn replies(&self, place: usize) -> Range<usize> {
        let following = self.lines[place + 1..].iter();
        place + 1..place + 1 + following.take_while(|l| l.speaker() == Speaker::Player).count()
    }
}

impl LoadedLine {
    /// The offset in the file of a field's content.
    pub(crate) fn offset_of(&self, field: Field) -> usize {
        self.offset + self.spans()[field as usize].start
    }
}

impl Deref for LoadedLine {
    type Target = Line;

    fn deref(&self) -> &Line {
        &self.line
    }
}
