//! Dialogs: lines of seven fields in braces, with any text between the fields.
//!
//! Any bytes decode. They are read as TemplePlus loads them, and what it gives up on is kept as text.

mod line;
mod loaded;
mod reader;

pub(crate) use line::{Field, Line, Number};
pub(crate) use loaded::{Loaded, LoadedLine};
pub(crate) use reader::{Stop, is_ignored};

use reader::Reader;

#[derive(Debug, Default, PartialEq)]
pub(crate) struct Dialog {
    items: Vec<Item>,
    /// The rest of the file, from the text line at which loading stops.
    pub(crate) unloaded: Vec<u8>,
}

/// A line of the file's text, or a line of dialog, which may run over several.
#[derive(Debug, PartialEq)]
pub(crate) struct Item {
    pub(crate) content: Content,
    /// There is none at the end of the file, and before a second line of dialog on one text line.
    pub(crate) end: Option<LineEnd>,
}

#[derive(Debug, PartialEq)]
pub(crate) enum Content {
    Line(Line),
    /// So many empty lines, each with the item's end.
    Blank(u8),
    /// A comment or other text that the engine passes over.
    Ignored(Box<[u8]>),
}

/// A CR alone ends no line for the engine.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum LineEnd {
    #[default]
    Lf,
    CrLf,
}

impl Dialog {
    pub(crate) fn read(bytes: &[u8]) -> Self {
        let (mut dialog, mut reader, mut done) = (Self::default(), Reader::new(bytes), 0);
        while let Some(start) = reader.next_field_start() {
            // What stands before a line of dialog on its text line belongs to it.
            let line_start = memchr::memrchr(b'\n', &bytes[done..start]).map_or(0, |at| at + 1);
            dialog.push_text(&bytes[done..done + line_start]);
            done += line_start;
            let Ok(line) = reader.line(done) else {
                dialog.unloaded = bytes[done..].to_vec();
                return dialog;
            };
            dialog.push(Item { content: Content::Line(line), end: None });
            done = reader.offset();
        }
        dialog.push_text(&bytes[done..]);
        dialog
    }

    pub(crate) fn write(&self, out: &mut Vec<u8>) {
        for item in &self.items {
            let end = item.end.map_or(&b""[..], LineEnd::bytes);
            match &item.content {
                Content::Line(line) => line.write(out),
                Content::Ignored(text) => out.extend_from_slice(text),
                Content::Blank(count) => (1..*count).for_each(|_| out.extend_from_slice(end)),
            }
            out.extend_from_slice(end);
        }
        out.extend_from_slice(&self.unloaded);
    }

    pub(crate) fn items(&self) -> &[Item] {
        &self.items
    }

    pub(crate) fn last_item(&mut self) -> Option<&mut Item> {
        self.items.last_mut()
    }

    /// Adds an item. Empty lines join those before them.
    pub(crate) fn push(&mut self, item: Item) {
        if let (Some(Item { content: Content::Blank(count), end }), Content::Blank(more)) =
            (self.items.last_mut(), &item.content)
            && let Some(sum) = count.checked_add(*more).filter(|_| *end == item.end)
        {
            *count = sum;
        } else {
            self.items.push(item);
        }
    }

    /// Why loading stops, with the offset counted from the start of the unloaded text.
    pub(crate) fn stop(&self) -> Option<Stop> {
        let mut reader = Reader::new(&self.unloaded);
        reader.next_field_start()?;
        reader.line(0).err()
    }

    /// Adds text between lines of dialog. Up to its first line end it belongs to the line before.
    fn push_text(&mut self, text: &[u8]) {
        for text_line in text.split_inclusive(|&byte| byte == b'\n') {
            let (text, end) = LineEnd::split_off(text_line);
            match self.items.last_mut() {
                Some(Item { content: Content::Line(line), end: open_end @ None }) => {
                    line.set_gap(Line::AFTER, text);
                    *open_end = end;
                }
                _ if text.is_empty() => self.push(Item { content: Content::Blank(1), end }),
                _ => self.push(Item { content: Content::Ignored(text.into()), end }),
            }
        }
    }
}

impl Item {
    pub(crate) fn size(&self) -> usize {
        let end = self.end.map_or(0, |end| end.bytes().len());
        match &self.content {
            Content::Line(line) => line.size() + end,
            Content::Blank(count) => usize::from(*count) * end,
            Content::Ignored(text) => text.len() + end,
        }
    }
}

impl LineEnd {
    /// A text line without its end, and that end.
    pub(crate) fn split_off(text_line: &[u8]) -> (&[u8], Option<Self>) {
        match text_line {
            [text @ .., b'\r', b'\n'] => (text, Some(Self::CrLf)),
            [text @ .., b'\n'] => (text, Some(Self::Lf)),
            text => (text, None),
        }
    }

    pub(crate) fn bytes(self) -> &'static [u8] {
        match self {
            Self::Lf => b"\n",
            Self::CrLf => b"\r\n",
        }
    }
}
