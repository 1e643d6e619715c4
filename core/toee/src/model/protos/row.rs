//! One line of a prototype table, of which only the cells that are not empty are held.

use smallvec::SmallVec;

use crate::limits;
use crate::model::attachment::{Attachment, Counters};
use crate::model::line_end::LineEnd;
use crate::tables::event::San;
use opproof_base::Result;

/// The cells of a real row.
pub(crate) const USUAL_WIDTH: usize = 334;

/// The column of the first event's attachment.
const FIRST_EVENT_COLUMN: usize = 268;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Row {
    /// The prototype number that its first cell spells, if it spells one.
    pub(crate) number: Option<u32>,
    /// In ascending order of their columns.
    pub(crate) cells: Vec<Cell>,
    /// How many cells it has, empty ones too. It is at least 1.
    pub(crate) width: usize,
    pub(crate) end: LineEnd,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Cell {
    pub(crate) column: usize,
    pub(crate) content: Content,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Content {
    /// Most texts are a few bytes, and a table has a hundred thousand.
    Text(SmallVec<[u8; 16]>),
    /// An attachment, with its text if that is not five plain numbers.
    Script(San, Attachment, Option<Box<[u8]>>),
}

impl Row {
    pub(crate) fn new(cells: Vec<Cell>, width: usize, end: LineEnd) -> Self {
        let number = match cells.first() {
            Some(Cell { column: 0, content: Content::Text(text) }) => decimal(trim(text)),
            _ => None,
        };
        Self { number, cells, width, end }
    }

    /// Reads a line, which lies at `offset` and is given without its end. It gathers its cells in
    /// `cells`, which it leaves empty, and so takes no more room than it needs.
    #[expect(clippy::drain_collect, reason = "`cells` keeps its room for the next row")]
    pub(crate) fn read(
        line: &[u8],
        end: LineEnd,
        offset: usize,
        cells: &mut Vec<Cell>,
    ) -> Result<Self> {
        let (mut column, mut rest) = (0, line);
        loop {
            let tabs = rest.iter().take_while(|&&byte| byte == b'\t').count();
            (column, rest) = (column + tabs, &rest[tabs..]);
            if rest.is_empty() {
                check_width(column + 1, offset)?;
                return Ok(Self::new(cells.drain(..).collect(), column + 1, end));
            }
            let (text, after) = rest.split_at(rest.iter().take_while(|&&b| b != b'\t').count());
            cells.push(Cell::new(column, text));
            rest = after;
        }
    }

    pub(crate) fn write(&self, out: &mut Vec<u8>) {
        let mut column = 0;
        for cell in &self.cells {
            out.resize(out.len() + cell.column - column, b'\t');
            column = cell.column;
            match &cell.content {
                Content::Text(text) => out.extend_from_slice(text),
                Content::Script(_, _, Some(text)) => out.extend_from_slice(text),
                Content::Script(_, attachment, None) => write_plainly(*attachment, out),
            }
        }
        out.resize(out.len() + self.width - 1 - column, b'\t');
        out.extend_from_slice(self.end.bytes());
    }

    pub(crate) fn size(&self) -> usize {
        self.cells.iter().map(Cell::size).sum::<usize>() + self.width - 1 + self.end.bytes().len()
    }

    /// Its cells, each with its offset in the row.
    pub(crate) fn placed_cells(&self) -> impl Iterator<Item = (&Cell, usize)> {
        self.cells.iter().scan(0, |text_before, cell| {
            let offset = *text_before + cell.column;
            *text_before += cell.size();
            Some((cell, offset))
        })
    }

    /// Its attachments, each with its offset in the row.
    pub(crate) fn attachments(&self) -> impl Iterator<Item = (San, Attachment, usize)> {
        self.placed_cells().filter_map(|(cell, offset)| match cell.content {
            Content::Script(san, attachment, _) => Some((san, attachment, offset)),
            Content::Text(_) => None,
        })
    }

    /// Whether a cell that should hold an attachment holds something else.
    pub(crate) fn has_bad_cell(&self) -> bool {
        self.cells.iter().any(|cell| cell.spoilt_event().is_some())
    }

    pub(crate) fn is_blank(&self) -> bool {
        self.cells.is_empty() && self.width == 1
    }
}

pub(crate) fn check_width(width: usize, offset: usize) -> Result<()> {
    if width > limits::ROW_CELLS {
        return Err(limits::exceeded(offset, "the cells of a row", limits::ROW_CELLS));
    }
    Ok(())
}

impl Cell {
    /// The cell that holds `text`, which is decoded if it is an attachment.
    #[inline]
    pub(crate) fn new(column: usize, text: &[u8]) -> Self {
        match event_of(column).and_then(|san| Some((san, read_attachment(text)?))) {
            Some((san, attachment)) => Self::script(san, attachment, Some(text)),
            None => Self { column, content: Content::Text(SmallVec::from_slice(text)) },
        }
    }

    /// The cell of an attachment. Its `spelling` is kept as long as it says the same.
    pub(crate) fn script(san: San, attachment: Attachment, spelling: Option<&[u8]>) -> Self {
        let spelling = spelling.filter(|&text| {
            let mut plain = Vec::with_capacity(text.len());
            write_plainly(attachment, &mut plain);
            text != plain && read_attachment(text) == Some(attachment)
        });
        let content = Content::Script(san, attachment, spelling.map(Into::into));
        Self { column: FIRST_EVENT_COLUMN + san.number() as usize, content }
    }

    /// The event whose column it lies in, if it holds something other than numbers.
    pub(crate) fn spoilt_event(&self) -> Option<San> {
        let Content::Text(text) = &self.content else { return None };
        event_of(self.column).filter(|_| !trim(text).is_empty())
    }

    pub(crate) fn size(&self) -> usize {
        let digits = |number: i32| itoa::Buffer::new().format(number).len();
        match &self.content {
            Content::Text(text) => text.len(),
            Content::Script(_, _, Some(text)) => text.len(),
            Content::Script(_, Attachment { script, counters, .. }, None) => {
                digits(*script) + counters.0.iter().map(|&c| 1 + digits(c.into())).sum::<usize>()
            }
        }
    }
}

/// The event whose attachment a column holds.
fn event_of(column: usize) -> Option<San> {
    San::from_number(column.checked_sub(FIRST_EVENT_COLUMN)?.try_into().ok()?)
}

/// A cell without the spaces and vertical tabs at its end, which the game ignores.
pub(crate) fn trim(cell: &[u8]) -> &[u8] {
    let ignored = cell.iter().rev().take_while(|byte| matches!(byte, b' ' | 0x0B)).count();
    &cell[..cell.len() - ignored]
}

pub(crate) fn decimal<T: std::str::FromStr>(text: &[u8]) -> Option<T> {
    str::from_utf8(text).ok()?.trim_start_matches(' ').parse().ok()
}

/// Missing counters are 0, counters are cut to 8 bits, and further words are ignored.
fn read_attachment(cell: &[u8]) -> Option<Attachment> {
    let mut words = trim(cell).split(|&byte| byte == b' ').filter(|word| !word.is_empty());
    let script = decimal(words.next()?)?;
    let mut counters = [0; 4];
    for (counter, word) in counters.iter_mut().zip(words) {
        *counter = decimal::<i64>(word)? as u8;
    }
    Some(Attachment { flags: 0, counters: Counters(counters), script })
}

fn write_plainly(attachment: Attachment, out: &mut Vec<u8>) {
    let mut digits = itoa::Buffer::new();
    out.extend_from_slice(digits.format(attachment.script).as_bytes());
    for counter in attachment.counters.0 {
        out.push(b' ');
        out.extend_from_slice(digits.format(counter).as_bytes());
    }
}
