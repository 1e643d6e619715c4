//! Warns of a choice table that is written with more or fewer options than it is read with.
//!
//! Nothing in a table's bytes says where it ends, so `decode` cannot see such a slip afterwards.

use super::assembler::Assembled;
use crate::model::reading::{KNOWN_CATALOGS, options_of};
use crate::model::walk::Walker;
use opproof_base::listing::Parser;

/// `read` has walked the assembled bytes, if they can be read without the rest of a ROM.
pub(super) fn warn(written: &Assembled, read: Option<&Walker<'_>>, listing: &mut Parser<'_>) {
    for table in written.program.choice_tables() {
        let (catalog, offered) = (table.catalog, options_of(table.catalog));
        let doubt = match read.and_then(|read| read.options_at(table.address)) {
            Some(options) if options == table.options => continue,
            _ if catalog < KNOWN_CATALOGS && table.options != offered => {
                format!("catalog {catalog} offers {offered}")
            }
            Some(options) => format!("`decode` will read it with {options}"),
            None if table.options > offered => format!("`decode` will read at most {offered}"),
            None => continue,
        };
        let place = written.program.space.offset(table.address).unwrap_or_default();
        listing.warn(written.line_of(place), format!("{table}, but {doubt}"));
    }
}
