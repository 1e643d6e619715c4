//! The script of one tile.

use crate::model::attachment::Attachment;
use opproof_base::Result;
use opproof_base::bytes::{Put, Reader};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct TileScript {
    pub(crate) changed: u32,
    pub(crate) tile: u32,
    pub(crate) attachment: Attachment,
    /// A pointer from the run that saved the file.
    pub(crate) junk: [u8; 4],
}

impl TileScript {
    pub(crate) const SIZE: usize = 24;

    pub(crate) fn read(reader: &mut Reader<'_>) -> Result<Self> {
        let what = "a tile script";
        let [changed, tile] = reader.u32s(what)?;
        let attachment = Attachment::read(reader, what)?;
        Ok(Self { changed, tile, attachment, junk: reader.array(what)? })
    }

    pub(crate) fn write(&self, out: &mut Vec<u8>) {
        out.put_u32(self.changed);
        out.put_u32(self.tile);
        self.attachment.write(out);
        out.put(&self.junk);
    }
}
