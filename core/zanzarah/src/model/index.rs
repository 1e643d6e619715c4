//! The database's index, which names the columns.

use std::borrow::Cow;

use opproof_base::Result;
use opproof_base::bytes::{Put, Reader};

#[derive(Debug, Default, PartialEq)]
pub(crate) struct Index<'a> {
    pub(crate) columns: Vec<Column<'a>>,
    pub(crate) trailing: Cow<'a, [u8]>,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Column<'a> {
    /// The game does not use it: a column's id is its position.
    pub(crate) number: u32,
    pub(crate) name: Cow<'a, [u8]>,
}

impl<'a> Index<'a> {
    pub(crate) fn read(bytes: &'a [u8]) -> Result<Self> {
        let mut reader = Reader::new(bytes);
        let count = reader.count(8, "the number of columns")?;
        let read = |_| {
            let number = reader.u32("a column's number")?;
            Ok(Column { number, name: reader.sized("a column's name")?.into() })
        };
        let columns = (0..count).map(read).collect::<Result<_>>()?;
        Ok(Self { columns, trailing: reader.rest().into() })
    }

    pub(crate) fn encode(&self, out: &mut Vec<u8>) {
        out.put_len(self.columns.len());
        for column in &self.columns {
            out.put_u32(column.number);
            out.put_sized(&column.name);
        }
        out.put(&self.trailing);
    }
}
