//! The attachments in a prototype table.

use super::attachment::{Attachment, Event};
use crate::model::protos::Table;
use crate::model::protos::row::{Cell, Content};
use opproof_base::{Error, ErrorKind, Result};

/// A table such as `protos.tab`. Of several rows with one number, the first is meant.
///
/// ```
/// use opproof_toee::{Attachment, Event, PrototypeTable};
///
/// let mut table = PrototypeTable::read(b"14001\tobj_t_npc\r\n")?;
/// let dialog = Event::named("san_dialog")?;
/// table.attach(14001, dialog, Attachment::new(10))?;
/// assert!(table.to_bytes().ends_with(b"\t10 0 0 0 0\r\n"));
/// # Ok::<(), opproof_base::Error>(())
/// ```
#[derive(Debug, PartialEq)]
pub struct PrototypeTable(Table);

impl PrototypeTable {
    /// Reads the bytes of a table.
    pub fn read(bytes: &[u8]) -> Result<Self> {
        Table::read(bytes).map(Self)
    }

    /// The bytes of its file. What was not edited comes back as it was read.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.0.rows.iter().for_each(|row| row.write(&mut bytes));
        bytes
    }

    /// The numbers of its prototypes, in the order of the rows.
    pub fn numbers(&self) -> impl Iterator<Item = u32> {
        self.0.rows.iter().filter_map(|row| row.number)
    }

    /// The attachments of a prototype, in the order of their events.
    pub fn attachments(&self, number: u32) -> Result<impl Iterator<Item = (Event, Attachment)>> {
        let row = &self.0.rows[self.0.find(&number.to_string())?];
        Ok(row.attachments().map(|(san, attachment, _)| (Event(san), Attachment(attachment))))
    }

    /// Attaches a script to a prototype, in place of any that the event has. A row cannot hold
    /// flags, so an attachment that has some is refused.
    pub fn attach(&mut self, number: u32, event: Event, attachment: Attachment) -> Result<()> {
        if attachment.flags() != 0 {
            return Err(Error::new(ErrorKind::Value, 0, "a prototype's attachment has no flags"));
        }
        let index = self.0.find(&number.to_string())?;
        let (row, cell) = (&mut self.0.rows[index], Cell::script(event.0, attachment.0, None));
        row.width = row.width.max(cell.column + 1);
        match row.cells.binary_search_by_key(&cell.column, |other| other.column) {
            Ok(place) => match row.cells[place].content {
                // It keeps its spelling as long as it says the same.
                Content::Script(_, old, _) if old == attachment.0 => {}
                _ => row.cells[place] = cell,
            },
            Err(place) => row.cells.insert(place, cell),
        }
        Ok(())
    }
}
