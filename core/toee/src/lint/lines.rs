//! Tells the lines of a dialog that are read as they were meant from those that a typo has shifted.
//!
//! One missing brace shifts every later field. That is one mistake, so the lines that it garbles
//! get no findings of their own, and nor do gotos to the lines that it loses.

use std::collections::HashSet;
use std::sync::Arc;

use crate::install::DialogFile;
use crate::model::dialog::{Field, Loaded, LoadedLine, Number};
use crate::tables::dialog::Speaker;

pub(super) struct CheckedDialog {
    pub(super) file: Arc<DialogFile>,
    /// In the order of the file.
    pub(super) slips: Vec<Slip>,
    /// The keys of the lines that are written down, but misread or never loaded.
    pub(super) lost_keys: HashSet<i32>,
    /// The places of the lines that are read as they were meant, in the order of the file.
    sound: Vec<usize>,
    npc_keys: HashSet<i32>,
}

/// A line from which on the fields are out of step.
pub(super) struct Slip {
    /// Its place among the loaded lines.
    pub(super) line: usize,
    /// Whether no later line is in step again.
    pub(super) reaches_the_end: bool,
}

impl CheckedDialog {
    pub(super) fn new(file: Arc<DialogFile>) -> Self {
        let (sound, slips) = sort_out(&file.loaded);
        let sound_lines = || sound.iter().map(|&place| &file.loaded.lines()[place]);
        let npc_lines = sound_lines().filter(|line| line.speaker() == Speaker::Npc);
        let npc_keys = npc_lines.map(|line| line.key.value).collect();
        let mut lost_keys = HashSet::new();
        if file.loaded.stop.is_some() || !slips.is_empty() {
            lost_keys = written_keys(&file.bytes);
            sound_lines().for_each(|line| _ = lost_keys.remove(&line.key.value));
        }
        Self { file, slips, lost_keys, sound, npc_keys }
    }

    pub(super) fn places(&self) -> impl Iterator<Item = usize> {
        self.sound.iter().copied()
    }

    pub(super) fn lines(&self) -> impl Iterator<Item = (usize, &LoadedLine)> {
        self.places().map(|place| (place, &self.file.loaded.lines()[place]))
    }

    /// What is wrong with going to a key, as the end of a sentence.
    pub(super) fn fault_of_target(&self, key: i32) -> Option<&'static str> {
        if self.npc_keys.contains(&key) || self.lost_keys.contains(&key) {
            return None;
        }
        Some(match self.file.loaded.find(key) {
            Some(_) => "which is a player's line",
            None => "which no line has as its key",
        })
    }
}

/// The places of the sound lines, and the slips.
fn sort_out(loaded: &Loaded) -> (Vec<usize>, Vec<Slip>) {
    let mut in_file_order: Vec<_> = (0..loaded.lines().len()).collect();
    in_file_order.sort_by_cached_key(|&place| loaded.lines()[place].offset_of(Field::Key));
    let (mut sound, mut slips) = (Vec::new(), Vec::<Slip>::new());
    for place in in_file_order {
        let line = &loaded.lines()[place];
        let open_slip = slips.last_mut().filter(|slip| slip.reaches_the_end);
        match open_slip {
            Some(slip) if line.key.has_digits() && line.starts_text_line => {
                slip.reaches_the_end = false;
                sound.push(place);
            }
            Some(_) => {}
            None if line.key.has_digits() => sound.push(place),
            None => {
                // A line that starts in the middle of a text line was pushed there by the last.
                let blamed = sound.pop_if(|_| !line.starts_text_line).unwrap_or(place);
                slips.push(Slip { line: blamed, reaches_the_end: true });
            }
        }
    }
    let stops_out_of_step = loaded.stop.as_ref().is_some_and(|stop| {
        !loaded.stop_starts_text_line && !stop.key.as_ref().is_some_and(Number::has_digits)
    });
    match slips.last_mut().filter(|slip| slip.reaches_the_end) {
        Some(slip) => slip.reaches_the_end = !loaded.stop_starts_text_line,
        None => {
            let blamed = sound.pop_if(|_| stops_out_of_step);
            slips.extend(blamed.map(|line| Slip { line, reaches_the_end: true }));
        }
    }
    (sound, slips)
}

/// The numbers with which text lines start, as a person reads them: `{12}`, `{12]` or `12}`.
fn written_keys(bytes: &[u8]) -> HashSet<i32> {
    let key = |text_line: &[u8]| {
        let text = text_line.trim_ascii_start();
        let text = text.strip_prefix(b"{").unwrap_or(text);
        let digits = text.iter().take_while(|byte| byte.is_ascii_digit()).count();
        (digits > 0 && text[digits..].contains(&b'{')).then(|| Number::read(&text[..digits]).value)
    };
    bytes.split(|&byte| byte == b'\n').filter_map(key).collect()
}
